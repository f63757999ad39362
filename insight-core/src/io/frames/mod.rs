//! Samples that lie side by side, a frame of all the channels at a time, as in WAV, IQ and SigMF.

mod block;
mod number;
mod reader;

use super::file::Endian;
use crate::{Array, DType};
pub(super) use block::Block;
pub(super) use number::{Number, quantise};
pub(super) use reader::{FrameReader, Run, past_the_end};

/// How a frame is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub number: Number,
    pub endian: Endian,
    /// Whether a sample is two numbers, the real part first.
    pub complex: bool,
    pub channels: usize,
}

impl Layout {
    /// In bytes.
    pub(super) fn frame_len(&self) -> u64 {
        (self.channels * self.number.width()) as u64 * (1 + u64::from(self.complex))
    }

    pub(super) fn dtype(&self) -> DType {
        match (self.complex, self.number.needs_double()) {
            (false, false) => DType::F32,
            (false, true) => DType::F64,
            (true, false) => DType::Complex64,
            (true, true) => DType::Complex128,
        }
    }
}

/// The shape of some frames. One channel has no axis.
pub(super) fn shape(frames: usize, channels: usize) -> Vec<usize> {
    if channels == 1 { vec![frames] } else { vec![frames, channels] }
}

/// How many channels an array would have as frames.
pub(super) fn channels_of(samples: &Array) -> usize {
    samples.shape().get(1).copied().unwrap_or(1)
}
