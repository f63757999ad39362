//! Fourier transforms of the rows of a strided array.
//!
//! Rows that are not dense go through each thread's own scratch space, a block at a time.

mod cache;
mod mirror;
mod plans;
mod real;

use std::slice;
use std::sync::OnceLock;

use insight_abi::{Operand, Result, Routine};

use self::plans::{Plan, Real};
use super::strided::{Axis, Batch, Grid};
use crate::memory::Buffer;
use crate::workers;

/// A block of short rows fits in the L1 cache along with its result.
const BLOCK_BYTES: usize = 8 << 10;

/// Where rows interleave, a block spans this much of each column, to use whole cache lines.
const GATHER_BYTES: usize = 128;

/// Even then, a block is no larger than this, unless one row is.
const MAX_BLOCK_BYTES: usize = 16 << 20;

/// The least data that repays waking a thread.
const GRAIN_BYTES: usize = 128 << 10;

/// # Safety
///
/// As for [`super::run`], with operands of `T` or its complex type, as the routine has them.
pub(super) unsafe fn run<T: Real>(
    routine: Routine,
    x: &Operand<'_, Buffer>,
    y: &Operand<'_, Buffer>,
) -> Result<()> {
    let n = row_len(if routine == Routine::InverseRealFft { y } else { x });
    let bins = n / 2 + 1;
    let plan = Plan::<T>::get(routine, n);
    let rows = Rows { x, y, scratch_len: plan.scratch_len() };
    // SAFETY: the caller vouches for the operands, and each plan takes its routine's types.
    unsafe {
        match plan {
            Plan::Complex(plan) => {
                rows.map(|x, y, scratch| plan.process_immutable_with_scratch(x, y, scratch))
            }
            Plan::FromReal(plan) => rows.map(|x, y, scratch| {
                for (x, y) in x.chunks_exact(n).zip(y.chunks_exact_mut(bins)) {
                    plan.forward(x, y, scratch);
                }
            }),
            Plan::ToReal(plan) => rows.map(|x, y, scratch| {
                for (x, y) in x.chunks_exact(bins).zip(y.chunks_exact_mut(n)) {
                    plan.inverse(x, y, scratch);
                }
            }),
        }
    }
}

fn is_dense<T>(grid: Grid<T>, rows: usize, len: usize) -> bool {
    grid.col_stride == 1 && (rows == 1 || grid.row_stride == len as isize)
}

fn row_len(operand: &Operand<'_, Buffer>) -> usize {
    operand.shape[operand.shape.len() - 1] as usize
}

/// How many rows to transform at a time.
fn block_rows<T>(grid: Grid<T>, len: usize) -> usize {
    let row_bytes = len * size_of::<T>();
    let interleaved = grid.row_stride.abs() < grid.col_stride.abs();
    let gathered = if interleaved { GATHER_BYTES / size_of::<T>() } else { 1 };
    (BLOCK_BYTES / row_bytes).max(gathered.min(MAX_BLOCK_BYTES / row_bytes)).max(1)
}

/// The rows of an input and an output.
struct Rows<'a> {
    x: &'a Operand<'a, Buffer>,
    y: &'a Operand<'a, Buffer>,
    scratch_len: usize,
}

impl Rows<'_> {
    /// Calls `transform` on blocks of dense rows, with a place for their results and with scratch.
    ///
    /// # Safety
    ///
    /// As for [`super::run`], with an input of `X` and an output of `Y`. All three types are
    /// floats or pairs of them.
    unsafe fn map<X: Copy, Y: Copy, S>(
        &self,
        transform: impl Fn(&[X], &mut [Y], &mut [S]) + Sync,
    ) -> Result<()> {
        let mut outer = Batch::of([self.x, self.y], 1);
        let rows = outer.pop_if(|_| true).unwrap_or(Axis { len: 1, strides: [0; 2] });
        let (x, x_len) = (Grid::<X>::of(self.x, rows.strides[0]), row_len(self.x));
        let (y, y_len) = (Grid::<Y>::of(self.y, rows.strides[1]), row_len(self.y));

        let share = (outer.len() * rows.len).div_ceil(workers::threads());
        let block = block_rows(x, x_len).max(block_rows(y, y_len)).min(rows.len);
        // A few long rows are better shared between threads than gathered together.
        let block = if x_len * size_of::<X>() > GRAIN_BYTES { block.min(share) } else { block };
        let (x_direct, y_direct) = (is_dense(x, block, x_len), is_dense(y, block, y_len));
        let blocks_across = rows.len.div_ceil(block);
        let blocks = outer.len() * blocks_across;

        let room =
            |direct, bytes: usize| if direct { 0 } else { (block * bytes).next_multiple_of(64) };
        let x_bytes = room(x_direct, x_len * size_of::<X>());
        let y_bytes = room(y_direct, y_len * size_of::<Y>());
        let scratch_len = self.scratch_len;
        let together = GRAIN_BYTES.div_ceil(block * x_len * size_of::<X>());
        let failure = OnceLock::new();
        workers::for_each(
            blocks.div_ceil(together),
            || {
                let space = Buffer::new(x_bytes + y_bytes + scratch_len * size_of::<S>());
                space.map_err(|error| failure.set(error)).ok()
            },
            |space, task| {
                let Some(space) = space.as_ref().map(|space| space.span().ptr) else { return };
                for index in task * together..blocks.min((task + 1) * together) {
                    let [to_x, to_y] = outer.offsets(index / blocks_across);
                    let first = index % blocks_across * block;
                    let count = block.min(rows.len - first);
                    let (x, y) = (x.offset(to_x).at(first, 0), y.offset(to_y).at(first, 0));
                    // SAFETY: the block lies in both operands, and its output is this task's
                    // alone. The three parts of `space` are apart, and any bits are floats.
                    unsafe {
                        let given = if x_direct { x.first } else { space.cast() };
                        let result = if y_direct { y.first } else { space.add(x_bytes).cast() };
                        if !x_direct {
                            x.copy_to(Grid::dense(given, x_len), count, x_len);
                        }
                        transform(
                            slice::from_raw_parts(given, count * x_len),
                            slice::from_raw_parts_mut(result, count * y_len),
                            slice::from_raw_parts_mut(
                                space.add(x_bytes + y_bytes).cast(),
                                scratch_len,
                            ),
                        );
                        if !y_direct {
                            Grid::dense(result, y_len).copy_to(y, count, y_len);
                        }
                    }
                }
            },
        );
        failure.into_inner().map_or(Ok(()), Err)
    }
}
