//! Samples on their way to a file.

use std::io;

use super::Layout;
use crate::io::file::reject;
use crate::{Array, DType};

/// Samples that have passed every check, so that a writer takes all of a block or none of it.
pub(in crate::io) struct Block {
    layout: Layout,
    frames: u64,
    bytes: Vec<u8>,
    is_double: bool,
}

impl Block {
    pub(in crate::io) fn new(samples: &Array, layout: Layout) -> io::Result<Self> {
        let (dtype, channels) = (samples.dtype(), layout.channels);
        let frames = match *samples.shape() {
            [frames] if channels == 1 => frames,
            [frames, given] if given == channels => frames,
            ref shape => {
                let mono = if channels == 1 { "(frames,) or " } else { "" };
                reject!(
                    Shape,
                    "the samples must have shape {mono}(frames, {channels}), not {shape:?}"
                )
            }
        };
        if layout.complex && !dtype.is_complex() {
            reject!(DType, "the samples must be complex, as the datatype is, not {dtype}");
        }
        if !layout.complex && !dtype.is_float() {
            reject!(DType, "the samples must be real floats with full scale at ±1, not {dtype}");
        }
        let bytes = samples.to_bytes().map_err(io::Error::other)?;
        let is_double = dtype.real() == DType::F64;
        let block = Self { layout, frames: frames as u64, bytes, is_double };
        if !layout.number.is_float() {
            block.each(|values| {
                if values.iter().fold(false, |any, value| any | value.is_nan()) {
                    reject!(Value, "a sample is NaN, which a file of integers cannot hold");
                }
                Ok(())
            })?;
        }
        Ok(block)
    }

    pub(in crate::io) fn frames(&self) -> u64 {
        self.frames
    }

    /// Hands over its numbers in pieces that suit the cache.
    pub(in crate::io) fn each(
        &self,
        mut take: impl FnMut(&[f64]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut values = Vec::new();
        self.bytes.chunks(1 << 17).try_for_each(|piece| {
            values.clear();
            if self.is_double {
                values.extend(piece.as_chunks().0.iter().map(|&x| f64::from_ne_bytes(x)));
            } else {
                values
                    .extend(piece.as_chunks().0.iter().map(|&x| f64::from(f32::from_ne_bytes(x))));
            }
            take(&values)
        })
    }

    /// The same, as the file stores them.
    pub(in crate::io) fn store(
        &self,
        mut take: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut stored = Vec::new();
        self.each(|values| {
            self.layout.number.encode(self.layout.endian, values, &mut stored);
            take(&stored)
        })
    }
}
