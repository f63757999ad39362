//! The roots of the reverse Bessel polynomials.
//!
//! The coefficients lose half a digit of the roots for each degree, so they are never formed. The
//! polynomial's differential equation says that its roots x balance, for each i, as
//! Σⱼ 1 / (xᵢ − xⱼ) = 1 + n / xᵢ, and that system is well conditioned.

use crate::error::bail;
use crate::signal::host::{self, Number};
use crate::{Result, linalg};

/// Newton's method takes five steps at most from the first guess.
const MOST_STEPS: usize = 20;
/// Each step squares the error, so one as small as this leaves none.
const SETTLED: f64 = 1e-10;

/// The roots of the polynomial of degree `n`, from the top down.
pub(super) fn roots(n: usize) -> Result<Vec<Number>> {
    // The curve that the roots approach as the degree grows, roughly.
    let size = n as f64 + 0.5;
    let guess = |at: usize| {
        let u = (n as f64 - 1.0 - 2.0 * at as f64) / size;
        Number::new(-0.6627 * (1.0 - u * u).powf(2.0 / 3.0), 0.87 * u + 0.13 * u.powi(3)) * size
    };
    let mut roots: Vec<_> = (0..n).map(guess).collect();
    for _ in 0..MOST_STEPS {
        let steps = newton_steps(&roots)?;
        roots.iter_mut().zip(&steps).for_each(|(root, step)| *root -= step);
        if steps.iter().all(|step| step.norm() < SETTLED * size) {
            let mirrored = roots.iter().zip(roots.iter().rev());
            return Ok(mirrored.map(|(root, image)| (root + image.conj()) / 2.0).collect());
        }
    }
    bail!(LinAlg, "bessel: the poles of order {n} do not converge")
}

fn newton_steps(roots: &[Number]) -> Result<Vec<Number>> {
    let n = roots.len();
    let (mut imbalance, mut slopes) = (Vec::new(), Vec::new());
    for (i, root) in roots.iter().enumerate() {
        let push = |j: usize| if i == j { Number::ZERO } else { (root - roots[j]).inv() };
        let mut row: Vec<_> = (0..n).map(|j| push(j).powu(2)).collect();
        row[i] = n as f64 / (root * root) - row.iter().sum::<Number>();
        slopes.extend(row);
        imbalance.push((0..n).map(push).sum::<Number>() - 1.0 - n as f64 / root);
    }
    let slopes = host::operand(&slopes)?.reshape([n, n])?;
    host::numbers(&linalg::solve(&slopes, &host::operand(&imbalance)?)?)
}
