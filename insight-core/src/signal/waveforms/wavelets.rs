//! Wavelets of unit energy, sampled about the middle of their points.

use std::f64::consts::PI;

use crate::signal::host::{self, Number, finite, listed, positive};
use crate::signal::table::table;
use crate::{Array, DType, Device, Result};

/// Morlet's complex wavelet: a tone of `w / s` radians a sample, under a bell whose standard
/// deviation is `s` samples. The usual `w` is 5.
pub fn morlet2(points: usize, s: f64, w: f64) -> Result<Array> {
    let device = Device::current()?;
    host::array(&morlet2_values(points, s, w)?, device.default_dtype(DType::Complex128), device)
}

/// Ricker's wavelet, the Mexican hat, which crosses zero `a` samples from its middle.
pub fn ricker(points: usize, a: f64) -> Result<Array> {
    let (device, values) = (Device::current()?, ricker_values(points, a)?);
    table(points, |at| values[at], device.default_dtype(DType::F64), device)
}

/// What [`morlet2`] gives, on the host.
pub(in crate::signal) fn morlet2_values(points: usize, s: f64, w: f64) -> Result<Vec<Number>> {
    let (s, w) = (positive("morlet2", "s", s)?, finite("morlet2", "w", w)?);
    under_bell(points, s, |x, bell| Number::from_polar(bell, w * x))
}

/// What [`ricker`] gives, on the host.
pub(in crate::signal) fn ricker_values(points: usize, a: f64) -> Result<Vec<f64>> {
    let (a, scale) = (positive("ricker", "a", a)?, 2.0 / 3f64.sqrt());
    under_bell(points, a, |x, bell| scale * (1.0 - x * x) * bell)
}

/// Calls `value` with each point's place in widths, and the height there of a bell of unit energy.
fn under_bell<T>(points: usize, width: f64, value: impl Fn(f64, f64) -> T) -> Result<Vec<T>> {
    let (middle, peak) = ((points as f64 - 1.0) / 2.0, (PI.sqrt() * width).sqrt().recip());
    listed(points, |at| {
        let x = (at as f64 - middle) / width;
        value(x, peak * (-x * x / 2.0).exp())
    })
}
