//! The size of a window that has as many axes as its signal.

use crate::Result;
use crate::error::bail;
use crate::signal::convolution::Reach;

/// No window has more elements, so counts of them fit in an `I32`.
const MAX_ELEMENTS: usize = i32::MAX as usize;

/// A window on each element of a shape, from a width for each axis or one for all. `argument`
/// names those widths in errors.
pub(super) fn centred(argument: &str, widths: &[usize], shape: &[usize]) -> Result<Vec<Reach>> {
    let each = if let [width] = *widths { vec![width; shape.len()] } else { widths.to_vec() };
    if each.len() != shape.len() {
        bail!(Shape, "{argument} {widths:?} does not have a width for each axis of {shape:?}");
    }
    let elements = each.iter().fold(1, |elements, &width| width.saturating_mul(elements));
    if !(1..=MAX_ELEMENTS).contains(&elements) {
        bail!(Value, "{argument} {widths:?} must cover from 1 to {MAX_ELEMENTS} elements");
    }
    Ok(each.into_iter().zip(shape).map(|(width, &len)| Reach::centred(width, len)).collect())
}
