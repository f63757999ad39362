//! What every format shares: cautious reading, and errors that name the file.

use std::io::{self, Read};
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Returns an error about a file's contents.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err(std::io::Error::new(std::io::ErrorKind::InvalidData, format!($($message)*)))
    };
}

/// Returns an error of a class about an argument, from a step of [`reading`] or [`writing`].
macro_rules! reject {
    ($kind:ident, $($message:tt)*) => {
        return Err(std::io::Error::other($crate::Error::new(
            $crate::ErrorKind::$kind,
            format!($($message)*),
        )))
    };
}
pub(super) use {refuse, reject};

/// Runs a step of reading a file, which passes an [`Error`] out by way of [`io::Error::other`].
pub(super) fn reading<T>(path: &Path, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
    step().map_err(|error| explain("read", path, &error))
}

/// The same for a step of writing.
pub(super) fn writing<T>(path: &Path, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
    step().map_err(|error| explain("write", path, &error))
}

/// A path's extension, in lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn explain(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(classify(error), format!("cannot {verb} {}: {error}", path.display()))
        .with_os_code(error.raw_os_error())
}

/// Says which part of a file an error is about.
pub(super) fn within(part: &str, error: &io::Error) -> io::Error {
    io::Error::other(Error::new(classify(error), format!("{part}: {error}")))
}

fn classify(error: &io::Error) -> ErrorKind {
    use io::ErrorKind::{InvalidData, InvalidInput, OutOfMemory, UnexpectedEof, Unsupported};

    let own = error.get_ref().and_then(|inner| inner.downcast_ref::<Error>());
    own.map(Error::kind).unwrap_or(match error.kind() {
        OutOfMemory => ErrorKind::OutOfMemory,
        InvalidData | InvalidInput | UnexpectedEof | Unsupported
            if error.raw_os_error().is_none() =>
        {
            ErrorKind::Format
        }
        _ => ErrorKind::Io,
    })
}

/// Reads until the end or the limit. The result grows with what arrives, so the limit may be a lie.
pub(super) fn read_up_to(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads `len` bytes, which are the named part of the file.
pub(super) fn read_part(reader: impl Read, len: u64, part: &str) -> io::Result<Vec<u8>> {
    let bytes = read_up_to(reader, len)?;
    if (bytes.len() as u64) < len {
        refuse!("it is cut short: its {part} has {} of {len} bytes", bytes.len());
    }
    Ok(bytes)
}

/// The order of the bytes of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Endian {
    Little,
    Big,
}

impl Endian {
    pub(super) const NATIVE: Self =
        if cfg!(target_endian = "big") { Self::Big } else { Self::Little };

    /// The value of at most eight bytes.
    #[inline]
    pub(super) fn unsigned(self, bytes: &[u8]) -> u64 {
        let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, push),
            Self::Big => bytes.iter().fold(0, push),
        }
    }
}
