//! Convolution by Fourier transforms: of the whole, or by overlap-save along one long axis.
//!
//! Overlap-save reads its frames from a view of the signal, and each gives a finished stretch of
//! the result. So nothing is added up afterwards, and the temporaries are those of one block.

use std::ops::Range;

use super::excerpt::excerpt;
use super::problem::{Problem, Span, inexact};
use crate::fft::{self, Norm, next_fast_len};
use crate::signal::blocks::Blocks;
use crate::{Array, DType, Result, multiply, result_type};

/// Below this length, a transform costs little more than calling it.
const SHORTEST_FRAME: usize = 64;

/// Above this length, a transform leaves the cache.
const LONGEST_CACHED: usize = 1 << 15;

/// Fewer signals than this are worked together, since joining them would take much memory.
const SMALLEST_BATCH: usize = 8;

/// The time for each point of a transform, with the passes around it, in butterflies.
fn work_per_point(n: usize) -> f64 {
    let (stages, beyond) = ((n as f64).log2(), (n as f64 / LONGEST_CACHED as f64).log2());
    4.0 + stages + 4.0 * beyond.max(0.0) + SHORTEST_FRAME as f64 * 8.0 / n as f64
}

/// The transforms along one axis.
#[derive(Clone)]
struct Pass {
    axis: usize,
    n: usize,
    /// The part of each inverse transform that belongs to the result.
    kept: Range<usize>,
    /// With more than one, the signal is cut into overlapping frames.
    frames: usize,
}

impl Pass {
    /// One transform, just long enough that nothing wraps around into the wanted part.
    fn whole(axis: usize, span: &Span, real: bool) -> Result<Self> {
        let least = span.kept.end.max(span.signal + span.kernel - 1 - span.kept.start);
        Ok(Self { axis, n: next_fast_len(least, real)?, kept: span.kept.clone(), frames: 1 })
    }

    /// Each way to cut the same axis into frames whose length is a power of two.
    fn framed(&self, span: &Span) -> impl Iterator<Item = Self> {
        let shortest = span.kernel.saturating_mul(2).max(SHORTEST_FRAME);
        let lengths =
            std::iter::successors(shortest.checked_next_power_of_two(), |n| n.checked_mul(2));
        let pass = |n: usize| {
            let kept = span.kernel - 1..n;
            Self { axis: self.axis, n, frames: span.kept.len().div_ceil(kept.len()), kept }
        };
        lengths.map(pass).take_while(|pass| pass.frames > 1)
    }

    fn points(&self) -> usize {
        self.frames.saturating_mul(self.n)
    }
}

