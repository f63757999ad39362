//! The size of a window that has as many axes as its signal.

use crate::Result;
use crate::error::bail;
use crate::signal::convolution::Reach;

/// No window has more elements, so positions in a block of several fit in an `I32`.
const MAX_ELEMENTS: usize = 1 << 28;

/// A width for each axis of a shape, from that or from one for all. `argument` names it in errors.
pub(super) fn widths(argument: &str, size: &[usize], shape: &[usize]) -> Result<Vec<usize>> {
    let widths = if let [width] = *size { vec![width; shape.len()] } else { size.to_vec() };
    if widths.len() != shape.len() {
        bail!(Shape, "{argument} {size:?} does not have a width for each axis of {shape:?}");
    }
    let elements = widths.iter().fold(1, |elements, &width| width.saturating_mul(elements));
    if !(1..=MAX_ELEMENTS).contains(&elements) {
        bail!(Value, "{argument} {size:?} must cover from 1 to {MAX_ELEMENTS} elements");
    }
    Ok(widths)
}

/// A window on each element of a shape. One that always covers a whole axis, and more zeros than
/// that, loses its further zeros: they change neither a sum nor a median.
pub(super) fn centred(widths: &[usize], shape: &[usize]) -> Vec<Reach> {
    let reach = |(&width, &len): (&usize, &usize)| Reach::centred(width.min(2 * len + 1), len);
    widths.iter().zip(shape).map(reach).collect()
}
