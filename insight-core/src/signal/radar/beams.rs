//! The minimum-variance distortionless beamformer.

use crate::error::bail;
use crate::signal::table::{brought, promoted};
use crate::{Array, Axes, Result, broadcast_shapes, concat, finfo, linalg, matmul};
use crate::{abs, conj, divide, greater, multiply, real, subtract};

/// About how many roundings an element of a covariance is out by.
const NOISE: f64 = 4.0;

/// The options of [`mvdr`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Mvdr {
    calc_cov: bool,
}

impl Default for Mvdr {
    fn default() -> Self {
        Self { calc_cov: true }
    }
}

impl Mvdr {
    /// Whether `x` is samples, as by default, and not their covariance.
    pub fn calc_cov(self, calc_cov: bool) -> Self {
        Self { calc_cov }
    }
}

/// The weights `w = R⁻¹a / (aᴴR⁻¹a)`, whose beam `wᴴx` has a gain of one for the steering vector
/// `a`, and otherwise the least power.
///
/// `x` is `(.., sensors, samples)`, and `R` its covariance about each sensor's mean. `sv` is one
/// steering vector, or `(.., sensors, beams)` with one in each column, and the weights are laid out
/// likewise. It is an error if `R` is not positive definite to the precision in hand.
pub fn mvdr(x: &Array, sv: &Array, options: Mvdr) -> Result<Array> {
    let &[ref frames @ .., sensors @ (1..), samples] = x.shape() else {
        bail!(Shape, "mvdr: `x` must be (sensors, samples), not of shape {:?}", x.shape());
    };
    if options.calc_cov && samples <= sensors {
        bail!(Shape, "mvdr: {sensors} sensors, one to a row, need more samples than {samples}");
    } else if !options.calc_cov && samples != sensors {
        bail!(Shape, "mvdr: a covariance is square, but `x` has the shape {:?}", x.shape());
    }
    let columns = if sv.ndim() == 1 { sv.expand_dims(1)? } else { sv.clone() };
    let batch = match columns.shape() {
        [looks @ .., rows, _] if *rows == sensors => broadcast_shapes([frames, looks]).ok(),
        _ => None,
    };
    let Some(batch) = batch else {
        bail!(Shape, "mvdr: `sv` of shape {:?} does not fit `x` of {:?}", sv.shape(), x.shape());
    };
    let dtype = promoted([x, sv]);
    let (x, steering) = (x.astype(dtype)?, brought(&columns, dtype, x.device())?);
    let covariance = if options.calc_cov { scatter(&x)? } else { x };
    let batched = |a: &Array| a.broadcast_to([&batch[..], &[sensors, a.extent(-1)?]].concat());
    let unscaled = solve(&batched(&covariance)?, &batched(&steering)?)?;
    let gain = multiply(conj(&steering)?, &unscaled)?.sum(Axes::from(-2).keepdims())?;
    let weights = divide(unscaled, gain)?;
    if sv.ndim() == 1 { weights.squeeze(-1) } else { Ok(weights) }
}

/// A multiple of the covariance of some rows. The weights do not depend on which.
fn scatter(x: &Array) -> Result<Array> {
    let centred = subtract(x, x.mean(Axes::from(-1).keepdims())?)?;
    matmul(&centred, &conj(centred.swapaxes(-1, -2)?)?)
}

/// `a⁻¹b` for small positive definite matrices, on which elimination is stable with no pivoting.
///
/// It is array code, so unlike [`linalg::solve`] it stays on every device. Each step takes the same
/// few kernels, on a smaller corner.
fn solve(a: &Array, b: &Array) -> Result<Array> {
    let n = a.extent(-1)?;
    let mut corner = concat([a, b], -1)?.eval()?;
    let (mut pivots, mut rows) = (Vec::new(), Vec::new());
    for _ in 0..n {
        let (top, below) = (corner.slice_axis(-2, ..1)?, corner.slice_axis(-2, 1..)?);
        let pivot = top.slice_axis(-1, ..1)?.eval()?;
        let row = divide(top.slice_axis(-1, 1..)?, &pivot)?.eval()?;
        let removed = multiply(below.slice_axis(-1, ..1)?, &row)?;
        corner = subtract(below.slice_axis(-1, 1..)?, removed)?.eval()?;
        pivots.push(pivot.squeeze(-1)?);
        rows.push(row);
    }
    // A pivot that is lost in the rounding of the element that it came from stands for zero.
    let noise = multiply(real(linalg::diagonal(a, 0)?)?, NOISE * finfo(a.dtype())?.eps)?;
    if !greater(real(concat(pivots, -1)?)?, abs(noise)?)?.all(..)?.item::<bool>()? {
        bail!(
            LinAlg,
            "mvdr: the covariance is not positive definite in {}; add a little to its diagonal",
            a.dtype()
        );
    }
    let mut solution = b.slice_axis(-2, ..0)?;
    for (known, row) in rows.iter().rev().enumerate() {
        let factors = row.slice_axis(-1, ..known)?.swapaxes(-1, -2)?;
        let taken = multiply(factors, &solution)?.sum(Axes::from(-2).keepdims())?;
        solution =
            concat([subtract(row.slice_axis(-1, known..)?, taken)?, solution], -2)?.eval()?;
    }
    Ok(solution)
}
