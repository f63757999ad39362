//! A signal cut into overlapping segments, and the spectra of a block of them at a time.

use std::ops::Range;

use super::options::{Detrend, Options, Scaling};
use crate::error::bail;
use crate::signal::Window;
use crate::signal::blocks::Blocks;
use crate::signal::table::{doubles, table};
use crate::{Array, Axes, DType, Result, fft};
use crate::{add, divide, imag, multiply, real, square, subtract};

const DEFAULT_NPERSEG: usize = 256;

pub(super) struct Segments<'a> {
    options: &'a Options,
    /// A view of shape `(.., count, nperseg)`.
    frames: Array,
    /// Where time was among the signal's axes.
    axis: isize,
    nperseg: usize,
    step: usize,
    nfft: usize,
    /// The float or complex dtype that the work is done in.
    dtype: DType,
    window: Array,
    /// For a linear trend: a rising line with mean 0 and norm 1.
    ramp: Option<Array>,
}

impl<'a> Segments<'a> {
    /// `None` for an empty signal.
    pub(super) fn of(x: &Array, options: &'a Options) -> Result<Option<Self>> {
        if !(options.fs > 0.0 && options.fs.is_finite()) {
            bail!(Value, "the sample rate is {}, not a positive number", options.fs);
        }
        let timeline = x.moveaxis(options.axis, -1)?;
        if x.size() == 0 {
            return Ok(None);
        }
        let (nperseg, step) = nperseg_and_step(options, timeline.shape()[x.ndim() - 1])?;
        let nfft = options.nfft.unwrap_or(nperseg);
        if nfft < nperseg {
            bail!(Value, "nfft ({nfft}) is less than nperseg ({nperseg})");
        }
        let dtype = match x.dtype() {
            dtype if dtype.real().is_float() => dtype,
            dtype if dtype.size() <= 2 => DType::F32,
            _ => DType::F64,
        };
        let n = nperseg as f64;
        let ramp = |i| (i as f64 - (n - 1.0) / 2.0) / (n * (n * n - 1.0) / 12.0).sqrt();
        let ramp = (options.detrend == Detrend::Linear && nperseg > 1)
            .then(|| table(nperseg, ramp, dtype.real(), x.device()));
        Ok(Some(Self {
            options,
            frames: timeline.sliding_window(nperseg, step, -1)?,
            axis: options.axis.rem_euclid(x.ndim() as isize),
            nperseg,
            step,
            nfft,
            dtype,
            window: options.window.sample(nperseg, nperseg, dtype.real(), x.device())?.eval()?,
            ramp: ramp.transpose()?,
        }))
    }

    pub(super) fn count(&self) -> usize {
        self.frames.shape()[self.frames.ndim() - 2]
    }

    pub(super) fn blocks(&self) -> Blocks {
        let channels = self.frames.size() / self.count() / self.nperseg;
        Blocks::new(self.count(), channels * self.nfft * self.dtype.size(), self.frames.device())
    }

    fn is_onesided(&self) -> bool {
        self.options.onesided && !self.dtype.is_complex()
    }

    fn bins(&self) -> usize {
        if self.is_onesided() { self.nfft / 2 + 1 } else { self.nfft }
    }

    /// The squared size of the transforms of some segments, of shape `(.., segments, bins)`.
    pub(super) fn energy(&self, range: Range<usize>) -> Result<Array> {
        let each = || Axes::from(-1).keepdims();
        let mut x = self.frames.slice_axis(-2, range)?.astype(self.dtype)?;
        if self.options.detrend != Detrend::None {
            x = subtract(&x, x.mean(each())?)?;
        }
        if let Some(ramp) = &self.ramp {
            x = subtract(&x, multiply(multiply(&x, ramp)?.sum(each())?, ramp)?)?;
        }
        let (x, length) = (multiply(x, &self.window)?, fft::Options::default().n(self.nfft));
        let y = if self.is_onesided() { fft::rfft(&x, length)? } else { fft::fft(&x, length)? };
        add(square(real(&y)?)?, square(imag(&y)?)?)
    }

    /// What turns each bin's energy into power.
    pub(super) fn scale(&self) -> Result<Array> {
        // On one side, a bin also stands for its mirror image, unless it is its own.
        let sides =
            |bin| if self.is_onesided() && bin != 0 && 2 * bin != self.nfft { 2.0 } else { 1.0 };
        let gain = match self.options.scaling {
            Scaling::Density => multiply(square(&self.window)?.sum(..)?, self.options.fs)?,
            Scaling::Spectrum => square(self.window.sum(..)?)?,
        };
        divide(table(self.bins(), sides, self.dtype.real(), self.frames.device())?, gain)?.eval()
    }

    /// Moves the last axis, of frequency, to where the signal had time.
    pub(super) fn arrange(&self, power: &Array) -> Result<Array> {
        power.moveaxis(-1, self.axis)
    }

    pub(super) fn frequencies(&self) -> Result<Array> {
        let frequency = |bin| {
            let negative = !self.is_onesided() && 2 * bin >= self.nfft;
            let cycles = bin as f64 - if negative { self.nfft as f64 } else { 0.0 };
            cycles * self.options.fs / self.nfft as f64
        };
        doubles(self.bins(), frequency, &self.frames)
    }

    pub(super) fn times(&self) -> Result<Array> {
        let middle = |segment| (segment * self.step) as f64 + self.nperseg as f64 / 2.0;
        doubles(self.count(), |segment| middle(segment) / self.options.fs, &self.frames)
    }
}

fn nperseg_and_step(options: &Options, len: usize) -> Result<(usize, usize)> {
    let (wanted, can_shrink) = match &options.window {
        Window::Weights(weights) => (weights_len(weights, options.nperseg)?, false),
        _ => (options.nperseg.unwrap_or(DEFAULT_NPERSEG), true),
    };
    let nperseg = wanted.min(len);
    let noverlap = options.noverlap.unwrap_or(nperseg / options.overlap_divisor);
    if wanted == 0 {
        bail!(Value, "nperseg is 0, and a segment needs at least one sample");
    } else if noverlap >= wanted {
        bail!(Value, "noverlap ({noverlap}) is not less than nperseg ({wanted})");
    } else if len < wanted && !can_shrink {
        bail!(Value, "a signal of {len} samples is too short for a window of {wanted}");
    } else if len <= noverlap {
        bail!(
            Value,
            "a signal of {len} samples is too short for nperseg {wanted} and noverlap {noverlap}"
        );
    } else if len < wanted {
        log::warn!("a signal of {len} samples is too short for nperseg {wanted}; using {len}");
    }
    Ok((nperseg, nperseg - noverlap))
}

fn weights_len(weights: &Array, nperseg: Option<usize>) -> Result<usize> {
    if weights.dtype().is_complex() {
        bail!(DType, "a window is real, not {}", weights.dtype());
    }
    match (weights.shape(), nperseg) {
        (&[len], Some(nperseg)) if nperseg != len => {
            bail!(Shape, "nperseg is {nperseg}, but the window has {len} weights")
        }
        (&[len], _) => Ok(len),
        (shape, _) => bail!(Shape, "a window has one axis, not shape {shape:?}"),
    }
}
