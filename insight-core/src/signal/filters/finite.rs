//! Finite filters between two changes of rate.

use super::extension::Extension;
use super::operands::{row, suited, time_axis};
use crate::error::bail;
use crate::portable::{Rates, polyphase};
use crate::shape::Dim;
use crate::{Array, DType, Result, concat, result_type};

/// The options of [`upfirdn`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Upfirdn {
    up: usize,
    down: usize,
    axis: isize,
    mode: Extension,
}

impl Default for Upfirdn {
    fn default() -> Self {
        Self { up: 1, down: 1, axis: -1, mode: Extension::default() }
    }
}

impl Upfirdn {
    /// The factor by which the rate rises before the filter. By default, one.
    pub fn up(self, up: usize) -> Self {
        Self { up, ..self }
    }

    /// The factor by which it falls after the filter. By default, one.
    pub fn down(self, down: usize) -> Self {
        Self { down, ..self }
    }

    /// The axis along which time runs. By default, the last.
    pub fn axis(self, axis: isize) -> Self {
        Self { axis, ..self }
    }

    /// What lies beyond the signal's ends. By default, zeros.
    pub fn mode(self, mode: Extension) -> Self {
        Self { mode, ..self }
    }
}

/// Puts `up - 1` zeros between the samples of a signal, convolves it with the taps `h`, and keeps
/// one sample in `down`. Only the products that count are computed.
pub fn upfirdn(h: &Array, x: &Array, options: Upfirdn) -> Result<Array> {
    let Upfirdn { up, down, axis, mode } = options;
    let (h, axis) = (row("upfirdn", "h", h)?, time_axis("upfirdn", x, axis)?);
    check_rates("upfirdn", up, down)?;
    let x = x.astype(finite_dtype(&h, x))?;
    let len = (x.dims()[axis] * up + h.dims()[0]).less(up).steps(down);
    extended_through(&h, &x, axis, mode, Rates { up, down, first: 0 }, len)
}

pub(super) fn check_rates(name: &str, up: usize, down: usize) -> Result<()> {
    if up.min(down) == 0 {
        bail!(Value, "{name}: `up` and `down` must be at least 1, not {up} and {down}");
    }
    if up.max(down) as u64 >= 1 << 60 {
        bail!(Value, "{name}: `up` and `down` must be below 2^60, not {up} and {down}");
    }
    Ok(())
}

/// The dtype of SciPy's `upfirdn`, in which small integers become singles.
pub(super) fn finite_dtype(taps: &Array, x: &Array) -> DType {
    result_type(result_type(DType::F32, taps.dtype()), x.dtype())
}

/// `len` outputs of a filter, for a float or complex signal that goes on past its ends.
pub(super) fn extended_through(
    taps: &Array,
    x: &Array,
    axis: usize,
    mode: Extension,
    rates: Rates,
    len: Dim,
) -> Result<Array> {
    let taps = suited(taps, x.dtype(), x.device())?;
    if mode.is_zero() || len == Dim::ZERO {
        return polyphase(x, &taps, axis, rates, len);
    }
    // No output lies further from the signal than its taps reach.
    let width = taps.extent(0)?.div_ceil(rates.up);
    let sides = [mode.before(x, axis, width)?, mode.after(x, axis, width)?];
    let x = concat([&sides[0], x, &sides[1]], axis as isize)?;
    polyphase(&x, &taps, axis, Rates { first: rates.first + width * rates.up, ..rates }, len)
}
