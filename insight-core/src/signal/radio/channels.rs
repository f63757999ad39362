//! The polyphase channeliser.

use super::mixing::phasors;
use crate::error::bail;
use crate::signal::blocks::Blocks;
use crate::signal::table::{brought, promoted};
use crate::stencil::{Boundary, pad};
use crate::{Array, DType, Result, add, complex, eval, fft, imag, multiply, real, result_type};

/// Branches of up to this many taps are written out term by term, which is several times faster
/// than a reduction, but takes a kernel for each length.
const SHORT_BRANCH: usize = 32;

/// Splits the last axis of `x` into `n_chans` equal bands, each at `1 / n_chans` of the rate.
///
/// `h` is the low-pass filter that shapes every band. With `M` channels, the result has the shape
/// `(.., M, len / M)`, and `y[k, i]` is the sum over `m` of
/// `h[m] * exp(2πi * k * m / M) * x[i * M + M - 1 - m]`. So channel `k` is centred on `k / M` of
/// the sample rate, in the order of an FFT's bins.
pub fn channelize_poly(x: &Array, h: &Array, n_chans: usize) -> Result<Array> {
    let Some((&len, batch)) = x.shape().split_last() else {
        bail!(Shape, "channelize_poly: `x` has no axes");
    };
    if h.ndim() != 1 || h.size() == 0 {
        bail!(Shape, "channelize_poly: `h` must be a row of taps, not of shape {:?}", h.shape());
    }
    if n_chans == 0 {
        bail!(Value, "channelize_poly: `n_chans` is 0, and there must be a channel");
    }
    let (device, count) = (x.device(), len / n_chans);
    let dtype = result_type(promoted([x, h]), DType::Complex64);
    if count == 0 || x.size() == 0 {
        return device.scope(|| crate::zeros([batch, &[n_chans, count]].concat(), dtype));
    }
    let precise = |a: &Array| if a.dtype().is_complex() { dtype } else { dtype.real() };

    // Both become rows of one value for each branch, the oldest first.
    let depth = h.size().div_ceil(n_chans);
    let h = brought(h, precise(h), device)?.flip(0)?;
    let h = pad(&h, [(depth * n_chans - h.size(), 0)], Boundary::constant(0))?;
    let h = h.eval()?.reshape([depth, n_chans])?;
    let rows = x.slice_axis(-1, ..count * n_chans)?.astype(precise(x))?;
    let rows = rows.reshape([batch, &[count, n_chans]].concat())?;
    let mut silence = vec![(0, 0); rows.ndim()];
    silence[batch.len()].0 = depth - 1;
    let rows = pad(&rows, silence, Boundary::constant(0))?;

    // The FFT counts its phases from the oldest sample of a row, and the definition from the newest.
    let turn = phasors(n_chans, |k| -(k as f64) / n_chans as f64, dtype, device)?.eval()?;
    let blocks = Blocks::new(count, x.size() / count * dtype.size(), device).at_least(4 * depth);
    let channels = blocks.join(-2, |block| {
        let rows = rows.slice_axis(-2, block.start..block.end + depth - 1)?;
        multiply(fft::fft(&branches(&rows, &h)?, fft::Options::default())?, &turn)
    })?;
    channels.swapaxes(-1, -2)
}

/// Filters each column of `rows` with that column of `h`.
fn branches(rows: &Array, h: &Array) -> Result<Array> {
    if h.dtype().is_complex() || !rows.dtype().is_complex() {
        return weighted_sums(&rows.eval()?, h);
    }
    // Each sample is read once for each tap, so it pays to separate its parts first.
    let (re, im) = (real(rows)?, imag(rows)?);
    eval([&re, &im])?;
    complex(weighted_sums(&re, h)?, weighted_sums(&im, h)?)
}

fn weighted_sums(rows: &Array, h: &Array) -> Result<Array> {
    let depth = h.shape()[0];
    if depth > SHORT_BRANCH {
        return multiply(rows.sliding_window(depth, 1, -2)?, h.transpose()?)?.sum(-1);
    }
    let count = rows.extent(-2)? + 1 - depth;
    let term = |tap: usize| multiply(rows.slice_axis(-2, tap..tap + count)?, h.slice_axis(0, tap)?);
    (1..depth).try_fold(term(0)?, |sum, tap| add(sum, term(tap)?))
}
