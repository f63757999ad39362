//! What a signal is taken to be beyond its ends.

use crate::shape::infer;
use crate::signal::table::table;
use crate::stencil::{Boundary, pad};
use crate::{Array, Result, Scalar, add, greater, multiply, subtract, where_};

/// How a signal goes on past its ends. Each is shown for `1 2 4`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Extension {
    /// `c c | 1 2 4 | c c`
    Constant(Scalar),
    /// `1 1 | 1 2 4 | 4 4`
    Edge,
    /// `2 4 | 1 2 4 | 1 2`
    Wrap,
    /// `2 1 | 1 2 4 | 4 2`
    Symmetric,
    /// `4 2 | 1 2 4 | 2 1`
    Reflect,
    /// `-2 -1 | 1 2 4 | -4 -2`
    Antisymmetric,
    /// `-2 0 | 1 2 4 | 6 7`: turned about each end.
    Antireflect,
    /// `-1 0 | 1 2 4 | 6 8`: with the slope at each end.
    Smooth,
    /// `-2 -0.5 | 1 2 4 | 5.5 7`: along the line through both ends.
    Line,
}

impl Default for Extension {
    /// Zeros.
    fn default() -> Self {
        Self::Constant(0.into())
    }
}

impl Extension {
    pub(super) fn is_zero(self) -> bool {
        matches!(self, Self::Constant(value) if value.to_complex() == 0.0.into())
    }

    /// The `width` samples after the end of a float or complex signal.
    pub(super) fn after(self, x: &Array, axis: usize, width: usize) -> Result<Array> {
        self.before(&x.flip(axis)?, axis, width)?.flip(axis)
    }

    /// The `width` samples before its start.
    pub(super) fn before(self, x: &Array, axis: usize, width: usize) -> Result<Array> {
        let n = x.extent(axis as isize)?;
        // Only the samples that are copied take part, so the cost does not grow with the signal.
        let copied = |boundary| {
            let near = n.min(width + 1);
            let near = x.part(axis, if boundary == Boundary::Wrap { n - near } else { 0 }, near)?;
            let mut widths = vec![(0, 0); x.ndim()];
            widths[axis].0 = width;
            pad(&near, widths, boundary)?.part(axis, 0, width)
        };
        // A number for each new sample, by its distance from the start.
        let by_distance = |value: &dyn Fn(usize) -> f64| {
            let values = table(width, |at| value(width - at), x.dtype().real(), x.device())?;
            values.with_trailing_axes(x.ndim() - 1 - axis)
        };
        let sample = |at: usize| x.part(axis, at, 1);
        match self {
            Self::Constant(value) => {
                let shape = infer::resized(x.dims(), axis, width);
                Array::filled(x.device(), &shape, value, x.dtype())
            }
            // One sample has no slope and no reflection, and `pad` refuses an empty signal.
            _ if n == 0 || width == 0 => copied(Boundary::Edge),
            Self::Antireflect | Self::Smooth | Self::Line if n == 1 => copied(Boundary::Edge),
            Self::Edge => copied(Boundary::Edge),
            Self::Wrap => copied(Boundary::Wrap),
            Self::Symmetric => copied(Boundary::Symmetric),
            Self::Reflect => copied(Boundary::Reflect),
            Self::Antisymmetric => {
                let sign = by_distance(&|far| if (far - 1) / n % 2 == 0 { -1.0 } else { 1.0 })?;
                multiply(copied(Boundary::Symmetric)?, sign)
            }
            Self::Antireflect => {
                let mirrored = copied(Boundary::Reflect)?;
                let turned = subtract(multiply(sample(0)?, 2)?, &mirrored)?;
                if width < n {
                    return Ok(turned);
                }
                // Every other copy is upright, and each pair moves on by twice the signal's rise.
                let copy = |far: usize| (far - 1) / (n - 1);
                let is_upright = greater(by_distance(&|far| (copy(far) % 2) as f64)?, 0)?;
                let rises = by_distance(&|far| copy(far).next_multiple_of(2) as f64)?;
                let shift = multiply(subtract(sample(0)?, sample(n - 1)?)?, rises)?;
                add(where_(is_upright, mirrored, turned)?, shift)
            }
            Self::Smooth | Self::Line => {
                let other = if self == Self::Line { n - 1 } else { 1 };
                let steps = by_distance(&|far| far as f64 / other as f64)?;
                add(sample(0)?, multiply(subtract(sample(0)?, sample(other)?)?, steps)?)
            }
        }
    }
}
