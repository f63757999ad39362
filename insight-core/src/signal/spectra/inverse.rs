//! A signal from the spectra of its segments.

use std::ops::Range;

use super::options::{Options, Scaling};
use super::segments::padded;
use super::sizes::{Sizes, gain};
use super::ticks::times;
use crate::error::bail;
use crate::signal::Window;
use crate::signal::blocks::Blocks;
use crate::signal::table::{promoted, table};
use crate::{Array, DType, Device, Result, concat, fft, linalg, result_type, where_};
use crate::{add, divide, greater, multiply};

/// Where the squared windows add up to no more than this, a sample is lost.
const LEAST_COVER: f64 = 1e-10;

/// The options of [`istft`]. They must be those that [`stft`](super::stft) had, whose defaults they
/// have.
#[derive(Clone, Debug)]
#[must_use]
pub struct Istft {
    options: Options,
    boundary: bool,
    time_axis: isize,
    freq_axis: isize,
}

impl Default for Istft {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl Istft {
    /// The defaults, for a signal of `fs` samples a second.
    pub fn new(fs: impl Into<f64>) -> Self {
        let options = Options { scaling: Scaling::Spectrum, ..Options::new(fs.into()) };
        Self { options, boundary: true, time_axis: -1, freq_axis: -2 }
    }

    /// The taper of each segment: a [`Window`], or an array of weights.
    pub fn window(self, window: impl Into<Window>) -> Self {
        Self { options: Options { window: window.into(), ..self.options }, ..self }
    }

    /// The samples in a segment. By default, the even number that has so many bins on one side, or
    /// as many as there are bins on both.
    pub fn nperseg(self, nperseg: usize) -> Self {
        Self { options: Options { nperseg: Some(nperseg), ..self.options }, ..self }
    }

    /// The samples that a segment shares with the next. By default, half.
    pub fn noverlap(self, noverlap: usize) -> Self {
        Self { options: Options { noverlap: Some(noverlap), ..self.options }, ..self }
    }

    /// The length of the transforms. By default, the number of bins settles it.
    pub fn nfft(self, nfft: usize) -> Self {
        Self { options: Options { nfft: Some(nfft), ..self.options }, ..self }
    }

    /// Whether the spectra are one side of a real signal's, as by default.
    pub fn onesided(self, onesided: bool) -> Self {
        Self { options: Options { onesided, ..self.options }, ..self }
    }

    /// The unit of the spectra's squares.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { options: Options { scaling, ..self.options }, ..self }
    }

    /// Whether the signal had a boundary, which is cut off again, as by default.
    pub fn boundary(self, boundary: bool) -> Self {
        Self { boundary, ..self }
    }

    /// The axis of segments. By default, the last.
    pub fn time_axis(self, time_axis: isize) -> Self {
        Self { time_axis, ..self }
    }

    /// The axis of bins. By default, the last but one.
    pub fn freq_axis(self, freq_axis: isize) -> Self {
        Self { freq_axis, ..self }
    }

    fn sizes(&self, bins: usize) -> Result<Sizes> {
        let Options { nperseg, nfft, onesided, .. } = self.options;
        let natural = if onesided { 2 * bins.saturating_sub(1) } else { bins };
        let nperseg = nperseg.unwrap_or(natural);
        let is_odd = onesided && nperseg == natural + 1;
        let nfft = nfft.or(Some(if is_odd { nperseg } else { natural }));
        Sizes::of("istft", &Options { nperseg: Some(nperseg), nfft, ..self.options.clone() }, None)
    }
}

/// What [`istft`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reconstruction {
    /// The time of each sample, in the dtype of a spectrum's frequencies.
    pub times: Array,
    /// The shape of the spectra without the axis of bins, and with samples in place of segments.
    pub x: Array,
}

