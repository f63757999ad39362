//! Signal processing.

use insight_core::DType::{Complex64, F32};
use insight_core::signal::{self, Band, ConvolutionMode, Spectrogram, Welch};
use insight_core::{self as ins, Array, Result};

use super::workload::{Call, Inputs, UNIT, Workload, timed};

pub(super) const WORKLOADS: &[Workload] = &[
    Workload { name: "radar", title: "radar frame, 256×4096 complex64", prepare: radar },
    Workload { name: "welch", title: "welch, 28.8M f32", prepare: welch },
    Workload { name: "spectrogram", title: "spectrogram, 28.8M f32", prepare: spectrogram },
    Workload { name: "resample_poly", title: "resample_poly, 28.8M f32", prepare: resample_poly },
    Workload { name: "sosfilt", title: "sosfilt, order 8, 64×1M f32", prepare: sosfilt },
    Workload { name: "oaconvolve", title: "oaconvolve, 28.8M by 4,097 f32", prepare: oaconvolve },
    Workload { name: "channeliser", title: "channeliser, 8.4M complex64", prepare: channeliser },
    Workload { name: "medfilt2d", title: "medfilt2d 5×5, 1024² f32", prepare: medfilt2d },
];

/// Ten minutes at 48 kHz.
fn recording(inputs: &mut Inputs) -> Result<Array> {
    inputs.uniform("x", F32, &[28_800_000], UNIT)
}

fn radar(inputs: &mut Inputs) -> Result<Call> {
    let pulses = inputs.uniform("pulses", Complex64, &[256, 4096], UNIT)?;
    let template = inputs.uniform("template", Complex64, &[512], UNIT)?;
    timed(move || {
        let profiles = signal::pulse_compression(&pulses, &template, Default::default())?;
        let cells = signal::pulse_doppler(&profiles, Default::default())?;
        let power = ins::square(ins::real(&cells)?)? + ins::square(ins::imag(&cells)?)?;
        let found = signal::ca_cfar(&power, [4, 4], [12, 12], Default::default())?;
        Ok([found.threshold, found.detections])
    })
}

fn welch(inputs: &mut Inputs) -> Result<Call> {
    let x = recording(inputs)?;
    timed(move || Ok([signal::welch(&x, Welch::default().nperseg(1024).noverlap(512))?.power]))
}

fn spectrogram(inputs: &mut Inputs) -> Result<Call> {
    let (x, options) = (recording(inputs)?, Spectrogram::default().nperseg(1024).noverlap(512));
    timed(move || Ok([signal::spectrogram(&x, options.clone())?.power]))
}

fn resample_poly(inputs: &mut Inputs) -> Result<Call> {
    let x = recording(inputs)?;
    timed(move || Ok([signal::resample_poly(&x, 147, 160, Default::default())?]))
}

fn sosfilt(inputs: &mut Inputs) -> Result<Call> {
    let sos = signal::butter(8, Band::Lowpass(0.2), Default::default())?.sos()?;
    let sos = inputs.given::<f32>("sos", &sos.astype(F32)?.to_vec()?, sos.shape())?;
    let x = inputs.uniform("x", F32, &[64, 1 << 20], UNIT)?;
    timed(move || Ok([signal::sosfilt(&sos, &x, Default::default())?.y]))
}

fn oaconvolve(inputs: &mut Inputs) -> Result<Call> {
    let (x, taps) = (recording(inputs)?, inputs.uniform("taps", F32, &[4097], UNIT)?);
    timed(move || Ok([signal::oaconvolve(&x, &taps, ConvolutionMode::Full)?]))
}

fn channeliser(inputs: &mut Inputs) -> Result<Call> {
    let x = inputs.uniform("x", Complex64, &[1 << 23], UNIT)?;
    let taps = inputs.uniform("taps", F32, &[64 * 16], UNIT)?;
    timed(move || Ok([signal::channelize_poly(&x, &taps, 64)?]))
}

fn medfilt2d(inputs: &mut Inputs) -> Result<Call> {
    let x = inputs.uniform("x", F32, &[1024, 1024], UNIT)?;
    timed(move || Ok([signal::medfilt2d(&x, [5, 5])?]))
}
