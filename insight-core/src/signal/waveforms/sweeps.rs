//! Tones whose frequency or whose level changes with time.

use std::f64::consts::{LN_10, PI, TAU};

use super::times;
use crate::error::bail;
use crate::signal::host::{finite, positive};
use crate::{Array, Result, add, complex, cos, exp, expm1, greater, log, log1p, multiply};
use crate::{sin, square, subtract, where_};

/// How the frequency of a [`chirp`] changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sweep {
    /// At a steady rate.
    #[default]
    Linear,
    /// Along a parabola.
    Quadratic,
    /// By a steady ratio.
    Logarithmic,
    /// So that its period changes at a steady rate.
    Hyperbolic,
}

/// The options of [`chirp`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Chirp {
    method: Sweep,
    phi: f64,
    vertex_zero: bool,
    complex: bool,
}

impl Default for Chirp {
    fn default() -> Self {
        Self { method: Sweep::Linear, phi: 0.0, vertex_zero: true, complex: false }
    }
}

impl Chirp {
    /// How the frequency changes. By default, at a steady rate.
    pub fn method(self, method: Sweep) -> Self {
        Self { method, ..self }
    }

    /// The phase at time 0, in degrees.
    pub fn phi(self, phi: f64) -> Self {
        Self { phi, ..self }
    }

    /// Whether a quadratic sweep has its vertex at time 0, as by default, or at `t1`.
    pub fn vertex_zero(self, vertex_zero: bool) -> Self {
        Self { vertex_zero, ..self }
    }

    /// Whether the result is the complex exponential of the phase, and not its cosine.
    pub fn complex(self, complex: bool) -> Self {
        Self { complex, ..self }
    }
}

/// A cosine whose frequency is `f0` at time 0 and `f1` at time `t1`, at the times `t`.
///
/// It is in double precision where the device has that, whatever the dtype of `t`.
pub fn chirp(t: &Array, f0: f64, t1: f64, f1: f64, options: Chirp) -> Result<Array> {
    for (name, value) in [("f0", f0), ("t1", t1), ("f1", f1), ("phi", options.phi)] {
        finite("chirp", name, value)?;
    }
    if t1 == 0.0 {
        bail!(Value, "chirp: t1 cannot be 0, since that is the time of f0");
    }
    let cycles = cycles(&times("chirp", t)?, f0, t1, f1, options)?;
    let phase = add(multiply(cycles, TAU)?, options.phi.to_radians())?;
    if options.complex { complex(cos(&phase)?, sin(&phase)?) } else { cos(phase) }
}

/// The integral of the frequency from time 0.
fn cycles(t: &Array, f0: f64, t1: f64, f1: f64, options: Chirp) -> Result<Array> {
    let slope = (f1 - f0) / t1;
    let from_f0 = |rate: Array| multiply(add(rate, f0)?, t);
    match options.method {
        Sweep::Linear => from_f0(multiply(t, slope / 2.0)?),
        Sweep::Quadratic => {
            let (first, bend) = if options.vertex_zero { (0.0, slope) } else { (slope, -slope) };
            from_f0(multiply(add(multiply(t, bend / (3.0 * t1))?, first)?, t)?)
        }
        Sweep::Logarithmic | Sweep::Hyperbolic if f0 == 0.0 || f1 == 0.0 => {
            bail!(Value, "chirp: this sweep cannot reach a frequency of 0: f0 is {f0}, and f1 {f1}")
        }
        Sweep::Logarithmic if (f0 < 0.0) != (f1 < 0.0) => {
            bail!(Value, "chirp: a logarithmic sweep keeps its sign, but f0 is {f0} and f1 {f1}")
        }
        _ if f0 == f1 => multiply(t, f0),
        Sweep::Logarithmic => {
            let growth = (f1 / f0).ln() / t1;
            multiply(expm1(multiply(t, growth)?)?, f0 / growth)
        }
        Sweep::Hyperbolic => {
            // The frequency is f0 / (1 + x), which changes sign where x passes −1.
            let (rate, x) = (-slope / f1, multiply(t, -slope / f1)?);
            multiply(where_(greater(&x, -1)?, log1p(&x)?, log(subtract(-1, &x)?)?)?, f0 / rate)
        }
    }
}

/// The options of [`gausspulse`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Gausspulse {
    fc: f64,
    bw: f64,
    bwr: f64,
}

impl Default for Gausspulse {
    fn default() -> Self {
        Self { fc: 1000.0, bw: 0.5, bwr: -6.0 }
    }
}

impl Gausspulse {
    /// The frequency of the tone. By default, 1000.
    pub fn fc(self, fc: f64) -> Self {
        Self { fc, ..self }
    }

    /// The bandwidth, as a fraction of that frequency. By default, a half.
    pub fn bw(self, bw: f64) -> Self {
        Self { bw, ..self }
    }

    /// The level at which the bandwidth is measured, in decibels. By default, −6.
    pub fn bwr(self, bwr: f64) -> Self {
        Self { bwr, ..self }
    }

    /// The time at which the envelope has fallen to `tpr` decibels.
    pub fn cutoff(self, tpr: f64) -> Result<f64> {
        Ok((nepers_down("tpr", tpr)? / self.decay()?).sqrt())
    }

    /// The a of the envelope exp(−a t²).
    fn decay(self) -> Result<f64> {
        if finite("gausspulse", "fc", self.fc)? < 0.0 {
            bail!(Value, "gausspulse: fc is {}, and cannot be negative", self.fc);
        }
        let width = PI * self.fc * positive("gausspulse", "bw", self.bw)?;
        Ok(width * width / (4.0 * nepers_down("bwr", self.bwr)?))
    }
}

fn nepers_down(name: &str, decibels: f64) -> Result<f64> {
    if finite("gausspulse", name, decibels)? >= 0.0 {
        bail!(Value, "gausspulse: {name} is {decibels} dB, not a level below 0");
    }
    Ok(-decibels * LN_10 / 20.0)
}

/// What [`gausspulse`] gives. Only the parts that are used are computed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pulse {
    /// The envelope times a cosine.
    pub in_phase: Array,
    /// The envelope times a sine.
    pub quadrature: Array,
    /// The bell, which is 1 at time 0.
    pub envelope: Array,
}

/// A tone under a Gaussian envelope, at the times `t`.
pub fn gausspulse(t: &Array, options: Gausspulse) -> Result<Pulse> {
    let t = times("gausspulse", t)?;
    let envelope = exp(multiply(square(&t)?, -options.decay()?)?)?;
    let phase = multiply(t, TAU * options.fc)?;
    let in_phase = multiply(&envelope, cos(&phase)?)?;
    Ok(Pulse { in_phase, quadrature: multiply(&envelope, sin(phase)?)?, envelope })
}
