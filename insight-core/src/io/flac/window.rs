//! The part of a FLAC file that is in memory, and the packets that can be found there.

use std::io::{self, Read};

use flac_codec::metadata::Streaminfo;

use super::packet::Packet;
use crate::io::input::Input;

/// How many bytes are read at a time, unless a packet needs more.
const STEP: usize = 1 << 17;

pub(super) struct Window {
    input: Input,
    /// What came just before the input's position.
    bytes: Vec<u8>,
    used: usize,
}

impl Window {
    pub(super) fn new(input: Input) -> Self {
        Self { input, bytes: Vec::new(), used: 0 }
    }

    pub(super) fn file_len(&self) -> Option<u64> {
        self.input.len()
    }

    /// Where in the file the next packet is looked for.
    pub(super) fn offset(&self) -> u64 {
        self.input.position() - (self.bytes.len() - self.used) as u64
    }

    pub(super) fn go_to(&mut self, offset: u64) -> io::Result<()> {
        self.input.go_to(offset)?;
        self.used = self.bytes.len();
        Ok(())
    }

    /// The next packet, unless the file ends here.
    pub(super) fn next(
        &mut self,
        info: &Streaminfo,
        mut buffer: Vec<i32>,
    ) -> io::Result<Option<Packet>> {
        loop {
            match Packet::decode(&self.bytes[self.used..], info, std::mem::take(&mut buffer)) {
                Ok(packet) => {
                    self.used += packet.len;
                    return Ok(Some(packet));
                }
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
                Err(_) if self.read_more()? => {}
                Err(_) if self.bytes.is_empty() => return Ok(None),
                Err(error) => return Err(error),
            }
        }
    }

    /// Undoes the call of [`next`](Self::next) that gave a packet.
    pub(super) fn step_back(&mut self, packet: &Packet) {
        self.used -= packet.len;
    }

    /// The first sound packet that starts before the byte `limit`.
    pub(super) fn find(&mut self, info: &Streaminfo, limit: u64) -> io::Result<Option<Packet>> {
        while self.offset() < limit {
            match self.bytes[self.used..].first_chunk().copied() {
                None if self.read_more()? => continue,
                None => break,
                Some([0xff, 0xf8 | 0xf9]) => {
                    if let Ok(found) = self.next(info, Vec::new()) {
                        return Ok(found);
                    }
                }
                Some(_) => {}
            }
            self.used += 1;
        }
        Ok(None)
    }

    /// Whether there was more.
    fn read_more(&mut self) -> io::Result<bool> {
        self.bytes.drain(..self.used);
        self.used = 0;
        let step = STEP.max(self.bytes.len());
        self.bytes.try_reserve(step)?;
        Ok((&mut self.input).take(step as u64).read_to_end(&mut self.bytes)? > 0)
    }
}
