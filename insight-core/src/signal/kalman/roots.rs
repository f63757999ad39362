//! Covariances kept as square roots: `P = W Wᵀ`, where a row of `W` says how one variable depends
//! on independent noises of unit variance.
//!
//! A root needs half the digits that its covariance does, and no rounding can give it a negative
//! variance. Arrays here are `(rows, columns, tracks)`, so that every kernel runs along the tracks.
//! One that all tracks share has a last axis of 1.

use crate::{Array, Axes, Result, arange, concat, finfo, linalg, s};
use crate::{abs, divide, equal, greater, less_equal, multiply, sqrt, subtract, where_};

/// Each track's matrix product.
pub(super) fn product(a: &Array, b: &Array) -> Result<Array> {
    multiply(a.expand_dims(2)?, b)?.sum(1)
}

pub(super) fn covariance(root: &Array) -> Result<Array> {
    product(root, &root.swapaxes(0, 1)?)
}

/// Matrices side by side, or one above another.
pub(super) fn joined(a: &Array, b: &Array, axis: isize) -> Result<Array> {
    let tracks = if a.shape()[2] == 1 { b.shape()[2] } else { a.shape()[2] };
    let spread = |m: &Array| m.broadcast_to([m.shape()[0], m.shape()[1], tracks]);
    concat([spread(a)?, spread(b)?], axis)
}

/// What follows from learning the first of some variables. It is a step of Gram-Schmidt on the rows.
pub(super) struct Given {
    /// The variance of the first.
    variance: Array,
    /// How far each of the others moves for a unit of the first, as a column.
    pub(super) gain: Array,
    /// The root of what is left of the others.
    pub(super) rest: Array,
}

impl Given {
    pub(super) fn first_of(root: &Array) -> Result<Self> {
        let first = root.slice(s![..1])?;
        let shared = multiply(root, &first)?.sum(Axes::from(1).keepdims())?.eval()?;
        let variance = shared.slice(s![..1])?;
        // What was certain already tells nothing new.
        let gain = where_(equal(&variance, 0)?, 0, divide(shared.slice(s![1..])?, &variance)?)?;
        let gain = gain.eval()?;
        let rest = subtract(root.slice(s![1..])?, multiply(&gain, first)?)?.eval()?;
        Ok(Self { variance, gain, rest })
    }
}

/// A square, triangular root of the covariance that a wider one has.
pub(super) fn narrowed(root: &Array) -> Result<Array> {
    let (mut rest, &[n, _, tracks]) = (root.eval()?, root.shape()) else {
        unreachable!("a root has three axes")
    };
    let mut square = root.device().scope(|| crate::zeros([n, n, tracks], root.dtype()))?;
    for at in 0..n {
        let given = Given::first_of(&rest)?;
        let deviation = sqrt(&given.variance)?;
        square.assign(s![at + 1.., at..at + 1], multiply(&given.gain, &deviation)?)?;
        square.assign(s![at..at + 1, at..at + 1], deviation)?;
        rest = given.rest;
    }
    Ok(square)
}

/// A root of some matrices, or `None` unless all are symmetric and positive semi-definite.
///
/// This is Cholesky's method. Process noise often has a low rank, so each step takes the variable
/// with the greatest share of its variance left, and none where all that is left is rounding.
pub(super) fn root_of(matrix: &Array) -> Result<Option<Array>> {
    let (n, eps) = (matrix.shape()[0], finfo(matrix.dtype())?.eps);
    let variances = |m: &Array| linalg::diagonal(&m.moveaxis(2, 0)?, 0)?.transpose();
    let (mut rest, mut columns) = (matrix.eval()?, Vec::new());
    let whole = abs(variances(&rest)?)?.eval()?;
    for _ in 0..n {
        let left = variances(&rest)?;
        let is_left = greater(&left, multiply(&whole, n as f64 * eps)?)?;
        let best = where_(&is_left, divide(&left, &whole)?, 0)?.argmax(0)?;
        let places = matrix.device().scope(|| arange(0, n, 1, best.dtype()))?.expand_dims(1)?;
        let is_pivot = crate::logical_and(equal(places, best)?, is_left)?;
        let weights = where_(is_pivot, divide(1, sqrt(left)?)?, 0)?.eval()?;
        let column = product(&rest, &weights.expand_dims(1)?)?.eval()?;
        rest = subtract(rest, multiply(&column, column.swapaxes(0, 1)?)?)?.eval()?;
        columns.push(column);
    }
    // The matrix may itself be the result of some rounding.
    let deviations = sqrt(whole)?;
    let leeway = multiply(multiply(deviations.expand_dims(1)?, &deviations)?, eps.sqrt())?;
    let is_spent = less_equal(abs(rest)?, leeway)?.all(..)?.item::<bool>()?;
    is_spent.then(|| concat(columns, 1)?.eval()).transpose()
}
