//! Gustafsson's choice of the states from which a forward and a backward pass start.
//!
//! The result is linear in both states. They are fitted by least squares, so that filtering
//! forwards and then backwards comes as near as it can to filtering backwards and then forwards.

use super::transfer::Transfer;
use crate::linalg::pinv;
use crate::signal::host;
use crate::signal::table::brought;
use crate::{
    Array, DType, Device, Index, Result, add, concat, identity, matmul, negative, subtract, zeros,
};

/// Filters both ways. `remake` gives the same filter for another dtype and device.
pub(super) fn both_ways(
    filter: &Transfer,
    remake: impl Fn(DType, Device) -> Result<Transfer>,
    x: &Array,
    axis: usize,
    irlen: Option<usize>,
) -> Result<Array> {
    let x = x.moveaxis(axis, -1)?;
    let (n, last) = (x.extent(-1)?, x.ndim() - 1);
    let forwards = |x: &Array| filter.run(x, None, last).map(|[y, _]| y);
    let backwards = |x: &Array| forwards(&x.flip(-1)?)?.flip(-1);
    let mut y = backwards(&forwards(&x)?)?;
    if filter.order == 0 || x.is_empty() {
        return y.moveaxis(-1, axis);
    }
    let gap = subtract(forwards(&backwards(&x)?)?, &y)?;

    // What the states do depends on the filter alone, so it is worked out in double precision.
    let reach = irlen.filter(|&irlen| irlen < n.div_ceil(2)).unwrap_or(n);
    let home = host::device()?;
    let double = home.default_dtype(host::double(x.dtype().is_complex()));
    let [start, end] = Influence::of_states(&remake(double, home)?, reach, double, home)?;
    let parts = if reach == n {
        vec![(0..n, Influence::joined([start, end])?)]
    } else {
        vec![(0..reach, start), (n - reach..n, end)]
    };
    for (part, influence) in parts {
        let change = influence.closing(&gap.slice_axis(-1, part.clone())?)?;
        let corrected = add(y.slice_axis(-1, part.clone())?, change)?;
        y.assign([Index::Ellipsis, part.into()], corrected)?;
    }
    y.moveaxis(-1, axis)
}

/// What some numbers of state do to some samples, with a row for each number.
struct Influence {
    /// What is added to the result.
    on_result: Array,
    /// What is taken from the gap between the two orders of the passes.
    on_gap: Array,
}

impl Influence {
    /// That of the forward pass's state on the first samples, and the backward one's on the last.
    fn of_states(filter: &Transfer, len: usize, dtype: DType, device: Device) -> Result<[Self; 2]> {
        let states = device.scope(|| identity(filter.order, dtype))?;
        let silence = device.scope(|| zeros([filter.order, len], dtype))?;
        let [once, _] = filter.run(&silence, Some(&states), 1)?;
        let twice = filter.run(&once.flip(1)?, None, 1)?[0].flip(1)?;
        let on_gap = subtract(&twice, &once)?;
        let end = Self { on_result: once.flip(1)?, on_gap: negative(on_gap.flip(1)?)? };
        Ok([Self { on_result: twice, on_gap }, end])
    }

    fn joined([a, b]: [Self; 2]) -> Result<Self> {
        let on_result = concat([a.on_result, b.on_result], 0)?;
        Ok(Self { on_result, on_gap: concat([a.on_gap, b.on_gap], 0)? })
    }

    /// The change in the result from the states that close most of a gap.
    fn closing(&self, gap: &Array) -> Result<Array> {
        let device = gap.device();
        let dtype = device.default_dtype(self.on_gap.dtype());
        let fit = brought(&pinv(&self.on_gap, f64::EPSILON)?, dtype, device)?;
        let states = matmul(&gap.astype(dtype)?, &fit)?;
        matmul(&states, &brought(&self.on_result, dtype, device)?)?.astype(gap.dtype())
    }
}
