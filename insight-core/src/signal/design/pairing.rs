//! Shares zeros and poles out among second-order sections.

use super::polynomial::{least, without_conjugates};
use crate::Result;
use crate::error::bail;
use crate::signal::host::Number;

/// `[b0, b1, b2, a0, a1, a2]`.
pub(in crate::signal) type Section = [f64; 6];

/// How zeros and poles are made into sections. Each pole goes with the nearest zeros that are
/// left, and the poles that ring longest go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pairing {
    /// Adds zeros and poles at the origin until each section has two of each.
    Nearest,
    /// As `Nearest`, but a filter of odd order keeps a section of the first order.
    KeepOdd,
    /// Adds nothing, so a short polynomial has zeros for its first coefficients.
    Minimal,
}

/// Real roots, and one of each conjugate pair, that are in no section yet.
struct Pool(Vec<Number>);

fn is_real(root: &Number) -> bool {
    root.im == 0.0
}

impl Pool {
    /// These roots, with enough at the origin to make `len`.
    fn new(function: &str, name: &str, roots: &[Number], len: usize) -> Result<Self> {
        let mut roots = roots.to_vec();
        roots.resize(len, Number::ZERO);
        match without_conjugates(&roots) {
            Some(roots) => Ok(Self(roots)),
            None => bail!(Value, "{function}: sections are real, but a {name} has no conjugate"),
        }
    }

    fn reals(&self) -> usize {
        self.0.iter().filter(|root| is_real(root)).count()
    }

    /// The roots, with their conjugates.
    fn count(&self) -> usize {
        2 * self.0.len() - self.reals()
    }

    /// Removes the root of least cost among those that suit.
    fn take(
        &mut self,
        suits: impl Fn(&Number) -> bool,
        cost: impl Fn(&Number) -> f64,
    ) -> Option<Number> {
        least(&self.0, |root| suits(root).then(|| cost(root))).map(|at| self.0.remove(at))
    }

    /// A root that was taken, and its conjugate, or else the real one of least cost.
    fn with_partner(&mut self, root: Number, cost: impl Fn(&Number) -> f64) -> Vec<Number> {
        let partner = if is_real(&root) { self.take(is_real, cost) } else { Some(root.conj()) };
        std::iter::once(root).chain(partner).collect()
    }
}

/// The sections of a filter whose gain is 1.
pub(super) fn sections(
    function: &str,
    zeros: &[Number],
    poles: &[Number],
    pairing: Pairing,
    analog: bool,
) -> Result<Vec<Section>> {
    let (z, p) = (zeros.len(), poles.len());
    let (z, p) = match pairing {
        _ if z + p == 0 && analog => return Ok(vec![[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]]),
        _ if z + p == 0 => return Ok(vec![[1.0, 0.0, 0.0, 1.0, 0.0, 0.0]]),
        Pairing::Nearest => (z.max(p).next_multiple_of(2), z.max(p).next_multiple_of(2)),
        Pairing::KeepOdd => (z.max(p), z.max(p)),
        Pairing::Minimal if z <= p => (z, p),
        Pairing::Minimal => {
            bail!(Value, "{function}: minimal pairing cannot put {z} zeros over {p} poles")
        }
    };
    let mut zeros = Pool::new(function, "zero", zeros, z)?;
    let mut poles = Pool::new(function, "pole", poles, p)?;

    let margin = |pole: &Number| if analog { pole.re.abs() } else { (1.0 - pole.norm()).abs() };
    let mut sections = Vec::new();
    while let Some(pole) = poles.take(|_| true, margin) {
        let mut below = poles.with_partner(pole, margin);
        let distance = |zero: &Number| (zero - pole).norm();
        let mut above = if below.len() == 1 {
            Vec::from_iter(zeros.take(is_real, distance))
        } else {
            // A lone real zero waits for a lone real pole, if the rest would not fit otherwise.
            let must_wait = zeros.reals() == 1 && zeros.count() > poles.count() + 1;
            let zero = zeros.take(|zero| !(must_wait && is_real(zero)), distance);
            zero.map_or_else(Vec::new, |zero| zeros.with_partner(zero, distance))
        };
        if pairing != Pairing::Minimal {
            above.resize(2, Number::ZERO);
            below.resize(2, Number::ZERO);
        }
        let ([b0, b1, b2], [a0, a1, a2]) = (polynomial(&above), polynomial(&below));
        sections.push([b0, b1, b2, a0, a1, a2]);
    }
    debug_assert_eq!(zeros.count(), 0, "the zeros that are left never outnumber the poles");
    sections.reverse();
    Ok(sections)
}

fn polynomial(roots: &[Number]) -> [f64; 3] {
    // Subtracting from zero, unlike negating, gives no −0.
    match *roots {
        [] => [0.0, 0.0, 1.0],
        [root] => [0.0, 1.0, 0.0 - root.re],
        [first, second, ..] => [1.0, 0.0 - (first + second).re, 0.0 + (first * second).re],
    }
}
