//! Windows that slide over an array and past its ends, where it is zero, a block at a time.

use std::ops::Range;

use crate::signal::blocks::Blocks;
use crate::stencil::{Boundary, pad};
use crate::{Array, Result};

/// An axis is cut into blocks only if one step along it is no larger than this.
const MAX_STEP_BYTES: usize = 256 << 10;

/// Where a window goes along one axis.
#[derive(Clone, Copy)]
pub(in crate::signal) struct Reach {
    /// Where it starts the first time, which is negative if that is before the array.
    pub start: isize,
    /// Its length.
    pub width: usize,
    /// The number of places that it takes, each one further on.
    pub count: usize,
}

impl Reach {
    /// A window on each of `count` samples. An even one has more of them before than after.
    pub(in crate::signal) fn centred(width: usize, count: usize) -> Self {
        Self { start: -((width / 2) as isize), width, count }
    }

    /// The same for some of its places.
    fn part(self, places: Range<usize>) -> Self {
        Self { start: self.start + places.start as isize, count: places.len(), ..self }
    }

    /// All that it covers of `x`.
    pub(super) fn covered(self, x: &Array, axis: usize) -> Result<Array> {
        excerpt(x, axis, self.start, (self.count - 1).saturating_add(self.width))
    }
}

/// The shape, or an error if a trace has left part of it open.
pub(in crate::signal) fn extents(x: &Array) -> Result<Vec<usize>> {
    (0..x.ndim()).map(|axis| x.extent(axis as isize)).collect()
}

/// `len` samples from `start` along an axis, with zeros for those that `x` does not have.
pub(in crate::signal) fn excerpt(
    x: &Array,
    axis: usize,
    start: isize,
    len: usize,
) -> Result<Array> {
    let before = start.min(0).unsigned_abs().min(len);
    let first = start.max(0) as usize;
    let inside = x.slice_axis(axis as isize, first..first.saturating_add(len - before))?;
    let mut widths = vec![(0, 0); x.ndim()];
    widths[axis] = (before, len - before - inside.extent(axis as isize)?);
    pad(&inside, widths, Boundary::constant(0))
}

/// The axis that a window lies along, if it has just one width but 1.
pub(in crate::signal) fn only_wide_axis(widths: &[usize]) -> Option<usize> {
    let elements: usize = widths.iter().product();
    widths.iter().position(|&width| width > 1 && width == elements)
}

/// A view of every window that fits in `x`. It has a new last axis for each width but 1.
pub(in crate::signal) fn windows(x: &Array, widths: &[usize]) -> Result<Array> {
    let mut wide = (0..).zip(widths).filter(|&(_, &width)| width > 1);
    wide.try_fold(x.clone(), |x, (axis, &width)| x.sliding_window(width, 1, axis))
}

/// One value for each place of a window, of which there is at least one. `work` gets a part of `x`
/// with its padding, and gives the values of all the windows that fit in that. It uses about
/// `bytes` for each.
pub(in crate::signal) fn sweep(
    x: &Array,
    reaches: &[Reach],
    bytes: usize,
    work: impl Fn(&Array) -> Result<Array>,
) -> Result<Array> {
    let step_bytes = |axis: usize| {
        let others = reaches.iter().enumerate().filter(|&(other, _)| other != axis);
        others.fold(bytes, |bytes, (_, reach)| bytes.saturating_mul(reach.count))
    };
    // Blocks along an early axis are the most nearly contiguous.
    let Some(cut) = (0..reaches.len()).min_by_key(|&axis| step_bytes(axis).max(MAX_STEP_BYTES))
    else {
        return work(x);
    };
    Blocks::new(reaches[cut].count, step_bytes(cut), x.device()).join(cut as isize, |places| {
        let block = reaches[cut].part(places).covered(x, cut)?;
        let mut others = reaches.iter().enumerate().filter(|&(axis, _)| axis != cut);
        work(&others.try_fold(block, |block, (axis, reach)| reach.covered(&block, axis))?)
    })
}
