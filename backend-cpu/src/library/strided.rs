//! Walks the batch axes of a library call, and moves strided matrices.

use std::cmp::Reverse;

use insight_abi::Operand;
use smallvec::SmallVec;

use crate::memory::Buffer;

/// A batch axis, with the stride of each of `N` operands along it.
#[derive(Clone, Copy)]
pub(super) struct Axis<const N: usize> {
    pub len: usize,
    pub strides: [isize; N],
}

/// The batch axes of a call, as few as will do, with the output's densest last.
pub(super) struct Batch<const N: usize>(SmallVec<[Axis<N>; 4]>);

impl<const N: usize> Batch<N> {
    /// All but the last `core` axes of the operands.
    pub(super) fn of(operands: [&Operand<'_, Buffer>; N], core: usize) -> Self {
        let shape = operands[0].shape;
        let axis = |at: usize| Axis {
            len: shape[at] as usize,
            strides: operands.map(|x| x.strides[at] as isize),
        };
        Self::new((0..shape.len() - core).map(axis))
    }

    pub(super) fn new(axes: impl Iterator<Item = Axis<N>>) -> Self {
        let mut axes: SmallVec<[_; 4]> = axes.filter(|axis| axis.len > 1).collect();
        axes.sort_by_key(|axis| Reverse(axis.strides[N - 1].abs()));
        axes.dedup_by(|inner, outer| {
            let joins = outer.strides == inner.strides.map(|stride| stride * inner.len as isize);
            if joins {
                *outer = Axis { len: outer.len * inner.len, ..*inner };
            }
            joins
        });
        Self(axes)
    }

    /// The number of items.
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|axis| axis.len).product()
    }

    /// Takes off the last axis, if it passes a test.
    pub(super) fn pop_if(&mut self, test: impl FnOnce(&Axis<N>) -> bool) -> Option<Axis<N>> {
        if self.0.last().is_some_and(test) { self.0.pop() } else { None }
    }

    /// How far an item is from the first, in each operand.
    pub(super) fn offsets(&self, mut item: usize) -> [isize; N] {
        let mut offsets = [0; N];
        for axis in self.0.iter().rev() {
            for (offset, stride) in offsets.iter_mut().zip(axis.strides) {
                *offset += (item % axis.len) as isize * stride;
            }
            item /= axis.len;
        }
        offsets
    }
}

/// Where the elements of a matrix are.
#[derive(Clone, Copy)]
pub(super) struct Grid<T> {
    pub first: *mut T,
    pub row_stride: isize,
    pub col_stride: isize,
}

// SAFETY: a grid is only an address. Whoever reads or writes through it answers for races.
unsafe impl<T> Sync for Grid<T> {}

impl<T: Copy> Grid<T> {
    /// Rows of an operand's last axis, `row_stride` apart.
    pub(super) fn of(operand: &Operand<'_, Buffer>, row_stride: isize) -> Self {
        let first = operand.buffer.span().ptr.cast::<T>().wrapping_offset(operand.offset as isize);
        Self { first, row_stride, col_stride: operand.strides[operand.strides.len() - 1] as isize }
    }

    /// Rows of `cols` elements, end to end.
    pub(super) fn dense(first: *mut T, cols: usize) -> Self {
        Self { first, row_stride: cols as isize, col_stride: 1 }
    }

    pub(super) fn offset(self, elements: isize) -> Self {
        Self { first: self.first.wrapping_offset(elements), ..self }
    }

    /// The part that starts at an element.
    pub(super) fn at(self, row: usize, col: usize) -> Self {
        self.offset(row as isize * self.row_stride + col as isize * self.col_stride)
    }

    /// Copies `rows` by `cols` elements.
    ///
    /// # Safety
    ///
    /// That many can be read here and written in `to`, and the two do not overlap.
    pub(super) unsafe fn copy_to(self, to: Self, rows: usize, cols: usize) {
        /// A transpose by tiles uses each cache line whole, even where the strides are powers of
        /// two and so the cache can hold only a few of the lines at once.
        const TILE: usize = 8;

        if (self.col_stride, to.col_stride) == (1, 1) {
            for row in 0..rows {
                // SAFETY: this row is within both matrices.
                unsafe { self.at(row, 0).first.copy_to_nonoverlapping(to.at(row, 0).first, cols) };
            }
            return;
        }
        let copy_tile = |row, col, rows: usize, cols: usize| {
            let (from, to) = (self.at(row, col), to.at(row, col));
            for row in 0..rows {
                for col in 0..cols {
                    // SAFETY: this element is within both matrices.
                    unsafe { *to.at(row, col).first = *from.at(row, col).first };
                }
            }
        };
        for col in (0..cols).step_by(TILE) {
            for row in (0..rows).step_by(TILE) {
                match (rows - row, cols - col) {
                    // With a constant size, the loops unroll.
                    (TILE.., TILE..) => copy_tile(row, col, TILE, TILE),
                    (rows, cols) => copy_tile(row, col, rows.min(TILE), cols.min(TILE)),
                }
            }
        }
    }
}
