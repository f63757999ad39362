//! Reads frames from wherever in a file they lie.

use std::io;
use std::path::Path;

use super::{Layout, shape};
use crate::Array;
use crate::array::Intake;
use crate::io::file::{refuse, reject};
use crate::io::input::{Input, in_pieces};

/// Frames with no other bytes among them. They last until the next run's first.
#[derive(Clone, Copy)]
pub(in crate::io) struct Run {
    pub first: u64,
    /// In bytes, from the start of the file.
    pub offset: u64,
}

pub(in crate::io) struct FrameReader {
    input: Input,
    layout: Layout,
    /// In order, the first at frame 0.
    runs: Vec<Run>,
    /// How many frames a file has. Of a pipe there is at best a header's word.
    frames: Option<u64>,
    position: u64,
}

impl FrameReader {
    /// The frames in `len` bytes from `start`, or in the rest of the file, as far as they are there.
    pub(in crate::io) fn new(
        input: Input,
        layout: Layout,
        start: u64,
        len: Option<u64>,
    ) -> io::Result<Self> {
        if input.len().is_none() && start < input.position() {
            refuse!("it is a pipe, and its samples come before their format");
        }
        let frames = match (len, input.len().map(|all| all.saturating_sub(start))) {
            (Some(len), Some(there)) if there < len => {
                warn_cut_short(input.path(), len - there);
                Some(there / layout.frame_len())
            }
            (Some(len), _) => Some(len / layout.frame_len()),
            (None, there) => there.map(|there| whole_frames(input.path(), there, layout)),
        };
        let runs = vec![Run { first: 0, offset: start }];
        Ok(Self { input, layout, runs, frames, position: 0 })
    }

    /// Runs that the caller has seen the file to be long enough for. The last has `rest` bytes.
    pub(in crate::io) fn of_runs(input: Input, layout: Layout, runs: Vec<Run>, rest: u64) -> Self {
        let frames = runs[runs.len() - 1].first + whole_frames(input.path(), rest, layout);
        Self { input, layout, runs, frames: Some(frames), position: 0 }
    }

    pub(in crate::io) fn channels(&self) -> usize {
        self.layout.channels
    }

    pub(in crate::io) fn frames(&self) -> Option<u64> {
        self.frames
    }

    pub(in crate::io) fn position(&self) -> u64 {
        self.position
    }

    pub(in crate::io) fn seek(&mut self, frame: u64) -> io::Result<()> {
        if let Some(frames) = self.frames.filter(|&frames| frame > frames) {
            return Err(past_the_end(frame, frames));
        }
        if self.input.len().is_none() && frame < self.position {
            reject!(Io, "it is a pipe, in which there is no going back to frame {frame}");
        }
        self.position = frame;
        Ok(())
    }

    /// The next frames: as many as there are, up to `most`.
    pub(in crate::io) fn read(&mut self, most: usize) -> io::Result<Array> {
        let Layout { number, endian, channels, .. } = self.layout;
        let (dtype, frame) = (self.layout.dtype(), self.layout.frame_len());
        let end = self.position.saturating_add(most as u64).min(self.frames.unwrap_or(u64::MAX));
        let is_file = self.input.len().is_some();
        let expected = ((end - self.position) as usize).saturating_mul(channels * dtype.size());
        let mut intake =
            Intake::new(dtype, is_file.then_some(expected)).map_err(io::Error::other)?;

        let (mut at, mut floats) = (self.position, Vec::new());
        while at < end {
            let next = self.runs.partition_point(|run| run.first <= at);
            let Run { first, offset } = self.runs[next - 1];
            let stop = self.runs.get(next).map_or(end, |run| run.first.min(end));
            self.input.go_to((at - first).saturating_mul(frame).saturating_add(offset))?;
            let wanted = (stop - at).saturating_mul(frame);
            let found = in_pieces(&mut self.input, wanted, |piece| {
                intake.push(number.decode(endian, piece, &mut floats)).map_err(io::Error::other)
            })?;
            at += found / frame;
            if found < wanted {
                if is_file {
                    refuse!("it has been cut short, at frame {at}, since it was opened");
                }
                self.end_pipe(at, found % frame);
                break;
            }
        }
        let samples = intake.finish(&shape((at - self.position) as usize, channels));
        self.position = at;
        samples.map_err(io::Error::other)
    }

    /// Notes that a pipe has ended after some whole frames and `spare` bytes.
    fn end_pipe(&mut self, frames: u64, spare: u64) {
        let promised = self.frames.unwrap_or(frames + u64::from(spare > 0));
        if promised > frames {
            warn_cut_short(
                self.input.path(),
                (promised - frames) * self.layout.frame_len() - spare,
            );
        }
        self.frames = Some(frames);
    }
}

/// Warns if there are bytes to spare.
fn whole_frames(path: &Path, len: u64, layout: Layout) -> u64 {
    let frame = layout.frame_len();
    if !len.is_multiple_of(frame) {
        warn_cut_short(path, frame - len % frame);
    }
    len / frame
}

fn warn_cut_short(path: &Path, missing: u64) {
    log::warn!("{} is cut short by {missing} bytes", path.display());
}

pub(in crate::io) fn past_the_end(frame: u64, frames: u64) -> io::Error {
    let message = format!("there is no seeking to frame {frame} of {frames}");
    io::Error::other(crate::Error::new(crate::ErrorKind::Index, message))
}
