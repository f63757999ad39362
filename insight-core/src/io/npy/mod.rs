//! NumPy's `.npy` files: a header, then one array's bytes.

mod header;

use std::io::{self, Read, Write};
use std::path::Path;

use super::draft;
use super::file::{Endian, reading, refuse};
use super::input::{Input, in_pieces};
use crate::array::Intake;
use crate::{Array, ErrorKind, Result};
use header::Header;

/// Reads a `.npy` file of any version, byte order and memory order, as `numpy.load` does.
///
/// Dtypes that Insight lacks (objects, records, strings, dates, `float16`) are errors.
///
/// ```
/// # use insight_core::{Array, io};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("x.npy");
/// io::save(&path, &Array::from_slice(&[1u8, 2, 3, 4], [2, 2])?)?;
/// assert_eq!(io::load(&path)?.to_vec::<u8>()?, [1, 2, 3, 4]);
/// # Ok::<(), insight_core::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Array> {
    reading(path.as_ref(), || {
        let input = Input::open(path.as_ref())?;
        let file_len = input.len();
        read(input, file_len)
    })
}

/// Writes a `.npy` file. Unlike `numpy.save`, it adds no extension to the path.
pub fn save(path: impl AsRef<Path>, array: &Array) -> Result<()> {
    draft::write(path.as_ref(), |writer| write(writer, array))
}

/// An array that is whole, but that Insight has no dtype for, is an `Unsupported` error.
pub(super) fn read(mut reader: impl Read, file_len: Option<u64>) -> io::Result<Array> {
    let Header { dtype, endian, fortran_order, mut shape } = Header::read(&mut reader)?;
    let Some(len) = shape.iter().try_fold(dtype.size(), |len, &n| len.checked_mul(n)) else {
        refuse!("its shape {shape:?} is too large");
    };
    let expected = file_len.is_some_and(|file_len| len as u64 <= file_len).then_some(len);
    let mut intake = Intake::new(dtype, expected).map_err(io::Error::other)?;
    let found = in_pieces(reader, len as u64, |piece| {
        if endian != Endian::NATIVE {
            piece.chunks_exact_mut(dtype.real().size()).for_each(<[u8]>::reverse);
        }
        intake.push(piece).map_err(io::Error::other)
    })?;
    if found < len as u64 {
        refuse!("it is cut short: its data has {found} of {len} bytes");
    }
    if fortran_order {
        shape.reverse();
    }
    match intake.finish(&shape) {
        Ok(array) if fortran_order => array.transpose().map_err(io::Error::other),
        Err(error) if error.kind() == ErrorKind::Shape => refuse!("{error}"),
        other => other.map_err(io::Error::other),
    }
}

pub(super) fn write(writer: &mut impl Write, array: &Array) -> io::Result<()> {
    let bytes = array.to_bytes().map_err(io::Error::other)?;
    writer.write_all(&header::encode(array.dtype(), array.shape()))?;
    writer.write_all(&bytes)
}
