//! Scales of pitch: frequency as the ear spaces it.

use std::f64::consts::LN_10;

use crate::error::bail;
use crate::signal::table::working_dtype;
use crate::{Array, DType, Result, add, divide, multiply, result_type, subtract, where_};
use crate::{asinh, exp, expm1, less, log, log1p, maximum, minimum, sinh};

/// A definition of the mel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MelScale {
    /// Slaney's: `3 f / 200` up to 1 kHz, which is 15, and then 27 more for each factor of 6.4.
    #[default]
    Slaney,
    /// That of HTK: `2595 log10(1 + f / 700)`.
    Htk,
}

/// A definition of the Bark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BarkScale {
    /// Traunmüller's: `26.81 f / (1960 + f) − 0.53`, with the distance below 2 shrunk by 15%, and
    /// that above 20.1 stretched by 22%.
    #[default]
    Traunmuller,
    /// Schroeder's: `7 asinh(f / 650)`.
    Schroeder,
    /// Wang's: `6 asinh(f / 600)`.
    Wang,
}

/// Frequencies in mels.
pub fn hz_to_mel(frequencies: &Array, scale: MelScale) -> Result<Array> {
    scale.of_hz(floats("hz_to_mel", frequencies)?)
}

/// The inverse of [`hz_to_mel`].
pub fn mel_to_hz(mels: &Array, scale: MelScale) -> Result<Array> {
    scale.to_hz(floats("mel_to_hz", mels)?)
}

/// Frequencies in Barks.
pub fn hz_to_bark(frequencies: &Array, scale: BarkScale) -> Result<Array> {
    scale.of_hz(floats("hz_to_bark", frequencies)?)
}

/// The inverse of [`hz_to_bark`].
pub fn bark_to_hz(barks: &Array, scale: BarkScale) -> Result<Array> {
    scale.to_hz(floats("bark_to_hz", barks)?)
}

fn floats(name: &str, x: &Array) -> Result<Array> {
    match x.dtype() {
        dtype if dtype.is_complex() => bail!(DType, "{name} does not take {dtype}"),
        dtype if dtype.is_float() => Ok(x.clone()),
        _ => x.astype(result_type(working_dtype(x), x.device().default_dtype(DType::F64))),
    }
}

pub(super) trait Scale: Copy {
    fn of_hz(self, hz: Array) -> Result<Array>;
    fn to_hz(self, pitch: Array) -> Result<Array>;
}

/// Where Slaney's scale turns from linear to logarithmic.
const KNEE_HZ: f64 = 1000.0;
const KNEE_MEL: f64 = 15.0;

/// Above the knee, the mels for each factor of e.
fn slaney_slope() -> f64 {
    27.0 / 6.4f64.ln()
}

impl Scale for MelScale {
    fn of_hz(self, hz: Array) -> Result<Array> {
        match self {
            Self::Slaney => {
                let ratio = divide(hz, KNEE_HZ)?;
                let above = add(multiply(log(&ratio)?, slaney_slope())?, KNEE_MEL)?;
                where_(less(&ratio, 1)?, multiply(&ratio, KNEE_MEL)?, above)
            }
            Self::Htk => multiply(log1p(divide(hz, 700)?)?, 2595.0 / LN_10),
        }
    }

    fn to_hz(self, mel: Array) -> Result<Array> {
        match self {
            Self::Slaney => {
                let above = exp(divide(subtract(&mel, KNEE_MEL)?, slaney_slope())?)?;
                multiply(where_(less(&mel, KNEE_MEL)?, divide(&mel, KNEE_MEL)?, above)?, KNEE_HZ)
            }
            Self::Htk => multiply(expm1(multiply(mel, LN_10 / 2595.0)?)?, 700),
        }
    }
}

impl Scale for BarkScale {
    fn of_hz(self, hz: Array) -> Result<Array> {
        match self {
            Self::Traunmuller => {
                let plain = subtract(divide(multiply(&hz, 26.81)?, add(&hz, 1960)?)?, 0.53)?;
                with_ends_stretched(plain, LOW_STRETCH, HIGH_STRETCH)
            }
            Self::Schroeder => multiply(asinh(divide(hz, 650)?)?, 7),
            Self::Wang => multiply(asinh(divide(hz, 600)?)?, 6),
        }
    }

    fn to_hz(self, bark: Array) -> Result<Array> {
        match self {
            Self::Traunmuller => {
                let plain = with_ends_stretched(bark, LOW_STRETCH.recip(), HIGH_STRETCH.recip())?;
                divide(multiply(add(&plain, 0.53)?, 1960)?, subtract(26.28, &plain)?)
            }
            Self::Schroeder => multiply(sinh(divide(bark, 7)?)?, 650),
            Self::Wang => multiply(sinh(divide(bark, 6)?)?, 600),
        }
    }
}

/// Traunmüller's corrections.
const LOW_STRETCH: f64 = 0.85;
const HIGH_STRETCH: f64 = 1.22;

fn with_ends_stretched(bark: Array, low: f64, high: f64) -> Result<Array> {
    let below = multiply(minimum(subtract(&bark, 2)?, 0)?, low - 1.0)?;
    let above = multiply(maximum(subtract(&bark, 20.1)?, 0)?, high - 1.0)?;
    add(bark, add(below, above)?)
}
