//! The windows that are defined by the level of their side lobes.

use std::f64::consts::PI;

use crate::error::bail;
use crate::signal::host::{self, Number, finite, listed, positive};
use crate::{Result, fft};

/// Below this many decibels, the ends of Chebyshev's window turn up into spikes.
const LEAST_FOR_SPECTRA: f64 = 45.0;
/// Taylor's terms take time by the square of their count. A few tens are many.
const MOST_TAYLOR_TERMS: usize = 1000;

/// The inverse hyperbolic cosine of the ratio of the main lobe to the side lobes.
fn lobe_angle(function: &str, name: &str, decibels: f64) -> Result<f64> {
    let angle = 10f64.powf(finite(function, name, decibels)?.abs() / 20.0).acosh();
    if !angle.is_finite() {
        bail!(Value, "{function}: {name} is {decibels} dB, which is beyond the range of a double");
    }
    Ok(angle)
}

/// The inverse transform of a Chebyshev polynomial, whose degree is the period.
pub(super) fn chebyshev(n: usize, period: usize, attenuation: f64) -> Result<Vec<f64>> {
    let angle = lobe_angle("chebwin", "the attenuation", attenuation)?;
    if attenuation.abs() < LEAST_FOR_SPECTRA {
        log::warn!(
            "chebwin: an attenuation of {attenuation} dB is below the {LEAST_FOR_SPECTRA} that \
             spectral analysis needs"
        );
    }
    if n <= 1 {
        return Ok(vec![1.0; n]);
    }
    let (len, degree) = (period.saturating_add(1), period as f64);
    let (stretch, peak) = ((angle / degree / 2.0).sinh().powi(2), angle.cosh());
    // T(cosh(angle / degree) · cos θ). The argument crowds about 1, so work with its excess.
    let polynomial = |theta: f64| {
        let half_excess = stretch * theta.cos() - (theta / 2.0).sin().powi(2);
        if half_excess > 0.0 {
            (2.0 * degree * half_excess.sqrt().asinh()).cosh()
        } else {
            (2.0 * degree * (-half_excess).sqrt().asin()).cos()
        }
    };
    let bin = |k: usize| {
        let (near, sign) = (k.min(len - k), if 2 * k > len { -1.0 } else { 1.0 });
        let theta = PI * near as f64 / len as f64;
        // The phase moves the middle of the window to half the period.
        let size = polynomial(theta) / peak * if near.is_multiple_of(2) { 1.0 } else { -1.0 };
        Number::from_polar(size, sign * theta)
    };
    let spectrum = host::operand(&listed(len, bin)?)?;
    let weights = host::numbers(&fft::ifft(&spectrum, fft::Options::default())?)?;
    let weight = |at: usize| weights[at.min(period - at)].re;
    let most = (0..len).map(weight).fold(f64::MIN, f64::max);
    listed(n, |at| weight(at) / most)
}

/// The terms of Taylor's window as a series of cosines, from the constant up.
pub(super) fn taylor_terms(nbar: usize, sll: f64) -> Result<Vec<f64>> {
    if !(1..=MOST_TAYLOR_TERMS).contains(&nbar) {
        bail!(Value, "taylor: nbar is {nbar}, not from 1 to {MOST_TAYLOR_TERMS}");
    }
    let a = lobe_angle("taylor", "sll", positive("taylor", "sll", sll)?)? / PI;
    // The first nulls of a sinc move to Chebyshev's, stretched so that the next one stays.
    let ideal = |i: usize| a.hypot(i as f64 - 0.5);
    let null = |i: usize| ideal(i) * nbar as f64 / ideal(nbar);
    let term = |m: usize| {
        let factor = |null: f64| 1.0 - (m as f64 / null).powi(2);
        let moved = |i: usize| factor(null(i)) / if i == m { 1.0 } else { factor(i as f64) };
        (1..nbar).map(moved).product::<f64>() * if m % 2 == 1 { 1.0 } else { -1.0 }
    };
    Ok(std::iter::once(1.0).chain((1..nbar).map(term)).collect())
}
