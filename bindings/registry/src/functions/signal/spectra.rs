//! Spectra.

use insight_core::signal::{self, Detrend, Scaling, Spectrogram, Welch};

use super::windows::{Taper, taper};
use crate::Value;
use crate::functions::prelude::*;

record! {
    /// The frequency of each bin, and the power in it.
    PowerSpectrum { frequencies: Array, power: Array }
}

record! {
    /// The frequency of each bin, the time at the middle of each segment, and the power at both.
    PowerOverTime { frequencies: Array, times: Array, power: Array }
}

/// The only average of segments that there is.
struct Mean;
/// The only mode of a spectrogram that there is.
struct Psd;

choice!(Detrend { "constant" => Detrend::Constant, "linear" => Detrend::Linear });
choice!(Scaling { "density" => Scaling::Density, "spectrum" => Scaling::Spectrum });
choice!(Mean { "mean" => Mean });
choice!(Psd { "psd" => Psd });

type Trend = Option<Either<Detrend, bool>>;

fn trend(detrend: Trend) -> Result<Detrend> {
    match detrend {
        Some(Either::First(detrend)) => Ok(detrend),
        Some(Either::Second(true)) => refuse(r#"`detrend` must be "constant", "linear" or false"#),
        Some(Either::Second(false)) | None => Ok(Detrend::None),
    }
}

functions! {
    /// The mean of the power spectra of a signal's overlapping segments, as `scipy.signal.welch`.
    ///
    /// `window` is a name, `("tukey", fraction)` or an array of weights. By default a segment has
    /// 256 samples, overlaps the next by half, and is not padded. `detrend` may be false.
    fn welch(
        x: Array, fs: f64 = 1.0, window: Taper = "hann", nperseg: Option<usize>,
        noverlap: Option<usize>, nfft: Option<usize>, detrend: Trend = "constant",
        return_onesided: bool = true, scaling: Scaling = "density", axis: Axis = -1,
        average: Mean = "mean",
    ) -> PowerSpectrum {
        let Mean = average;
        let options = Welch::new(fs).window(taper(window)).detrend(trend(detrend)?);
        let options = options.onesided(return_onesided).scaling(scaling).axis(axis.0);
        let signal::PowerSpectrum { frequencies, power, .. } =
            signal::welch(&x, with_given!(options, nperseg, noverlap, nfft))?;
        Ok(PowerSpectrum { frequencies, power })
    }

    /// The power spectrum of each of a signal's segments, as `scipy.signal.spectrogram`.
    ///
    /// The options are those of `welch`, but by default segments overlap by an eighth. The power
    /// has frequency in place of time, and a new last axis of segments.
    fn spectrogram(
        x: Array, fs: f64 = 1.0, window: Taper = [Value::from("tukey"), Value::from(0.25)],
        nperseg: Option<usize>, noverlap: Option<usize>, nfft: Option<usize>,
        detrend: Trend = "constant", return_onesided: bool = true, scaling: Scaling = "density",
        axis: Axis = -1, mode: Psd = "psd",
    ) -> PowerOverTime {
        let Psd = mode;
        let options = Spectrogram::new(fs).window(taper(window)).detrend(trend(detrend)?);
        let options = options.onesided(return_onesided).scaling(scaling).axis(axis.0);
        let signal::PowerOverTime { frequencies, times, power, .. } =
            signal::spectrogram(&x, with_given!(options, nperseg, noverlap, nfft))?;
        Ok(PowerOverTime { frequencies, times, power })
    }
}