/// The lengths of the transforms that should take the least time.
pub(super) struct Plan<'a> {
    problem: &'a Problem,
    dtype: DType,
    /// In the order of their axes. At most one has several frames.
    passes: Vec<Pass>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(problem: &'a Problem) -> Result<Self> {
        let float = |x: &Array| inexact(x.dtype(), problem.device());
        let dtype = result_type(float(&problem.signal), float(&problem.kernel));
        let sliding = problem.spans.iter().enumerate().filter(|(_, span)| span.slides);
        let passes = sliding.map(|(axis, span)| Pass::whole(axis, span, !dtype.is_complex()));
        let whole = passes.collect::<Result<Vec<_>>>()?;
        let mut best = Self { problem, dtype, passes: whole.clone() };
        for (at, pass) in whole.iter().enumerate() {
            for framed in pass.framed(&problem.spans[pass.axis]) {
                let mut plan = Self { problem, dtype, passes: whole.clone() };
                plan.passes[at] = framed;
                if plan.work() < best.work() {
                    best = plan;
                }
            }
        }
        Ok(best)
    }

    /// The time of all the transforms, in butterflies.
    pub(super) fn work(&self) -> f64 {
        let each: f64 = self.passes.iter().map(|pass| work_per_point(pass.n)).sum();
        let points = |shape: &[usize], len: fn(&Pass) -> usize| {
            self.resized(shape, len).map(|len| len as f64).product::<f64>()
        };
        let forward = points(self.problem.signal.shape(), Pass::points)
            + points(self.problem.kernel.shape(), |pass| pass.n);
        let result: Vec<_> = self.problem.spans.iter().map(|span| span.kept.len()).collect();
        each * (forward + points(&result, Pass::points))
    }

    /// A shape, with the length that each pass has in place of that of its axis.
    fn resized(&self, shape: &[usize], len: fn(&Pass) -> usize) -> impl Iterator<Item = usize> {
        shape.iter().enumerate().map(move |(axis, &own)| {
            self.passes.iter().find(|pass| pass.axis == axis).map_or(own, len)
        })
    }

    pub(super) fn run(&self) -> Result<Array> {
        let Problem { signal, spans, .. } = self.problem;
        let dtype = if self.passes.is_empty() { self.problem.dtype() } else { self.dtype };
        let (mut signal, mut kernel) = (signal.clone(), self.problem.kernel_as(dtype)?);
        for (axis, span) in spans.iter().enumerate().filter(|(_, span)| !span.slides) {
            signal = batch_part(&signal, axis, span.kept.clone())?;
            kernel = batch_part(&kernel, axis, span.kept.clone())?;
        }
        if self.passes.is_empty() {
            return multiply(signal, kernel);
        }
        // The kernel's spectrum takes all the scaling, which saves a pass over the signal.
        let spectrum = self.forward(&kernel, Norm::Forward)?.eval()?;
        self.batch(&signal, &spectrum, 0)
    }

    /// Convolves a few signals at a time, if axes from `first` count many.
    fn batch(&self, signal: &Array, spectrum: &Array, first: usize) -> Result<Array> {
        let lens = signal.shape().iter().zip(spectrum.shape());
        let shape: Vec<_> = lens.map(|(&n, &m)| n.max(m)).collect();
        let bytes = |len| self.resized(&shape, len).fold(self.dtype.size(), usize::saturating_mul);
        // Along a later axis, the signals of a block would be far apart in memory.
        let Some(axis) = (first..self.passes[0].axis).find(|&axis| shape[axis] >= SMALLEST_BATCH)
        else {
            return match self.passes.iter().find(|pass| pass.frames > 1) {
                Some(pass) => self.overlap_save(signal, spectrum, pass, bytes(|pass| pass.n)),
                None => self.circular(signal, spectrum),
            };
        };
        let blocks = Blocks::new(shape[axis], bytes(Pass::points) / shape[axis], signal.device());
        blocks.join(axis as isize, |some| {
            let signal = batch_part(signal, axis, some.clone())?;
            self.batch(&signal, &batch_part(spectrum, axis, some)?, axis + 1)
        })
    }

    fn overlap_save(
        &self,
        signal: &Array,
        spectrum: &Array,
        pass: &Pass,
        frame_bytes: usize,
    ) -> Result<Array> {
        let (axis, step) = (pass.axis as isize, pass.kept.len());
        let reach = self.problem.spans[pass.axis].reach();
        let pieces = Blocks::new(pass.frames, frame_bytes, signal.device()).join(axis, |some| {
            let start = reach.start + (some.start * step) as isize;
            let stretch = excerpt(signal, pass.axis, start, (some.len() - 1) * step + pass.n)?;
            let frames = stretch.astype(self.dtype)?.sliding_window(pass.n, step, axis)?;
            // With the frames along a new first axis, the others keep their numbers from the end.
            let frames = frames.moveaxis([axis, -1], [0, axis + 1])?;
            self.circular(&frames, spectrum)?.moveaxis(0, axis)
        })?;
        let mut shape = pieces.shape().to_vec();
        shape.splice(pass.axis..pass.axis + 2, [pass.frames * step]);
        pieces.reshape(shape)?.slice_axis(axis, ..reach.count)
    }

    /// The kept part of the circular convolution of `x`, which may have more axes in front.
    fn circular(&self, x: &Array, spectrum: &Array) -> Result<Array> {
        let product = multiply(self.forward(&x.astype(self.dtype)?, Norm::Backward)?, spectrum)?;
        self.passes.iter().enumerate().try_fold(product, |y, (at, pass)| {
            let inverse = if self.is_real(at) { fft::irfft } else { fft::ifft };
            let y = inverse(&y, self.options(pass, Norm::Forward))?;
            y.slice_axis(self.axis_from_end(pass), pass.kept.clone())
        })
    }

    fn forward(&self, x: &Array, norm: Norm) -> Result<Array> {
        self.passes.iter().enumerate().rev().try_fold(x.clone(), |x, (at, pass)| {
            let transform = if self.is_real(at) { fft::rfft } else { fft::fft };
            transform(&x, self.options(pass, norm))
        })
    }

    fn is_real(&self, pass: usize) -> bool {
        pass + 1 == self.passes.len() && !self.dtype.is_complex()
    }

    fn options(&self, pass: &Pass, norm: Norm) -> fft::Options {
        fft::Options::default().n(pass.n).axis(self.axis_from_end(pass)).norm(norm)
    }

    fn axis_from_end(&self, pass: &Pass) -> isize {
        pass.axis as isize - self.problem.spans.len() as isize
    }
}

/// Part of an axis along which `x` may be broadcast.
fn batch_part(x: &Array, axis: usize, part: Range<usize>) -> Result<Array> {
    if x.shape()[axis] == 1 { Ok(x.clone()) } else { x.slice_axis(axis as isize, part) }
}
