//! The products and diagonals that NumPy has at its top level.

use ins::linalg::{self, Contraction};

use super::prelude::*;

/// A count of axes, or the axes of each array.
pub(super) type Contracted = Either<usize, (Many<Axis>, Many<Axis>)>;

pub(super) fn contraction(axes: Contracted) -> Contraction {
    match axes {
        Either::First(count) => count.into(),
        Either::Second((left, right)) => (&left.numbers()[..], &right.numbers()[..]).into(),
    }
}

/// The array with two of its axes moved to the end, for its rows and columns.
fn matrices(x: &Array, rows: Axis, columns: Axis) -> Result<Array> {
    let named = [rows.0, columns.0];
    named.iter().try_for_each(|&axis| x.extent(axis).map(drop))?;
    let rank = x.ndim() as isize;
    let batch = (0..rank).filter(|axis| !named.contains(axis) && !named.contains(&(axis - rank)));
    x.permute_dims(batch.chain(named).collect::<Vec<_>>())
}

functions! {
    /// The matrix product, `x1 @ x2`. The last two axes hold the matrices, and any others broadcast.
    fn matmul(x1: Array, x2: Array) -> Array {
        ins::matmul(&x1, &x2)
    }

    /// Each matrix with its rows as columns.
    fn matrix_transpose(x: Array) -> View {
        ins::matrix_transpose(&x).map(View)
    }

    /// The sum of products over some axes: a count, for the last of `x1` with as many of the first of
    /// `x2`; or the axes of each.
    fn tensordot(x1: Array, x2: Array, axes: Contracted = 2) -> Array {
        ins::tensordot(&x1, &x2, contraction(axes))
    }

    /// The sum of `conj(x1) * x2` along an axis. The other axes broadcast.
    fn vecdot(x1: Array, x2: Array, *, axis: Axis = -1) -> Array {
        ins::vecdot(&x1, &x2, axis.0)
    }

    /// The sum of products over the last axis of `a` and the last but one of `b`, or its only one.
    fn dot(a: Array, b: Array) -> Array {
        ins::dot(&a, &b)
    }

    /// The matrix of the products of each element of `a` with each of `b`.
    fn outer(a: Array, b: Array) -> Array {
        linalg::outer(&a.reshape([-1])?, &b.reshape([-1])?)
    }

    /// The Kronecker product: blocks that are each `b` times an element of `a`.
    fn kron(a: Array, b: Array) -> Array {
        ins::kron(&a, &b)
    }

    /// A diagonal across two axes, as a new last axis: above the main one if `offset` is positive.
    fn diagonal(a: Array, offset: isize = 0, axis1: Axis = 0, axis2: Axis = 1) -> View {
        linalg::diagonal(&matrices(&a, axis1, axis2)?, offset).map(View)
    }

    /// The sum of a diagonal across two axes.
    fn trace(
        a: Array, offset: isize = 0, axis1: Axis = 0, axis2: Axis = 1, dtype: Option<DType>,
    ) -> Array {
        linalg::trace(&matrices(&a, axis1, axis2)?, offset, dtype)
    }
}
