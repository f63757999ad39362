//! Changes of sample rate by a ratio of whole numbers.

use super::extension::Extension;
use super::finite::{check_rates, extended_through, finite_dtype};
use super::operands::{row, suited, time_axis};
use crate::portable::Rates;
use crate::signal::design::Firwin;
use crate::signal::table::{promoted, table};
use crate::signal::windows::Window;
use crate::{Array, Axes, DType, Device, Result, add, median, multiply, result_type, subtract};

/// A designed filter spans this many zeros of its sinc on each side of the middle.
pub(super) const HALF_SPAN: usize = 10;

/// What [`resample_poly`] takes to lie beyond the ends of a signal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ResamplePad {
    /// More of the signal, by some rule.
    Extension(Extension),
    /// Its mean. This and the next three are taken off before the filter, and put back after it.
    Mean,
    /// Its median.
    Median,
    /// Its least value.
    Minimum,
    /// Its greatest value.
    Maximum,
}

impl From<Extension> for ResamplePad {
    fn from(extension: Extension) -> Self {
        Self::Extension(extension)
    }
}

/// The options of [`resample_poly`] and of a [`ResampleStream`](super::ResampleStream).
#[derive(Clone, Debug)]
#[must_use]
pub struct ResamplePoly {
    pub(super) axis: isize,
    pub(super) window: Window,
    pub(super) padtype: ResamplePad,
}

impl Default for ResamplePoly {
    fn default() -> Self {
        Self { axis: 0, window: Window::Kaiser(5.0), padtype: Extension::default().into() }
    }
}

impl ResamplePoly {
    /// The axis along which time runs. By default the *first*, as in SciPy.
    pub fn axis(self, axis: isize) -> Self {
        Self { axis, ..self }
    }

    /// The window with which the low-pass filter is designed: by default Kaiser's, with a β of 5.
    /// An array is the filter itself, at the raised rate and with a gain of one.
    pub fn window(self, window: impl Into<Window>) -> Self {
        Self { window: window.into(), ..self }
    }

    /// What lies beyond the signal's ends. By default, zeros.
    pub fn padtype(self, padtype: impl Into<ResamplePad>) -> Self {
        Self { padtype: padtype.into(), ..self }
    }
}

/// A signal at `up / down` times its rate, with no delay: `ceil(n * up / down)` samples.
///
/// ```
/// use insight_core::{self as ins, DType, signal};
///
/// let stereo = ins::ones([48_000, 2], DType::F32)?;
/// let slower = signal::resample_poly(&stereo, 44_100, 48_000, Default::default())?;
/// assert_eq!((slower.shape(), slower.dtype()), (&[44_100, 2][..], DType::F32));
/// # Ok::<(), ins::Error>(())
/// ```
pub fn resample_poly(x: &Array, up: usize, down: usize, options: ResamplePoly) -> Result<Array> {
    let ResamplePoly { axis, window, padtype } = options;
    let axis = time_axis("resample_poly", x, axis)?;
    let filter = Polyphase::resampler("resample_poly", up, down, window)?;
    let Rates { up, down, .. } = filter.rates;
    if up == down {
        return Ok(x.clone());
    }
    let along = Axes::from(axis).keepdims();
    let (mode, level) = match padtype {
        _ if x.is_empty() => (Extension::default(), None),
        ResamplePad::Extension(mode) => (mode, None),
        ResamplePad::Mean => (Extension::default(), Some(x.mean(along)?)),
        ResamplePad::Median => (Extension::default(), Some(median(x, along)?)),
        ResamplePad::Minimum => (Extension::default(), Some(x.min(along)?)),
        ResamplePad::Maximum => (Extension::default(), Some(x.max(along)?)),
    };
    let dtype = level.iter().map(Array::dtype).fold(filter.dtype(x), result_type);
    let (taps, len) = (filter.taps(dtype, x.device())?, (x.dims()[axis] * up).steps(down));
    let through = |x: Array| extended_through(&taps, &x, axis, mode, filter.rates, len);
    match level {
        None => through(x.astype(dtype)?),
        Some(level) => add(through(subtract(x.astype(dtype)?, &level)?)?, &level),
    }
}

/// A finite filter and its rates, for signals of any dtype.
#[derive(Clone, Debug)]
pub(super) struct Polyphase {
    taps: Taps,
    pub(super) rates: Rates,
    /// How far the outputs go on after the last input's time is up, at the raised rate.
    pub(super) tail: usize,
}

#[derive(Clone, Debug)]
enum Taps {
    /// These take the signal's precision.
    Designed(Vec<f64>),
    /// These may raise it.
    Given(Array),
}

impl Polyphase {
    /// The filter of a full convolution.
    pub(super) fn plain(taps: Array) -> Self {
        Self { tail: taps.size() - 1, taps: Taps::Given(taps), rates: Rates::plain(0) }
    }

    /// The filter of [`resample_poly`], with its rates in lowest terms.
    pub(super) fn resampler(name: &str, up: usize, down: usize, window: Window) -> Result<Self> {
        check_rates(name, up, down)?;
        let (mut divisor, mut rest) = (up, down);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let (up, down) = (up / divisor, down / divisor);
        let (taps, middle) = match window {
            _ if up == down => (Taps::Designed(vec![1.0]), 0),
            Window::Weights(taps) => {
                (Taps::Given(row(name, "window", &taps)?), (taps.size() - 1) / 2)
            }
            window => {
                let (design, spacing) = (Firwin::default().window(window), up.max(down));
                let count = spacing.saturating_mul(2 * HALF_SPAN).saturating_add(1);
                (Taps::Designed(design.taps(count, &[1.0 / spacing as f64])?), count / 2)
            }
        };
        Ok(Self { taps, rates: Rates { up, down, first: middle }, tail: middle })
    }

    /// The dtype in which a signal is filtered.
    pub(super) fn dtype(&self, x: &Array) -> DType {
        match &self.taps {
            Taps::Designed(_) => promoted([x]),
            Taps::Given(taps) => finite_dtype(taps, x),
        }
    }

    /// The taps, with the gain that makes up for the zeros between the samples.
    pub(super) fn taps(&self, dtype: DType, device: Device) -> Result<Array> {
        let gain = self.rates.up as f64;
        match &self.taps {
            Taps::Designed(taps) => table(taps.len(), |at| taps[at] * gain, dtype.real(), device),
            Taps::Given(taps) if gain == 1.0 => suited(taps, dtype, device),
            Taps::Given(taps) => multiply(suited(taps, dtype, device)?, gain),
        }
    }
}
