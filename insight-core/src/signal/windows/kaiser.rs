//! The windows that are made of the Bessel function I₀.

use std::f64::consts::TAU;

use crate::Result;
use crate::error::bail;
use crate::signal::host::{finite, listed};

/// From here up, the terms of the asymptotic series fall below a double's precision.
const ASYMPTOTIC: f64 = 20.0;

/// Kaiser's window, as a function of the distance from its middle, where the ends are at 1.
pub(super) fn curve(beta: f64) -> impl Fn(f64) -> f64 {
    let (beta, peak) = (beta.abs(), scaled_i0(beta.abs()));
    move |radius| {
        let x = beta * ((1.0 - radius) * (1.0 + radius)).sqrt();
        scaled_i0(x) / peak * (x - beta).exp()
    }
}

/// The root of the running sum of Kaiser's window, and then its mirror image.
pub(super) fn derived(n: usize, period: usize, beta: f64) -> Result<Vec<f64>> {
    let curve = curve(finite("kaiser_bessel_derived", "beta", beta)?);
    if n > 0 && period == n {
        bail!(Value, "kaiser_bessel_derived: the window has only a symmetric form");
    } else if n % 2 == 1 {
        bail!(Value, "kaiser_bessel_derived: the length is {n}, not an even number");
    }
    let (half, mut total) = (n / 2, 0.0);
    let sums = listed(half + 1, |at| {
        total += curve(2.0 * at as f64 / half as f64 - 1.0);
        total
    })?;
    listed(n, |at| (sums[at.min(n - 1 - at)] / total).sqrt())
}

/// I₀(x) / eˣ for x ≥ 0, which does not overflow.
fn scaled_i0(x: f64) -> f64 {
    if x < ASYMPTOTIC {
        series(|k| (x / (2.0 * k)).powi(2)) * (-x).exp()
    } else {
        series(|k| (2.0 * k - 1.0).powi(2) / (8.0 * k * x)) / (TAU.sqrt() * x.sqrt())
    }
}

/// The sum of positive terms from 1 on, given the ratio of each to the one before.
fn series(ratio: impl Fn(f64) -> f64) -> f64 {
    let (mut sum, mut term, mut k) = (1.0, 1.0, 1.0);
    while term > sum * f64::EPSILON / 4.0 {
        term *= ratio(k);
        (sum, k) = (sum + term, k + 1.0);
    }
    sum
}
