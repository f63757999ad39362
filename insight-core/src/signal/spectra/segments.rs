//! The spectra of a signal's overlapping segments, a block of them at a time.
//!
//! A *timeline* is a signal with time as its last axis.

use std::ops::Range;

use super::options::{Detrend, Options, Scaling};
use super::sizes::{Sizes, gain};
use super::ticks;
use crate::signal::Window;
use crate::signal::blocks::Blocks;
use crate::signal::table::{table, working_dtype};
use crate::stencil::{Boundary, pad};
use crate::{Array, ArrayOrScalar, Axes, DType, Device, Result, concat, fft, full, zeros};
use crate::{add, imag, multiply, real, square, subtract};

/// All that the transform of a segment needs.
#[derive(Clone, Debug)]
pub(super) struct Segments {
    pub sizes: Sizes,
    /// The float or complex dtype that the work is done in.
    pub dtype: DType,
    pub device: Device,
    fs: f64,
    onesided: bool,
    detrend: Detrend,
    /// The window over its gain, so that transforms come out scaled.
    taper: ArrayOrScalar,
    /// For a linear trend: a rising line with mean 0 and norm 1.
    ramp: Option<Array>,
}

/// The squared size of each element.
pub(super) fn energy(spectra: &Array) -> Result<Array> {
    add(square(real(spectra)?)?, square(imag(spectra)?)?)
}

/// Moves the last axis to where a signal of `rank` axes had time.
pub(super) fn arranged(values: &Array, axis: isize, rank: usize) -> Result<Array> {
    values.moveaxis(-1, axis.rem_euclid(rank as isize))
}

/// With zeros at the ends of an axis that is counted from the last.
pub(super) fn padded(x: &Array, axis: isize, widths: (usize, usize)) -> Result<Array> {
    let mut all = vec![(0, 0); x.ndim()];
    all[x.ndim() - axis.unsigned_abs()] = widths;
    pad(x, all, Boundary::constant(0))
}

impl Segments {
    /// For a timeline that is not empty.
    pub(super) fn of(name: &str, options: &Options, timeline: &Array) -> Result<Self> {
        let sizes = Sizes::of(name, options, Some(timeline.extent(-1)?))?;
        Self::new(options, sizes, working_dtype(timeline), timeline.device())
    }

    pub(super) fn new(
        options: &Options,
        sizes: Sizes,
        dtype: DType,
        device: Device,
    ) -> Result<Self> {
        let (&Options { fs, detrend, scaling, .. }, nperseg) = (options, sizes.nperseg);
        let n = nperseg as f64;
        let taper = match (&options.window, scaling) {
            // A periodogram's would be as long as its signal.
            (Window::Boxcar, Scaling::Density) => ArrayOrScalar::Scalar((fs * n).powf(-0.5).into()),
            (Window::Boxcar, Scaling::Spectrum) => ArrayOrScalar::Scalar(n.recip().into()),
            (window, _) => {
                let weights = window.weights(nperseg, nperseg)?;
                let gain = gain(&weights, scaling, fs);
                ArrayOrScalar::Array(table(nperseg, |i| weights[i] / gain, dtype.real(), device)?)
            }
        };
        let norm = (n * (n * n - 1.0) / 12.0).sqrt();
        let ramp = (detrend == Detrend::Linear && nperseg > 1)
            .then(|| table(nperseg, |i| (i as f64 - (n - 1.0) / 2.0) / norm, dtype.real(), device));
        let onesided = options.onesided && !dtype.is_complex();
        Ok(Self { sizes, dtype, device, fs, onesided, detrend, taper, ramp: ramp.transpose()? })
    }

    /// So many segments, each in so many channels.
    pub(super) fn blocks(&self, count: usize, channels: &[usize]) -> Blocks {
        let bytes = self.sizes.nfft * self.dtype.size();
        Blocks::new(
            count,
            channels.iter().fold(bytes, |all, &n| all.saturating_mul(n)),
            self.device,
        )
    }

    /// All the segments of a timeline.
    pub(super) fn blocks_of(&self, timeline: &Array) -> Blocks {
        let (&len, channels) = timeline.shape().split_last().expect("a timeline has an axis");
        self.blocks(self.sizes.count(len), channels)
    }

    /// The scaled transforms of some segments, of shape `(.., segments, bins)`.
    pub(super) fn spectra(&self, timeline: &Array, range: Range<usize>) -> Result<Array> {
        let (x, length) =
            (self.tapered(timeline, range)?, fft::Options::default().n(self.sizes.nfft));
        if self.onesided { fft::rfft(&x, length) } else { fft::fft(&x, length) }
    }

    /// Some segments without their trends, times the taper.
    fn tapered(&self, timeline: &Array, range: Range<usize>) -> Result<Array> {
        let Sizes { nperseg, step, .. } = self.sizes;
        if range.is_empty() {
            let shape = [&timeline.shape()[..timeline.ndim() - 1], &[0, nperseg]].concat();
            return self.device.scope(|| zeros(shape, self.dtype));
        }
        let samples =
            timeline.slice_axis(-1, range.start * step..(range.end - 1) * step + nperseg)?;
        let mut x = samples.sliding_window(nperseg, step, -1)?.astype(self.dtype)?;
        let each = || Axes::from(-1).keepdims();
        if self.detrend != Detrend::None {
            x = subtract(&x, x.mean(each())?)?;
        }
        if let Some(ramp) = &self.ramp {
            x = subtract(&x, multiply(multiply(&x, ramp)?.sum(each())?, ramp)?)?;
        }
        multiply(x, &self.taper)
    }

    /// The sum over all of a timeline's segments of the [`energy`] in each bin.
    pub(super) fn total_energy(&self, timeline: &Array) -> Result<Array> {
        self.blocks_of(timeline).sum(|range| energy(&self.spectra(timeline, range)?)?.sum(-2))
    }

    /// How often each bin's energy counts. On one side, a bin also stands for its mirror image,
    /// unless it is its own.
    pub(super) fn sides(&self) -> Result<Array> {
        let nfft = self.sizes.nfft;
        let run = |len, sides: u8| self.device.scope(|| full([len], sides, self.dtype.real()));
        match self.onesided {
            true => concat([run(1, 1)?, run((nfft - 1) / 2, 2)?, run(1 - nfft % 2, 1)?], 0),
            false => run(nfft, 1),
        }
    }

    pub(super) fn frequencies(&self) -> Result<Array> {
        ticks::frequencies(self.fs, self.sizes.nfft, self.onesided, self.device)
    }

    /// The times at the middle of some segments. A boundary `centres` the first on time zero.
    pub(super) fn times(&self, segments: Range<usize>, centres: bool) -> Result<Array> {
        let start = if centres { 0.0 } else { self.sizes.nperseg as f64 / 2.0 };
        ticks::times(self.fs, (start, self.sizes.step), segments, self.device)
    }
}
