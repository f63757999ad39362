//! Signal processing, with the parameters of `scipy.signal`.

mod convolution;
mod design;
mod filters;
mod kalman;
mod peaks;
mod pitch;
mod radar;
mod smoothing;
mod spectra;
mod taper;
mod waveforms;
mod windows;

use crate::function::Module;

pub(super) const SIGNAL: Module = Module {
    name: "signal",
    groups: &[
        ("Windows", windows::FUNCTIONS),
        ("Waveforms", waveforms::FUNCTIONS),
        ("Filter design", design::FUNCTIONS),
        ("Filters and resampling", filters::FUNCTIONS),
        ("Convolution", convolution::FUNCTIONS),
        ("Smoothing and analytic signals", smoothing::FUNCTIONS),
        ("Spectra", spectra::FUNCTIONS),
        ("Mel and Bark scales", pitch::FUNCTIONS),
        ("Peaks", peaks::FUNCTIONS),
        ("Radar and radio", radar::FUNCTIONS),
        ("Tracking", kalman::FUNCTIONS),
    ],
};

/// The windows again, under the name that SciPy has for them.
pub(super) const WINDOWS: Module =
    Module { name: "signal.windows", groups: &[("Windows", windows::FUNCTIONS)] };
