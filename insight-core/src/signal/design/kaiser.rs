//! Kaiser's rules for the length and the window of an FIR filter.

use std::f64::consts::PI;

use crate::Result;
use crate::error::bail;
use crate::signal::host::{finite, positive};

/// The attenuation in decibels is `BASE + SLOPE · (taps − 1) · width`.
const BASE: f64 = 7.95;
const SLOPE: f64 = 2.285 * PI;

/// What [`kaiserord`] gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KaiserOrder {
    /// The length of the filter.
    pub numtaps: usize,
    /// The parameter of its Kaiser window.
    pub beta: f64,
}

/// The β of the Kaiser window that gives a filter an attenuation, in decibels.
pub fn kaiser_beta(attenuation: f64) -> f64 {
    match attenuation {
        ..=21.0 => 0.0,
        ..=50.0 => 0.5842 * (attenuation - 21.0).powf(0.4) + 0.07886 * (attenuation - 21.0),
        _ => 0.1102 * (attenuation - 8.7),
    }
}

/// The attenuation in decibels of a filter with a Kaiser window, whose transition takes up `width`
/// of the Nyquist frequency.
pub fn kaiser_atten(numtaps: usize, width: f64) -> f64 {
    BASE + SLOPE * (numtaps as f64 - 1.0) * width
}

/// The length and the Kaiser window of a filter whose ripple is `ripple` decibels down, and whose
/// transition takes up `width` of the Nyquist frequency.
pub fn kaiserord(ripple: f64, width: f64) -> Result<KaiserOrder> {
    let attenuation = finite("kaiserord", "ripple", ripple)?.abs();
    let numtaps = (attenuation - BASE) / SLOPE / positive("kaiserord", "width", width)? + 1.0;
    if attenuation < 8.0 {
        bail!(Value, "kaiserord: ripple is {ripple} dB, and the formula needs 8 or more");
    } else if numtaps >= usize::MAX as f64 {
        bail!(Value, "kaiserord: a width of {width:e} needs {numtaps:.1e} taps");
    }
    Ok(KaiserOrder { numtaps: numtaps.ceil() as usize, beta: kaiser_beta(attenuation) })
}
