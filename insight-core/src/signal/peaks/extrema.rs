//! The samples that beat all their neighbours along an axis.

use crate::error::bail;
use crate::stencil::{Boundary, pad};
use crate::{Array, Result, maximum, minimum, nonzero};
use crate::{greater, greater_equal, less, less_equal};

/// How an extremum compares with each of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparator {
    /// A strict maximum.
    Greater,
    /// A maximum, which may be flat.
    GreaterEqual,
    /// A strict minimum.
    Less,
    /// A minimum, which may be flat.
    LessEqual,
}

/// What stands for the neighbours beyond the ends of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ends {
    /// The sample at that end, which therefore is never a strict extremum.
    #[default]
    Clip,
    /// The samples at the other end.
    Wrap,
}

/// The samples with which [`argrelextrema`] compares each.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Neighbours {
    axis: isize,
    order: usize,
    mode: Ends,
}

impl Default for Neighbours {
    fn default() -> Self {
        Self { axis: 0, order: 1, mode: Ends::default() }
    }
}

impl Neighbours {
    /// The axis along which they lie. By default, the first.
    pub fn axis(self, axis: isize) -> Self {
        Self { axis, ..self }
    }

    /// How many there are on each side. By default, one.
    pub fn order(self, order: usize) -> Self {
        Self { order, ..self }
    }

    /// What lies beyond the ends.
    pub fn mode(self, mode: Ends) -> Self {
        Self { mode, ..self }
    }
}

/// For each axis, the coordinates of the strict local maxima, as `scipy.signal.argrelmax`.
pub fn argrelmax(data: &Array, neighbours: Neighbours) -> Result<Vec<Array>> {
    extrema("argrelmax", data, Comparator::Greater, neighbours)
}

/// For each axis, the coordinates of the strict local minima, as `scipy.signal.argrelmin`.
pub fn argrelmin(data: &Array, neighbours: Neighbours) -> Result<Vec<Array>> {
    extrema("argrelmin", data, Comparator::Less, neighbours)
}

/// For each axis, the coordinates of the samples that compare so with all their neighbours, as
/// `scipy.signal.argrelextrema`. The time grows with the logarithm of the order.
pub fn argrelextrema(
    data: &Array,
    comparator: Comparator,
    neighbours: Neighbours,
) -> Result<Vec<Array>> {
    extrema("argrelextrema", data, comparator, neighbours)
}

type Binary = fn(Array, Array) -> Result<Array>;

fn extrema(
    name: &str,
    data: &Array,
    comparator: Comparator,
    Neighbours { axis, order, mode }: Neighbours,
) -> Result<Vec<Array>> {
    if order == 0 {
        bail!(Value, "{name}: order must be at least 1, not 0");
    }
    if data.dtype().is_complex() {
        bail!(DType, "{name}: data must be real, not {}", data.dtype());
    }
    let len = data.extent(axis)?;
    if len == 0 {
        return nonzero(data);
    }
    let (beats, best): (Binary, Binary) = match comparator {
        Comparator::Greater => (greater, maximum),
        Comparator::GreaterEqual => (greater_equal, maximum),
        Comparator::Less => (less, minimum),
        Comparator::LessEqual => (less_equal, minimum),
    };
    let boundary = match mode {
        Ends::Clip => Boundary::Edge,
        Ends::Wrap => Boundary::Wrap,
    };
    // Neighbours further off than the axis is long are all repeats.
    let order = order.min(len);
    let mut widths = vec![(0, 0); data.ndim()];
    widths[axis.rem_euclid(data.ndim() as isize) as usize] = (order, order);

    // The best of the `span` samples from each position on, which doubles until it is the order.
    let (mut rivals, mut span) = (pad(data, widths, boundary)?.eval()?, 1);
    while span < order {
        let leap = span.min(order - span);
        let count = rivals.extent(axis)? - leap;
        rivals =
            best(rivals.slice_axis(axis, ..count)?, rivals.slice_axis(axis, leap..)?)?.eval()?;
        span += leap;
    }
    let rival = best(rivals.slice_axis(axis, ..len)?, rivals.slice_axis(axis, order + 1..)?)?;
    nonzero(&beats(data.clone(), rival)?)
}
