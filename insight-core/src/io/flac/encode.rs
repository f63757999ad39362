//! Writes a FLAC file.

use std::io::{self, BufWriter};

use flac_codec::encode::{FlacSampleWriter, Options};

use crate::io::draft::{Draft, Output};
use crate::io::file::reject;
use crate::io::frames::{Block, Layout, Number, quantise};

pub(in crate::io) struct Encoder {
    writer: Box<FlacSampleWriter<BufWriter<Output>>>,
    bits: u32,
}

impl Encoder {
    pub(in crate::io) fn new(draft: &Draft, layout: Layout, rate: u32) -> io::Result<Self> {
        let Layout { number, channels, .. } = layout;
        if !matches!(number, Number::I16 | Number::I24) {
            reject!(Value, "the encoding of a FLAC file must be 16- or 24-bit PCM");
        }
        if !(1..=8).contains(&channels) {
            reject!(Shape, "a FLAC file has 1 to 8 channels, not {channels}");
        }
        if !(1..1 << 20).contains(&rate) {
            reject!(Value, "a FLAC file has a rate of 1 to 1048575 Hz, not {rate} Hz");
        }
        if !draft.can_seek() {
            reject!(Io, "a FLAC file's header is written last, which a pipe does not allow");
        }
        let (output, bits) =
            (BufWriter::with_capacity(1 << 16, draft.output()), 8 * number.width() as u32);
        let writer =
            FlacSampleWriter::new(output, Options::default(), rate, bits, channels as u8, None)?;
        Ok(Self { writer: Box::new(writer), bits })
    }

    pub(in crate::io) fn write(&mut self, block: &Block) -> io::Result<()> {
        block.each(|values| {
            let steps: Vec<_> = values.iter().map(|&value| quantise(value, self.bits)).collect();
            Ok(self.writer.write(&steps)?)
        })
    }

    pub(in crate::io) fn finish(self) -> io::Result<()> {
        match self.writer.finalize() {
            // The first header, which gives no length, is right for an empty file.
            Ok(()) | Err(flac_codec::Error::NoSamples) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}
