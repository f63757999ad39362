//! The options of the spectral estimates.

use crate::signal::Window;

/// What is taken out of each segment before its transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detrend {
    /// Nothing.
    None,
    /// Its mean.
    #[default]
    Constant,
    /// Its least-squares line.
    Linear,
}

/// The unit of a spectral estimate, for a signal in volts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// V²/Hz, whose integral is the signal's power.
    #[default]
    Density,
    /// V², where a sine's peak is its power.
    Spectrum,
}

/// How to cut a signal into segments and transform them.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub fs: f64,
    pub window: Window,
    pub nperseg: Option<usize>,
    pub noverlap: Option<usize>,
    /// The default overlap is a segment divided by this.
    pub overlap_divisor: usize,
    pub nfft: Option<usize>,
    pub detrend: Detrend,
    pub onesided: bool,
    pub scaling: Scaling,
    pub axis: isize,
}

macro_rules! options {
    ($(#[$doc:meta])* $name:ident, $window:expr, $overlap_divisor:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $name(pub(super) Options);

        impl Default for $name {
            fn default() -> Self {
                Self::new(1.0)
            }
        }

        impl $name {
            /// SciPy's defaults, for a signal of `fs` samples a second.
            pub fn new(fs: impl Into<f64>) -> Self {
                Self(Options {
                    fs: fs.into(),
                    window: $window,
                    nperseg: None,
                    noverlap: None,
                    overlap_divisor: $overlap_divisor,
                    nfft: None,
                    detrend: Detrend::default(),
                    onesided: true,
                    scaling: Scaling::default(),
                    axis: -1,
                })
            }

            /// The taper of each segment: a [`Window`], or an array of weights.
            pub fn window(self, window: impl Into<Window>) -> Self {
                Self(Options { window: window.into(), ..self.0 })
            }

            /// The samples in a segment: by default 256, or as many as the window has weights.
            /// With a named window, a shorter signal is one segment, and a warning is logged.
            pub fn nperseg(self, nperseg: usize) -> Self {
                Self(Options { nperseg: Some(nperseg), ..self.0 })
            }

            /// The samples that a segment shares with the next.
            pub fn noverlap(self, noverlap: usize) -> Self {
                Self(Options { noverlap: Some(noverlap), ..self.0 })
            }

            /// The length to which each segment is padded with zeros. By default there are none.
            pub fn nfft(self, nfft: usize) -> Self {
                Self(Options { nfft: Some(nfft), ..self.0 })
            }

            /// What to take out of each segment. By default, its mean.
            pub fn detrend(self, detrend: Detrend) -> Self {
                Self(Options { detrend, ..self.0 })
            }

            /// Whether a real signal's negative frequencies are folded onto its positive ones, as
            /// by default. A complex signal always has both sides, in the order of an FFT.
            pub fn onesided(self, onesided: bool) -> Self {
                Self(Options { onesided, ..self.0 })
            }

            /// The unit of the result. By default, a density.
            pub fn scaling(self, scaling: Scaling) -> Self {
                Self(Options { scaling, ..self.0 })
            }

            /// The axis along which time runs. By default, the last.
            pub fn axis(self, axis: isize) -> Self {
                Self(Options { axis, ..self.0 })
            }
        }
    };
}

options! {
    /// The options of [`welch`](super::welch). By default, Hann windows overlap by half.
    Welch, Window::Hann, 2
}

options! {
    /// The options of [`spectrogram`](super::spectrogram). By default, `Tukey(0.25)` windows
    /// overlap by an eighth.
    Spectrogram, Window::Tukey(0.25), 8
}
