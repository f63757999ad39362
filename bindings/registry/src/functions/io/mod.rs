//! Files. Whatever the format, a reader has `read` and `close`, and a writer has `write`, `close` and
//! `discard`. The bindings go by those names.

mod audio;
mod csv;
mod iq;
mod numpy;
mod sigmf;

use std::path::PathBuf;

use super::prelude::*;
use crate::function::Module;

pub(super) const MODULE: Module = Module {
    name: "io",
    groups: &[
        ("Audio files", audio::FUNCTIONS),
        ("Raw radio samples", iq::FUNCTIONS),
        ("SigMF recordings", sigmf::FUNCTIONS),
        ("CSV files", csv::FUNCTIONS),
        ("NumPy files", numpy::FUNCTIONS),
    ],
};

/// Reads onto a device, or else onto the default one.
fn onto<T>(device: Option<Device>, read: impl FnOnce() -> Result<T>) -> Result<T> {
    device.map_or_else(Device::current, Ok)?.scope(read)
}

/// A reader, until it is closed.
struct Reading<T> {
    path: PathBuf,
    reader: Option<T>,
    /// How much `read` gives by default.
    block: usize,
    device: Option<Device>,
}

impl<T> Reading<T> {
    fn open(
        path: PathBuf,
        block: usize,
        device: Option<Device>,
        open: impl FnOnce(PathBuf) -> Result<T>,
    ) -> Result<Object<Self>> {
        if block == 0 {
            return refuse(format!("cannot read {}: `block` cannot be 0", path.display()));
        }
        let reader = Some(open(path.clone())?);
        Ok(Object::new(Self { path, reader, block, device }))
    }

    fn get(&mut self) -> Result<&mut T> {
        let closed = || refuse(format!("the reader of {} is closed", self.path.display()));
        self.reader.as_mut().map_or_else(closed, Ok)
    }

    fn read(
        &mut self,
        count: Option<usize>,
        read: fn(&mut T, usize) -> Result<Option<Array>>,
    ) -> Result<Option<Array>> {
        let count = count.unwrap_or(self.block);
        onto(self.device, || read(self.get()?, count))
    }

    /// A negative position counts from the end.
    fn seek(
        &mut self,
        Position(at): Position,
        frames: fn(&T) -> Option<u64>,
        seek: fn(&mut T, u64) -> Result<()>,
    ) -> Result<()> {
        let origin = if at < 0 { frames(self.get()?) } else { Some(0) };
        let Some(frame) = origin.and_then(|origin| origin.checked_add_signed(at as i64)) else {
            let (path, back) = (self.path.display(), at.unsigned_abs());
            let message = format!("seek: {path} is not known to have {back} frames");
            return Err(ins::Error::new(ins::ErrorKind::Index, message));
        };
        seek(self.get()?, frame)
    }

    fn close(&mut self) -> Result<()> {
        self.reader = None;
        Ok(())
    }
}

/// A writer, until it is closed or discarded.
struct Writing<T> {
    path: PathBuf,
    writer: Option<T>,
}

impl<T> Writing<T> {
    fn create(path: PathBuf, create: impl FnOnce(PathBuf) -> Result<T>) -> Result<Object<Self>> {
        let writer = Some(create(path.clone())?);
        Ok(Object::new(Self { path, writer }))
    }

    fn get(&mut self) -> Result<&mut T> {
        let closed = || refuse(format!("the writer of {} is closed", self.path.display()));
        self.writer.as_mut().map_or_else(closed, Ok)
    }

    fn close(&mut self, close: fn(T) -> Result<()>) -> Result<()> {
        self.writer.take().map_or(Ok(()), close)
    }

    fn discard(&mut self) -> Result<()> {
        self.writer = None;
        Ok(())
    }
}

/// Those who leave the rest to a collector may well expect it to save their work.
impl<T> Drop for Writing<T> {
    fn drop(&mut self) {
        if self.writer.is_some() {
            log::warn!("{} was not saved, since its writer was not closed", self.path.display());
        }
    }
}
