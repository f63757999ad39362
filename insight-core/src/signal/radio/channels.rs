//! The polyphase channeliser.

use super::mixing::phasors;
use crate::error::bail;
use crate::signal::blocks::Blocks;
use crate::signal::table::{brought, promoted};
use crate::stencil::{Boundary, pad};
use crate::{Array, DType, Index, Result, eval, fft, result_type, stack};
use crate::{add, complex, imag, multiply, real};

/// One kernel works out this many outputs in a row, which share nearly all that it loads.
const GROUP: usize = 4;

/// The most terms of a branch that one kernel adds.
const TAPS_IN_A_PASS: usize = 16;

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
    let h = (0..depth).map(|tap| h.slice_axis(0, tap)).collect::<Result<Vec<_>>>()?;
    let rows = x.slice_axis(-1, ..count * n_chans)?.astype(precise(x))?;
    let rows = rows.reshape([batch, &[count, n_chans]].concat())?;
    let groups = count.div_ceil(GROUP);
    let mut silence = vec![(0, 0); rows.ndim()];
    silence[batch.len()] = (depth - 1, groups * GROUP - count);
    let rows = pad(&rows, silence, Boundary::constant(0))?;

    // The FFT counts its phases from the oldest sample of a row, and the definition from the newest.
    let turn = phasors(n_chans, |k| -(k as f64) / n_chans as f64, dtype, device)?.eval()?;
    let blocks = Blocks::new(groups, x.size() / count * dtype.size(), device).at_least(depth);
    let grouped = blocks.join(-3, |block| {
        let rows = rows.slice_axis(-2, block.start * GROUP..block.end * GROUP + depth - 1)?;
        let sums = branches(&rows, &h, block.len())?;
        eval(&sums)?;
        let spectra = sums.iter().map(|sum| fft::fft(sum, fft::Options::default()));
        multiply(stack(spectra.collect::<Result<Vec<_>>>()?, -2)?, &turn)
    })?;
    let channels = grouped.reshape([batch, &[groups * GROUP, n_chans]].concat())?;
    channels.slice_axis(-2, ..count)?.swapaxes(-1, -2)
}

/// Filters each column of `rows` with that column of `h`. Gives the first output of every group,
/// the second of every group, and so on.
fn branches(rows: &Array, h: &[Array], groups: usize) -> Result<Vec<Array>> {
    if h[0].dtype().is_complex() || !rows.dtype().is_complex() {
        return weighted_sums(&rows.eval()?, h, groups);
    }
    // Each sample is loaded several times, so it pays to separate its parts first.
    let (re, im) = (real(rows)?, imag(rows)?);
    eval([&re, &im])?;
    let (re, im) = (weighted_sums(&re, h, groups)?, weighted_sums(&im, h, groups)?);
    re.iter().zip(&im).map(|(re, im)| complex(re, im)).collect()
}

fn weighted_sums(rows: &Array, h: &[Array], groups: usize) -> Result<Vec<Array>> {
    let in_each_group = |at: usize| {
        rows.slice_axis(-2, Index::from(at..at + (groups - 1) * GROUP + 1).step(GROUP as isize))
    };
    let rows = (0..h.len() + GROUP - 1).map(in_each_group).collect::<Result<Vec<_>>>()?;
    let mut sums: Vec<_> =
        (0..GROUP).map(|at| multiply(&rows[at], &h[0])).collect::<Result<_>>()?;
    for (tap, weights) in h.iter().enumerate().skip(1) {
        if tap % TAPS_IN_A_PASS == 0 {
            eval(&sums)?;
        }
        for (sum, rows) in sums.iter_mut().zip(&rows[tap..]) {
            *sum = add(&*sum, multiply(rows, weights)?)?;
        }
    }
    Ok(sums)
}
