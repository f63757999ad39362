//! Windows, which taper a segment so that its edges do not smear its spectrum.

use std::f64::consts::TAU;

use super::table::{brought, table};
use crate::error::bail;
use crate::{Array, DType, Device, Result};

/// The taper of each segment of a spectral estimate. Named ones take their periodic form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Window {
    /// No taper.
    Boxcar,
    /// A raised cosine.
    Hann,
    /// A raised cosine on a step, which cancels the nearest side lobe.
    Hamming,
    /// A sum of three cosines, with lower side lobes and a wider main one.
    Blackman,
    /// Flat, but for cosine edges that take up this fraction: 0 is `Boxcar`, and 1 is `Hann`.
    Tukey(f64),
    /// Real weights along one axis, whose length is that of a segment.
    Weights(Array),
}

impl From<Array> for Window {
    fn from(weights: Array) -> Self {
        Self::Weights(weights)
    }
}

impl From<&Array> for Window {
    fn from(weights: &Array) -> Self {
        Self::Weights(weights.clone())
    }
}

impl Window {
    /// The first `n` points of the symmetric window whose ends are `period` apart.
    pub(super) fn sample(
        &self,
        n: usize,
        period: usize,
        dtype: DType,
        device: Device,
    ) -> Result<Array> {
        let (terms, edges): (&[f64], f64) = match *self {
            Self::Boxcar => (&[1.0], 1.0),
            Self::Hann => (&[0.5, -0.5], 1.0),
            Self::Hamming => (&[0.54, -0.46], 1.0),
            Self::Blackman => (&[0.42, -0.5, 0.08], 1.0),
            Self::Tukey(edges) if edges.is_nan() => {
                bail!(Value, "a Tukey window's fraction is NaN")
            }
            Self::Tukey(edges) => (&[0.5, -0.5], edges.clamp(0.0, 1.0)),
            Self::Weights(ref weights) => return brought(weights, dtype, device),
        };
        let weight = |i: usize| {
            // Measuring from the nearer end makes the two halves equal to the bit.
            let from_end = i.min(period - i) as f64 / period as f64;
            if n == 1 || from_end >= edges / 2.0 {
                return 1.0;
            }
            let angle = TAU * from_end / edges;
            terms.iter().enumerate().map(|(k, term)| term * (k as f64 * angle).cos()).sum()
        };
        table(n, weight, dtype, device)
    }
}

/// A symmetric Hann window of `n` points, as filter design wants: `F64` where the device has that.
///
/// ```
/// let window = insight_core::signal::windows::hann(3)?;
/// assert_eq!(window.to_vec::<f64>()?, [0.0, 1.0, 0.0]);
/// # Ok::<(), insight_core::Error>(())
/// ```
pub fn hann(n: usize) -> Result<Array> {
    let device = Device::current()?;
    Window::Hann.sample(n, n.saturating_sub(1), device.default_dtype(DType::F64), device)
}

/// A periodic Hann window, as spectral analysis wants: [`hann`] of `n + 1` without its last point.
pub fn hann_periodic(n: usize) -> Result<Array> {
    let device = Device::current()?;
    Window::Hann.sample(n, n, device.default_dtype(DType::F64), device)
}
