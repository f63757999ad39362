//! How a signal is spread over frequency, and over time.

mod options;
mod segments;
mod spectral;

pub use options::{Detrend, Scaling, Spectrogram, Welch};
pub use spectral::{PowerOverTime, PowerSpectrum, spectrogram, welch};
