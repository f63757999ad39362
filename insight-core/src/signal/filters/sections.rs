//! Recursive filters in second-order sections.

use crate::error::bail;
use crate::signal::table::promoted;
use crate::stencil::scan;
use crate::{Array, Result, Scalar, add, multiply, s, stack, subtract};

/// The most sections in one pass over the signal. Their state stays in registers.
const SECTIONS_PER_PASS: usize = 4;

/// The axis and the first state of a filter.
#[derive(Clone, Debug)]
#[must_use]
pub struct Filtering {
    axis: isize,
    zi: Option<Array>,
}

impl Default for Filtering {
    fn default() -> Self {
        Self { axis: -1, zi: None }
    }
}

impl Filtering {
    /// The axis along which time runs. By default, the last.
    pub fn axis(self, axis: isize) -> Self {
        Self { axis, ..self }
    }

    /// The state before the first sample, such as the `zf` of the block before. By default, rest.
    pub fn zi(self, zi: &Array) -> Self {
        Self { zi: Some(zi.clone()), ..self }
    }
}

/// What a filter gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filtered {
    /// The filtered signal.
    pub y: Array,
    /// The state after the last sample.
    pub zf: Array,
}

/// Filters a signal by second-order sections, each a row `[b0, b1, b2, 1, a1, a2]` of `sos`.
///
/// The state has an axis for the sections, and then the signal's shape with 2 in place of time.
/// The result's dtype holds those of the sections, the signal and the state.
///
/// ```
/// use insight_core::{self as ins, signal};
///
/// let leaky = ins::asarray([[1.0, 0.0, 0.0, 1.0, -0.5, 0.0]])?;
/// let echo = signal::sosfilt(&leaky, &ins::asarray([8.0, 0.0, 0.0])?, Default::default())?;
/// assert_eq!(echo.y.to_vec::<f64>()?, [8.0, 4.0, 2.0]);
/// # Ok::<(), ins::Error>(())
/// ```
pub fn sosfilt(sos: &Array, x: &Array, Filtering { axis, zi }: Filtering) -> Result<Filtered> {
    let sections = sections(sos)?;
    let dtype = promoted(zi.iter().chain([sos, x]));
    let mut y = x.astype(dtype)?.moveaxis(axis, -1)?;

    let mut shape = [&[sections.len()], x.shape()].concat();
    let time = axis.rem_euclid(x.ndim() as isize) + 1;
    shape[time as usize] = 2;
    let zi = match zi {
        Some(zi) if zi.shape() == shape => zi.astype(dtype)?,
        Some(zi) => bail!(Shape, "sosfilt: zi must have shape {shape:?}, not {:?}", zi.shape()),
        None => x.device().scope(|| crate::zeros(&shape, dtype))?,
    };
    let zi = zi.moveaxis(time, 1)?;

    // A section reads two buffers of state, and writes two.
    let fit = (x.device().info().max_buffers as usize - 2) / 4;
    let mut zf = Vec::new();
    for pass in sections.chunks(fit.min(SECTIONS_PER_PASS)) {
        let first = (zf.len()..zf.len() + 2 * pass.len()).map(|at| zi.slice(s![at / 2, at % 2]));
        let first = first.collect::<Result<Vec<_>>>()?;
        let (last, filtered) = scan(|state, x| step(pass, state, x), first, y, -1, false)?;
        zf.extend(last);
        y = filtered;
    }
    let zf = stack(zf, 0)?.reshape(zi.shape())?.moveaxis(1, time)?;
    Ok(Filtered { y: y.moveaxis(-1, axis)?, zf })
}

fn sections(sos: &Array) -> Result<Vec<[Scalar; 6]>> {
    if !matches!(sos.shape(), [(1..), 6] | [6]) {
        bail!(Shape, "sosfilt: sections are rows of 6 numbers, not of shape {:?}", sos.shape());
    }
    let sections = sos.to_scalars()?.as_chunks().0.to_vec();
    let ones = [1.into(), 1.0.into(), crate::Complex::new(1.0, 0.0).into()];
    if sections.iter().any(|row| !ones.contains(&row[3])) {
        bail!(Value, "sosfilt: the fourth number of each section must be 1");
    }
    Ok(sections)
}

/// One sample through the sections, in the transposed direct form II.
fn step(
    sections: &[[Scalar; 6]],
    mut state: Vec<Array>,
    mut x: Array,
) -> Result<(Vec<Array>, Array)> {
    for (&[b0, b1, b2, _, a1, a2], [z0, z1]) in sections.iter().zip(state.as_chunks_mut().0) {
        let y = add(multiply(&x, b0)?, &*z0)?;
        *z0 = add(subtract(multiply(&x, b1)?, multiply(&y, a1)?)?, &*z1)?;
        *z1 = subtract(multiply(&x, b2)?, multiply(&y, a2)?)?;
        x = y;
    }
    Ok((state, x))
}
