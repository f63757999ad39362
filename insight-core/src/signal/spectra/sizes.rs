//! The lengths of segments, and their window, as options and a signal's length settle them.

use super::options::{Options, Scaling};
use crate::error::bail;
use crate::signal::Window;
use crate::signal::host::positive;
use crate::{Array, Result};

#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    pub nperseg: usize,
    /// From the start of one segment to that of the next.
    pub step: usize,
    pub nfft: usize,
}

impl Sizes {
    /// For a signal of `len` samples, or for a stream.
    pub(super) fn of(name: &str, options: &Options, len: Option<usize>) -> Result<Self> {
        positive(name, "the sample rate", options.fs)?;
        let (wanted, can_shrink) = match &options.window {
            Window::Weights(weights) => (weights_len(name, weights, options.nperseg)?, false),
            _ => (options.nperseg.unwrap_or(options.usual_nperseg), true),
        };
        let len = len.unwrap_or(wanted);
        let nperseg = wanted.min(len);
        let noverlap = options.noverlap.unwrap_or_else(|| (options.usual_overlap)(nperseg));
        let nfft = options.nfft.unwrap_or(nperseg);
        let short = || format!("{name}: a signal of {len} samples is too short for");
        if wanted == 0 {
            bail!(Value, "{name}: nperseg is 0, and a segment needs at least one sample");
        } else if noverlap >= wanted {
            bail!(Value, "{name}: noverlap ({noverlap}) is not less than nperseg ({wanted})");
        } else if len < wanted && !can_shrink {
            bail!(Value, "{} a window of {wanted}", short());
        } else if len <= noverlap {
            bail!(Value, "{} nperseg {wanted} and noverlap {noverlap}", short());
        } else if nfft < nperseg {
            bail!(Value, "{name}: nfft ({nfft}) is less than nperseg ({nperseg})");
        } else if nfft > MOST_BINS {
            bail!(Value, "{name}: transforms of length {nfft} are too long");
        } else if len < wanted {
            log::warn!("{} nperseg {wanted}; using {len}", short());
        }
        Ok(Self { nperseg, step: nperseg - noverlap, nfft })
    }

    /// How many whole segments a signal has.
    pub(super) fn count(self, len: usize) -> usize {
        len.checked_sub(self.nperseg).map_or(0, |spare| spare / self.step + 1)
    }
}

/// The most that an array of the widest dtype could hold.
const MOST_BINS: usize = isize::MAX as usize / 16;

/// What divides the transform of a segment with these weights, to give the root of a power's unit.
pub(super) fn gain(weights: &[f64], scaling: Scaling, fs: f64) -> f64 {
    match scaling {
        Scaling::Density => (fs * weights.iter().map(|w| w * w).sum::<f64>()).sqrt(),
        Scaling::Spectrum => weights.iter().sum::<f64>().abs(),
    }
}

fn weights_len(name: &str, weights: &Array, nperseg: Option<usize>) -> Result<usize> {
    if weights.dtype().is_complex() {
        bail!(DType, "{name}: a window is real, not {}", weights.dtype());
    }
    match (weights.shape(), nperseg) {
        (&[len], Some(nperseg)) if nperseg != len => {
            bail!(Shape, "{name}: a segment has {nperseg} samples, and the window {len} weights")
        }
        (&[len], _) => Ok(len),
        (shape, _) => bail!(Shape, "{name}: a window has one axis, not shape {shape:?}"),
    }
}
