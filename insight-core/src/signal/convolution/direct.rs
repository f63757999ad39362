//! Convolution as sums of products: by the finite filter along one axis, and otherwise as one
//! reduction over a view of the windows.

use super::excerpt::{Reach, only_wide_axis, sweep, windows};
use super::problem::{Problem, Span};
use crate::portable::{Rates, polyphase};
use crate::{Array, DType, Result, add, isfinite, multiply, where_};

/// A sum over several axes keeps its partial sums along a last one that is this long.
const LONG_ROW: usize = 256;

/// From this length, the rows of a matrix of weights are best applied as filters, one by one.
const FILTERED_ROW: usize = 12;

/// Whether there is no NaN and no infinity. A traced array has no values yet, and passes.
pub(super) fn is_finite(x: &Array) -> Result<bool> {
    if !x.dtype().real().is_float() || x.device().is_traced() {
        return Ok(true);
    }
    isfinite(x)?.all(..)?.item()
}

pub(super) fn convolve(problem: &Problem) -> Result<Array> {
    let reaches: Vec<_> = problem.spans.iter().map(Span::reach).collect();
    let weights = problem.kernel_as(problem.dtype())?.flip(..)?;
    let pads = |span: &Span| span.reach().start < 0 || span.kept.end > span.signal;
    if problem.spans.iter().any(pads) && !is_finite(&problem.kernel)? {
        return sums_without_padding(&problem.signal, &weights, &reaches);
    }
    weighted_sums(&problem.signal, &weights, &reaches)
}

/// The sum of each window of `x` times `weights`, which have the window's shape and the result's
/// dtype.
pub(in crate::signal) fn weighted_sums(
    x: &Array,
    weights: &Array,
    reaches: &[Reach],
) -> Result<Array> {
    let (widths, dtype) = (weights.shape(), weights.dtype());
    let taps = weights.squeeze(..)?.eval()?;
    let has_long_rows = matches!(*widths, [_, row] if row >= FILTERED_ROW);
    if dtype.real().is_float() && (has_long_rows || only_wide_axis(widths).is_some()) {
        // Real samples stay real beside complex weights, which halves the work.
        let x = x.astype(if x.dtype().is_complex() { dtype } else { dtype.real() })?;
        let Some(axis) = only_wide_axis(widths) else {
            return sweep(&x, reaches, dtype.size(), |block| by_rows(&block.eval()?, &taps));
        };
        let mut others = reaches.iter().enumerate().filter(|&(other, _)| other != axis);
        let lines = others.try_fold(x, |x, (axis, reach)| reach.covered(&x, axis))?;
        return filtered(&lines, &taps, axis, reaches[axis]);
    }
    let partial_sums = match taps.shape() {
        [.., row] if *row >= LONG_ROW => taps.size() / row,
        _ => 1,
    };
    sweep(x, reaches, partial_sums * dtype.size(), |block| {
        total(&multiply(windows(&block.astype(dtype)?.eval()?, widths)?, &taps)?, x.ndim())
    })
}

/// The sums of windows along one axis, of which the first ends in `x` or after it.
fn filtered(x: &Array, weights: &Array, axis: usize, reach: Reach) -> Result<Array> {
    let first = (reach.width - 1).saturating_add_signed(reach.start);
    polyphase(x, &weights.flip(0)?, axis, Rates::plain(first), reach.count)
}

/// The sums of all the windows that fit in a matrix.
fn by_rows(x: &Array, weights: &Array) -> Result<Array> {
    let (height, width) = (weights.extent(0)?, weights.extent(1)?);
    let (lines, count) = (x.extent(0)? + 1 - height, x.extent(1)? + 1 - width);
    let term = |row: usize| {
        let reach = Reach { start: 0, width, count };
        filtered(&x.slice_axis(0, row..row + lines)?, &weights.slice_axis(0, row)?, 1, reach)
    };
    (1..height).try_fold(term(0)?, |sum, row| add(sum, term(row)?)?.eval())
}

/// The sums for weights that are not all finite, whose products with padding would be NaN.
fn sums_without_padding(x: &Array, weights: &Array, reaches: &[Reach]) -> Result<Array> {
    let spread = |x: &Array| {
        let mut along = reaches.iter().enumerate();
        let padded = along.try_fold(x.clone(), |x, (axis, reach)| reach.covered(&x, axis))?;
        windows(&padded.eval()?, weights.shape())
    };
    let is_inside = spread(&x.astype(DType::Bool)?.full_like(true)?)?;
    let products = multiply(spread(x)?, weights.squeeze(..)?)?;
    total(&where_(is_inside, products, 0)?, x.ndim())
}

/// The sum over all but the first `rank` axes. Integers wrap.
fn total(products: &Array, rank: usize) -> Result<Array> {
    let axes: Vec<_> = (rank..products.ndim()).collect();
    products.sum_as(&axes[..], products.dtype())
}