/// The signal whose [`stft`](super::stft) is nearest to some spectra, as `scipy.signal.istft`.
///
/// If the windows leave samples out, which cannot then be recovered, a warning is logged.
pub fn istft(spectra: &Array, options: Istft) -> Result<Reconstruction> {
    let Istft { options: Options { fs, onesided, scaling, .. }, time_axis, freq_axis, .. } =
        options;
    let (rank, device) = (spectra.ndim() as isize, spectra.device());
    if rank < 2 {
        bail!(Shape, "istft: the spectra need axes of frequency and of time, and have {rank}");
    }
    let (count, bins) = (spectra.extent(time_axis)?, spectra.extent(freq_axis)?);
    let (time_axis, freq_axis) = (time_axis.rem_euclid(rank), freq_axis.rem_euclid(rank));
    if time_axis == freq_axis {
        bail!(Value, "istft: time_axis and freq_axis are both {time_axis}");
    }
    let sizes @ Sizes { nperseg, step, nfft } = options.sizes(bins)?;
    let dtype = result_type(promoted([spectra]), DType::Complex64);
    let spectra = spectra.moveaxis([time_axis, freq_axis], [-2, -1])?.astype(dtype)?;

    let weights = options.options.window.weights(nperseg, nperseg)?;
    let gain = gain(&weights, scaling, fs) / nfft as f64;
    let taper = table(nperseg, |i| weights[i] * gain, dtype.real(), device)?;
    let frames = |range: Range<usize>| {
        let inverse = if onesided { fft::irfft } else { fft::ifft };
        let unscaled = fft::Options::default().n(nfft).norm(fft::Norm::Forward);
        let frames = inverse(&spectra.slice_axis(-2, range)?, unscaled)?;
        multiply(frames.slice_axis(-1, ..nperseg)?, &taper)
    };

    let x = if count == 0 {
        frames(0..0)?.slice_axis(-1, 0)?
    } else {
        let channels = spectra.shape()[..rank as usize - 2].iter();
        let bytes = channels.fold(nfft * dtype.size(), |all, &n| all.saturating_mul(n));
        let sums = overlap_add_in_blocks(Blocks::new(count, bytes, device), step, frames)?;
        let cut = if options.boundary { nperseg / 2 } else { 0 };
        let cover = cover(&weights, sizes, count, cut, dtype.real(), device)?;
        let x = flattened(&divide(sums, cover)?.eval()?)?;
        x.slice_axis(-1, cut..(count - 1) * step + nperseg - cut)?
    };
    let times = times(fs, (0.0, 1), 0..x.extent(-1)?, device)?;
    Ok(Reconstruction { times, x: x.moveaxis(-1, time_axis - isize::from(freq_axis < time_axis))? })
}

/// What divides the samples of `count` frames, in the shape that [`overlap_add`] gives. Those within
/// `cut` of an end will be dropped.
fn cover(
    weights: &[f64],
    Sizes { nperseg, step, .. }: Sizes,
    count: usize,
    cut: usize,
    dtype: DType,
    device: Device,
) -> Result<Array> {
    // Away from the ends it repeats, so a few frames show all that there is.
    let layers = nperseg.div_ceil(step);
    let few = count.min(layers + 1);
    let squares = table(nperseg, |i| weights[i].powi(2), dtype, device)?;
    let sums = overlap_add(&squares.broadcast_to([few, nperseg])?, step)?;
    let covered = greater(&sums, LEAST_COVER)?;
    let kept = covered.ravel()?.slice_axis(0, cut..(few - 1) * step + nperseg - cut)?;
    if !kept.all(..)?.item::<bool>()? {
        log::warn!("istft: the windows leave samples out (NOLA fails), so those are not recovered");
    }
    let sums = where_(covered, sums, 1)?.eval()?;
    let steady = sums.slice_axis(0, layers - 1)?.broadcast_to([count - few, step])?;
    concat([sums.slice_axis(0, ..layers)?, steady, sums.slice_axis(0, layers..)?], 0)
}

/// [`overlap_add`] of all the frames, of which `frames` gives a run at a time.
fn overlap_add_in_blocks(
    blocks: Blocks,
    step: usize,
    frames: impl Fn(Range<usize>) -> Result<Array>,
) -> Result<Array> {
    let mut unfinished: Option<Array> = None;
    let finished = blocks.join(-2, |range| {
        let count = range.len();
        let mut sums = overlap_add(&frames(range)?, step)?;
        if let Some(earlier) = &unfinished {
            sums = add(sums, padded(earlier, -2, (0, count))?)?;
        }
        unfinished = Some(sums.eval()?.slice_axis(-2, count..)?);
        sums.slice_axis(-2, ..count)
    })?;
    concat([finished].into_iter().chain(unfinished), -2)
}

/// The sum of frames, of shape `(.., count, len)`, that each start `step` after the one before. It
/// has rows of `step` samples, and zeros complete the last.
fn overlap_add(frames: &Array, step: usize) -> Result<Array> {
    let (&len, outer) = frames.shape().split_last().expect("frames have axes");
    let (count, layers) = (frames.extent(-2)?, len.div_ceil(step));
    let pieces =
        padded(frames, -1, (0, layers * step - len))?.reshape([outer, &[layers, step]].concat())?;
    // Piece `j` of frame `i` goes to row `i + j`. Either may be the one that is summed over.
    let pieces = if count < layers { pieces.swapaxes(-3, -2)? } else { pieces };
    let terms = count.min(layers);
    let pieces = padded(&pieces.flip(-2)?, -3, (terms - 1, terms - 1))?;
    linalg::diagonal(&pieces.sliding_window(terms, 1, -3)?.swapaxes(-3, -2)?, 0)?.sum(-1)
}

/// With its last two axes as one.
fn flattened(rows: &Array) -> Result<Array> {
    let (outer, last) = rows.shape().split_at(rows.ndim() - 2);
    rows.reshape([outer, &[last[0] * last[1]]].concat())
}
