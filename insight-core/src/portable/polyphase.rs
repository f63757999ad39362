//! A finite filter between two changes of rate, in which each output loops over its own taps.

use insight_abi::Routine;

use super::around;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::graph::{Number, Pass, Point, Script};
use crate::ops::{add, imag, multiply, real};
use crate::shape::{Dim, Layout, infer};

/// Where a filter's outputs lie among its inputs: on a line with an input every `up` points, they
/// are every `down` points from `first`. Both rates are at least one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    pub(crate) up: usize,
    pub(crate) down: usize,
    pub(crate) first: usize,
}

impl Rates {
    /// Every point of a convolution, from `first` on.
    pub(crate) fn plain(first: usize) -> Self {
        Self { up: 1, down: 1, first }
    }
}

/// `len` outputs of [`Routine::Polyphase`] along an axis. `x` and `taps` are on one device and have
/// one precision, and either may be complex or empty.
pub(crate) fn polyphase(
    x: &Array,
    taps: &Array,
    axis: usize,
    rates: Rates,
    len: impl Into<Dim>,
) -> Result<Array> {
    let (Rates { up, down, first }, len) = (rates, len.into());
    if taps.dtype().is_complex() {
        let by = |part| polyphase(x, &part, axis, rates, len);
        return add(by(real(taps)?)?, multiply(by(imag(taps)?)?, crate::Complex::new(0.0, 1.0))?);
    }
    let shape = infer::resized(x.dims(), axis, len);
    if x.is_empty() || taps.is_empty() {
        return Array::filled(x.device(), &shape, 0.into(), x.dtype());
    }
    let ends = [x.dims()[axis] * up, len * down + first];
    if ends.iter().any(|end| end.known().is_some_and(|end| end as u64 >= 1 << 62)) {
        bail!(Value, "the signal is too long to resample by {up}/{down}");
    }
    let integers = [up, down, first].map(|integer| integer as u64);
    let portable = move |[x, taps]: [Array; 2]| looped(&x, &taps, axis, rates, len);
    let call = (Routine::Polyphase, &integers[..]);
    Array::library_with(call, axis, [x, taps], x.dtype(), shape, portable)
}

fn looped(x: &Array, taps: &Array, axis: usize, rates: Rates, len: Dim) -> Result<Option<Array>> {
    let Rates { up, down, first } = rates;
    let (device, n, k) = (x.device(), x.dims()[axis], taps.dims()[0]);
    let (outer, inner) = around(x.dims(), axis);
    // This bounds every integer in the kernel.
    let period = Dim::from(len.known().map_or(up, |len| len.min(up))) * down + up;
    let reach = n * inner + len + (len * down + first).over(up) + period + k;
    if !device.can_index(reach) {
        return Ok(None);
    }
    let is_small = reach.known().is_some_and(|reach| i32::try_from(reach).is_ok());
    let integer = if is_small { DType::I32 } else { device.index_dtype() };
    let like = Array::filled(device, &infer::resized(x.dims(), axis, len), 0.into(), x.dtype())?;
    let [up, down, start, phase] = [up, down, first / up, first % up].map(Dim::from);
    let pass = Pass {
        script: &CONVOLVE,
        space: [outer, len, inner],
        sources: vec![
            (&x.0, Layout::new(0, [inner * n, Dim::ZERO, Dim::ONE])),
            (&taps.0, Layout::new(0, [0; 3])),
        ],
        integers: Some((integer, &[up, down, start, phase, n, k, inner])),
        results: &[&like.0],
        fan: 1,
    };
    Ok(pass.run()?.pop().map(Array))
}

static CONVOLVE: Script = Script(convolve);

fn convolve(point: &Point<'_>) {
    let &[at, up, down, start, phase, n, k, stride] = &point.integers[..] else {
        unreachable!("`looped` gives eight")
    };
    // Whole periods are counted apart, since `at * down` could overflow.
    let within = at % up * down + phase;
    let (newest, phase) = (start + at / up * down + within / up, within % up);
    let oldest = (newest + 1 - (k - phase + up - 1) / up).max(0);
    let count = ((newest + 1).min(n) - oldest).max(0);

    let (x, taps) = (point.sources[0], point.sources[1]);
    let zero = at.scope().int(x.dtype().real(), 0);
    let sums = count.repeat([zero; 2], |turn, [re, im]| {
        let input = oldest + turn;
        let tap = taps.offset((newest - input) * up + phase).load().re();
        let x = x.offset(input * stride).load();
        [x.re().fma(tap, re), x.im().map_or(im, |x| x.fma(tap, im))]
    });
    point.targets[0].store(Number::from_parts(x.dtype(), |part| sums[part]));
}
