//! Decodes one packet, and checks its checksums.

use std::io::{self, Cursor};

use claxon::frame::FrameReader;
use flac_codec::metadata::Streaminfo;
use flac_codec::stream::{ChannelAssignment, Frame, FrameHeader, SubframeWidth};

use crate::io::file::refuse;

#[derive(Default)]
pub(super) struct Packet {
    /// The number of its first frame in the file.
    pub first: u64,
    pub frames: usize,
    /// One channel after another.
    pub planes: Vec<i32>,
    /// How many bytes it takes in the file.
    pub len: usize,
}

impl Packet {
    /// Whether some bytes begin with the code that every packet does.
    pub(super) fn may_start(bytes: &[u8]) -> bool {
        matches!(bytes, [0xff, 0xf8 | 0xf9, ..])
    }

    /// The one at the start of `bytes`. If they end before it does, that is `UnexpectedEof`.
    pub(super) fn decode(bytes: &[u8], info: &Streaminfo, buffer: Vec<i32>) -> io::Result<Self> {
        let header = FrameHeader::read(&mut &*bytes, info)?;
        let frames = usize::from(u16::from(header.block_size));
        // Packets of one size are numbered, and others give their first frame.
        let step = if header.blocking_strategy { 1 } else { info.maximum_block_size.into() };
        let first = header.frame_number.0 * step;

        // Claxon is over twice as fast, but lacks escaped residuals and the rarer sample sizes.
        let mut rest = Cursor::new(bytes);
        let (planes, len) = match FrameReader::new(&mut rest).read_next_or_eof(buffer) {
            Ok(Some(block)) => (block.into_buffer(), rest.position() as usize),
            Err(claxon::Error::IoError(error)) => return Err(error),
            _ => decode_any(bytes, info)?,
        };
        if planes.len() != frames * usize::from(info.channels.get()) {
            refuse!("its residuals do not fill its channels");
        }
        Ok(Self { first, frames, planes, len })
    }

    pub(super) fn end(&self) -> u64 {
        self.first + self.frames as u64
    }
}

/// Unlike that crate's own readers, this does no arithmetic until the checksum has passed.
fn decode_any(bytes: &[u8], info: &Streaminfo) -> io::Result<(Vec<i32>, usize)> {
    let mut rest = bytes;
    let Frame { header, subframes } = Frame::read(&mut rest, info)?;
    let widen = |subframe: &SubframeWidth| match subframe {
        SubframeWidth::Common(samples) => samples.decode().map(i64::from).collect(),
        SubframeWidth::Wide(samples) => samples.decode().collect(),
    };
    let mut planes: Vec<Vec<i64>> = subframes.iter().map(widen).collect();
    if let [first, second] = &mut planes[..] {
        for (a, b) in first.iter_mut().zip(second) {
            (*a, *b) = match header.channel_assignment {
                ChannelAssignment::Independent(_) => (*a, *b),
                ChannelAssignment::LeftSide => (*a, a.wrapping_sub(*b)),
                ChannelAssignment::SideRight => (a.wrapping_add(*b), *b),
                ChannelAssignment::MidSide => {
                    let right = *a - (*b >> 1);
                    (right.wrapping_add(*b), right)
                }
            };
        }
    }
    Ok((planes.iter().flatten().map(|&sample| sample as i32).collect(), bytes.len() - rest.len()))
}
