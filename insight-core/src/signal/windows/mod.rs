//! Windows, which taper a segment so that its edges do not smear its spectrum.
//!
//! The functions with a window's name give its symmetric form, as filter design wants.
//! [`get_window`] gives the periodic one, as spectral analysis does. Both are `F64` where the
//! current device has that, and otherwise `F32`.

mod curves;
mod kaiser;
mod named;
mod sidelobes;

pub use named::*;

use super::host;
use super::table::{brought, table};
use crate::error::bail;
use crate::{Array, DType, Device, Result};

/// A taper of any length, as other functions take it.
///
/// A window's symmetric form ends as it begins. Its periodic form is the symmetric one of one more
/// point, without the last. Each function takes the form that suits it, unless it is given one
/// that is [`symmetric`](Self::symmetric) or [`periodic`](Self::periodic).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Window {
    /// A blend of `Bartlett` and `Hann`.
    Barthann,
    /// A triangle whose ends are zero.
    Bartlett,
    /// A sum of three cosines, with lower side lobes than `Hann` and a wider main one.
    Blackman,
    /// A sum of four cosines, with side lobes at −92 dB.
    BlackmanHarris,
    /// Half a cosine convolved with itself.
    Bohman,
    /// No taper.
    Boxcar,
    /// Dolph and Chebyshev's, whose side lobes are all this many decibels down.
    Chebwin(f64),
    /// Half a cycle of a cosine.
    Cosine,
    /// A decay to both sides of a point.
    Exponential {
        /// That point, from zero. Only the periodic form may have it off the middle.
        center: Option<f64>,
        /// The distance over which it falls by a factor of e.
        tau: f64,
    },
    /// A sum of five cosines, which keeps the amplitude of a tone between two bins.
    Flattop,
    /// A bell with this standard deviation, in samples.
    Gaussian(f64),
    /// A sum of cosines about the middle, with these weights from the constant up.
    GeneralCosine(Vec<f64>),
    /// `exp(-|n / sig|^(2p) / 2)` about the middle.
    GeneralGaussian {
        /// The shape: 1 is a bell, and more is squarer.
        p: f64,
        /// The width, in samples.
        sig: f64,
    },
    /// A raised cosine with this mean: 0.5 is `Hann`, and 0.54 is `Hamming`.
    GeneralHamming(f64),
    /// A raised cosine on a step, which cancels the nearest side lobe.
    Hamming,
    /// A raised cosine.
    Hann,
    /// Kaiser's with this β: 0 is `Boxcar`, and more gives lower side lobes.
    Kaiser(f64),
    /// The window of the MDCT with this β. It is symmetric and has an even length.
    KaiserBesselDerived(f64),
    /// The main lobe of a sinc.
    Lanczos,
    /// Nuttall's sum of four cosines, with side lobes at −98 dB.
    Nuttall,
    /// A cubic B-spline.
    Parzen,
    /// Taylor's, whose nearest side lobes are almost level and whose others fall away.
    Taylor {
        /// One more than the count of level side lobes on each side.
        nbar: usize,
        /// How far down they are, in decibels.
        sll: f64,
        /// Whether the middle is 1. Otherwise the mean is.
        norm: bool,
    },
    /// A triangle whose ends are above zero.
    Triang,
    /// Flat, but for cosine edges that take up this fraction: 0 is `Boxcar`, and 1 is `Hann`.
    Tukey(f64),
    /// Real weights along one axis, whose length is that of a segment.
    Weights(Array),
    /// A window in its symmetric form, whatever it is used for.
    Symmetric(Box<Window>),
    /// A window in its periodic form, whatever it is used for.
    Periodic(Box<Window>),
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
    /// This window in its symmetric form, whatever it is used for.
    #[must_use]
    pub fn symmetric(self) -> Self {
        self.in_form(Self::Symmetric)
    }

    /// This window in its periodic form, whatever it is used for.
    #[must_use]
    pub fn periodic(self) -> Self {
        self.in_form(Self::Periodic)
    }

    fn in_form(self, form: fn(Box<Self>) -> Self) -> Self {
        match self {
            Self::Weights(_) => self,
            Self::Symmetric(window) | Self::Periodic(window) => window.in_form(form),
            window => form(window.into()),
        }
    }

    /// The first `n` points of the symmetric window whose ends are `period` apart: `n - 1` for the
    /// symmetric form and `n` for the periodic, unless the window has a form of its own.
    pub(super) fn sample(
        &self,
        n: usize,
        period: usize,
        dtype: DType,
        device: Device,
    ) -> Result<Array> {
        if let Self::Weights(weights) = self {
            return brought(fitting(weights, n, dtype)?, dtype, device);
        }
        let weights = self.weights(n, period)?;
        table(n, |at| weights[at], dtype, device)
    }

    /// What [`sample`](Self::sample) gives, on the host.
    pub(super) fn weights(&self, n: usize, period: usize) -> Result<Vec<f64>> {
        match self {
            Self::Symmetric(window) => window.weights(n, n.saturating_sub(1)),
            Self::Periodic(window) => window.weights(n, n),
            Self::Weights(weights) => {
                let weights = host::numbers(fitting(weights, n, DType::F64)?)?;
                host::listed(n, |at| weights[at].re)
            }
            // The curve of a lone point is still drawn, since that checks its parameters.
            _ if n <= 1 => curves::draw(self, n, period).map(|_| vec![1.0; n]),
            _ => curves::draw(self, n, period),
        }
    }
}

fn fitting(weights: &Array, n: usize, dtype: DType) -> Result<&Array> {
    if weights.dtype().is_complex() && !dtype.is_complex() {
        bail!(DType, "a window is real, not {}", weights.dtype());
    } else if weights.shape() != [n] {
        bail!(Shape, "the window needs {n} weights along one axis, not {:?}", weights.shape());
    }
    Ok(weights)
}

/// `n` points of a window, in its periodic form unless it is [`symmetric`](Window::symmetric).
///
/// ```
/// use insight_core::signal::{Window, get_window};
///
/// assert_eq!(get_window(Window::Bartlett, 4)?.to_vec::<f64>()?, [0.0, 0.5, 1.0, 0.5]);
/// assert_eq!(get_window(Window::Hann.symmetric(), 3)?.to_vec::<f64>()?, [0.0, 1.0, 0.0]);
/// # Ok::<(), insight_core::Error>(())
/// ```
pub fn get_window(window: impl Into<Window>, n: usize) -> Result<Array> {
    let device = Device::current()?;
    window.into().sample(n, n, device.default_dtype(DType::F64), device)
}
