//! Convolution as sums of products: one reduction over a view of the windows.

use super::excerpt::{Reach, sweep, windows};
use super::problem::{Problem, Span};
use crate::{Array, DType, Result, isfinite, multiply, where_};

/// A sum over several axes keeps its partial sums along a last one that is this long.
const LONG_ROW: usize = 256;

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
    let partial_sums = match taps.shape() {
        [.., row] if *row >= LONG_ROW => taps.size() / row,
        _ => 1,
    };
    sweep(x, reaches, partial_sums * dtype.size(), |block| {
        total(&multiply(windows(&block.astype(dtype)?.eval()?, widths)?, &taps)?, x.ndim())
    })
}

/// The same for weights that are not all finite, whose products with padding would be NaN.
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
