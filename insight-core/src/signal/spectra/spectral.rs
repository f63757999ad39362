//! Estimates of how a signal's power is spread over frequency.

use super::segments::Segments;
use super::{Spectrogram, Welch};
use crate::signal::table::doubles;
use crate::{Array, Result, divide, multiply};

/// What [`welch`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PowerSpectrum {
    /// The frequency of each bin, in `F64`. Beside a device that has none it is on the CPU, and
    /// with no CPU backend either it is `F32`.
    pub frequencies: Array,
    /// The signal's shape, with frequency in place of time.
    pub power: Array,
}

/// What [`spectrogram`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PowerOverTime {
    /// The frequency of each bin, as in [`PowerSpectrum`].
    pub frequencies: Array,
    /// The time at the middle of each segment, in the same dtype.
    pub times: Array,
    /// The signal's shape, with frequency in place of time, and a new last axis of segments.
    pub power: Array,
}

/// The mean of the power spectra of a signal's overlapping segments, as `scipy.signal.welch`.
///
/// The power is on the signal's device. It is `F32` where that holds the signal's values exactly,
/// and otherwise `F64`. Working memory does not grow with the signal's length.
///
/// ```
/// use insight_core::Array;
/// use insight_core::signal::{Scaling, Welch, Window, welch};
///
/// let tone = Array::from_slice(&[2.0, 0.0, -2.0, 0.0].repeat(100), [400])?;
/// let options = Welch::new(1000).nperseg(4).window(Window::Boxcar).scaling(Scaling::Spectrum);
/// let spectrum = welch(&tone, options)?;
/// assert_eq!(spectrum.frequencies.to_vec::<f64>()?, [0.0, 250.0, 500.0]);
/// assert!((spectrum.power.to_vec::<f64>()?[1] - 2.0).abs() < 1e-14);
/// # Ok::<(), insight_core::Error>(())
/// ```
pub fn welch(x: &Array, options: Welch) -> Result<PowerSpectrum> {
    let Some(segments) = Segments::of(x, &options.0)? else {
        return nothing(x).map(|power| PowerSpectrum { frequencies: power.clone(), power });
    };
    let total = segments.blocks().sum(|range| segments.energy(range)?.sum(-2))?;
    let mean = divide(total, segments.count())?;
    let power = segments.arrange(&multiply(mean, segments.scale()?)?)?;
    Ok(PowerSpectrum { frequencies: segments.frequencies()?, power })
}

/// The power spectrum of each of a signal's segments, as `scipy.signal.spectrogram`.
///
/// The power's device and dtype are as for [`welch`].
///
/// ```
/// use insight_core::Array;
/// use insight_core::signal::{Spectrogram, spectrogram};
///
/// let stereo = Array::from_slice(&[0.0f32; 2000], [1000, 2])?;
/// let result = spectrogram(&stereo, Spectrogram::new(8000).axis(0))?;
/// assert_eq!(result.power.shape(), [129, 2, 4]);
/// assert_eq!(result.times.to_vec::<f64>()?, [0.016, 0.044, 0.072, 0.1]);
/// # Ok::<(), insight_core::Error>(())
/// ```
pub fn spectrogram(x: &Array, options: Spectrogram) -> Result<PowerOverTime> {
    let Some(segments) = Segments::of(x, &options.0)? else {
        let power = nothing(x)?;
        return Ok(PowerOverTime { frequencies: power.clone(), times: power.clone(), power });
    };
    let scale = segments.scale()?;
    let power = segments.blocks().join(-2, |range| multiply(segments.energy(range)?, &scale))?;
    let power = segments.arrange(&power)?;
    Ok(PowerOverTime { frequencies: segments.frequencies()?, times: segments.times()?, power })
}

/// What SciPy gives for every result of an empty signal.
fn nothing(x: &Array) -> Result<Array> {
    doubles(0, |_| 0.0, x)?.reshape(x.shape())
}
