//! The analog low-pass filter of each family, with its edge at 1 rad/s.

use std::f64::consts::{FRAC_PI_2, LN_10, SQRT_2};

use super::elliptic::Modulus;
use super::forms::Factored;
use super::polynomial::Row;
use crate::Result;
use crate::error::bail;
use crate::signal::host::{Number, positive};

/// What a Bessel filter's critical frequency marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BesselNorm {
    /// The middle of its phase response. Far from there, its gain is a Butterworth filter's.
    #[default]
    Phase,
    /// The reciprocal of its group delay in the pass band.
    Delay,
    /// Where its gain is 3 dB down.
    Mag,
}

/// The filter with these roots and this gain at 0 rad/s.
fn with_level(zeros: Row, poles: impl IntoIterator<Item = Number>, level: f64) -> Factored {
    let poles = Row::complex(poles);
    let gain = level * size_ratio(&poles.values, &zeros.values, 0.0);
    Factored { zeros, poles, gain: gain.into() }
}

/// The product of the distances from a point to some roots, over that to some others.
pub(super) fn size_ratio(above: &[Number], below: &[Number], from: f64) -> f64 {
    // Taking them in turn keeps the product in range.
    let distance = |roots: &[Number], at| roots.get(at).map_or(1.0, |z: &Number| (z - from).norm());
    (0..above.len().max(below.len())).map(|at| distance(above, at) / distance(below, at)).product()
}

/// The angles of Butterworth's poles from the negative real axis.
fn angles(order: usize) -> impl Iterator<Item = f64> {
    let n = order as f64;
    (0..order).map(move |at| FRAC_PI_2 * (2.0 * at as f64 + 1.0 - n) / n)
}

/// The ε for which 1 + ε² is a ratio of powers in decibels.
fn ripple(function: &str, name: &str, decibels: f64) -> Result<f64> {
    let epsilon = (positive(function, name, decibels)? * LN_10 / 10.0).exp_m1().sqrt();
    if !epsilon.is_normal() {
        bail!(Value, "{function}: {name} is {decibels} dB, which is beyond the range of a double");
    }
    Ok(epsilon)
}

/// The gain at 0 rad/s of a pass band with ripples: an even order starts in a trough.
fn rippled_level(order: usize, epsilon: f64) -> f64 {
    if order % 2 == 1 { 1.0 } else { epsilon.hypot(1.0).recip() }
}

fn chebyshev_poles(order: usize, epsilon: f64) -> impl Iterator<Item = Number> {
    let spread = epsilon.recip().asinh() / order as f64;
    angles(order).map(move |angle| -Number::new(spread, angle).sinh())
}

pub(super) fn butterworth(order: usize) -> Factored {
    let poles = Row::complex(angles(order).map(|angle| -Number::cis(angle)));
    Factored { zeros: Row::default(), poles, gain: Number::ONE }
}

pub(super) fn chebyshev1(order: usize, rp: f64) -> Result<Factored> {
    let epsilon = ripple("cheby1", "rp", rp)?;
    Ok(with_level(Row::default(), chebyshev_poles(order, epsilon), rippled_level(order, epsilon)))
}

pub(super) fn chebyshev2(order: usize, rs: f64) -> Result<Factored> {
    let poles = chebyshev_poles(order, ripple("cheby2", "rs", rs)?.recip());
    let zeros = angles(order).filter(|&angle| angle != 0.0).map(|angle| Number::I / angle.sin());
    Ok(with_level(Row::complex(zeros), poles.map(|pole| pole.inv()), 1.0))
}

pub(super) fn elliptic(order: usize, rp: f64, rs: f64) -> Result<Factored> {
    let (pass, stop) = (ripple("ellip", "rp", rp)?, ripple("ellip", "rs", rs)?);
    if stop <= pass {
        bail!(Value, "ellip: rs ({rs} dB) must be greater than rp ({rp} dB)");
    }
    let (n, discrimination) = (order as f64, Modulus::new(pass / stop));
    // The degree equation, which gives the narrowest transition that this order can have.
    let selectivity = Modulus::of_period_ratio(discrimination.period_ratio() / n);
    let depth = discrimination.imaginary_arcsn(pass.recip()) / n;

    let places = || (1 - order % 2..order).step_by(2).map(|at| at as f64 / n);
    let zero = |u: f64| Number::I / (selectivity.k * selectivity.sn(u.into()).re);
    let pole = |u| (Number::I * selectivity.sn(Number::new(u, depth))).conj();
    let pairs = || places().filter(|&u| u > 0.0);
    let zeros = Row::complex(pairs().map(zero).chain(pairs().map(|u| zero(u).conj())));
    let poles = places().map(pole).chain(pairs().map(|u| pole(u).conj()));
    Ok(with_level(zeros, poles, rippled_level(order, pass)))
}

pub(super) fn bessel(order: usize, norm: BesselNorm) -> Result<Factored> {
    if order == 0 {
        return Ok(butterworth(0));
    }
    let poles = super::bessel::roots(order)?;
    let unit = match norm {
        BesselNorm::Delay => 1.0,
        BesselNorm::Mag => half_power_frequency(&poles),
        BesselNorm::Phase => poles.iter().map(|p| p.norm().powf(1.0 / order as f64)).product(),
    };
    Ok(with_level(Row::default(), poles.iter().map(|pole| pole / unit), 1.0))
}

/// By bisection, since the gain only falls.
fn half_power_frequency(poles: &[Number]) -> f64 {
    let loss = |w: f64| poles.iter().map(|p| (Number::I * w / p - 1.0).norm()).product::<f64>();
    let (mut low, mut high) = (0.0, 2.0 * (poles.len() as f64).sqrt());
    for _ in 0..=f64::MANTISSA_DIGITS + 2 {
        let middle = f64::midpoint(low, high);
        *if loss(middle) < SQRT_2 { &mut low } else { &mut high } = middle;
    }
    high
}
