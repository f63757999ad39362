//! Wavelets of unit energy, sampled about the middle of their points.

use std::f64::consts::PI;

use crate::signal::host::{self, Number, finite, listed, positive};
use crate::signal::table::table;
use crate::{Array, DType, Device, Result};

/// Morlet's complex wavelet: a tone of `w / s` radians a sample, under a bell whose standard
/// deviation is `s` samples. The usual `w` is 5.
pub fn morlet2(points: usize, s: f64, w: f64) -> Result<Array> {
    let (s, w) = (positive("morlet2", "s", s)?, finite("morlet2", "w", w)?);
    let values = listed(points, |at| morlet2_at(offset(at, points), s, w))?;
    let device = Device::current()?;
    host::array(&values, device.default_dtype(DType::Complex128), device)
}

/// Ricker's wavelet, the Mexican hat, which crosses zero `a` samples from its middle.
pub fn ricker(points: usize, a: f64) -> Result<Array> {
    let (a, device) = (positive("ricker", "a", a)?, Device::current()?);
    table(points, |at| ricker_at(offset(at, points), a), device.default_dtype(DType::F64), device)
}

/// [`morlet2`] at some samples from its middle.
pub(in crate::signal) fn morlet2_at(offset: f64, s: f64, w: f64) -> Number {
    Number::from_polar(bell(offset, s), w * offset / s)
}

/// [`ricker`] at some samples from its middle.
pub(in crate::signal) fn ricker_at(offset: f64, a: f64) -> f64 {
    2.0 / 3f64.sqrt() * (1.0 - (offset / a).powi(2)) * bell(offset, a)
}

fn offset(at: usize, points: usize) -> f64 {
    at as f64 - (points as f64 - 1.0) / 2.0
}

/// A Gaussian of unit energy.
fn bell(offset: f64, width: f64) -> f64 {
    (-(offset / width).powi(2) / 2.0).exp() / (PI.sqrt() * width).sqrt()
}
