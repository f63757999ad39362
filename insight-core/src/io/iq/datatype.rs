//! SigMF's names for the ways to store a sample.

use std::path::Path;
use std::str::FromStr;
use std::{fmt, io};

use crate::error::bail;
use crate::io::file::{Endian, extension, reject};
use crate::io::frames::{Layout, Number};
use crate::{DType, Error, Result};

const NUMBERS: [(&str, Number); 8] = [
    ("f32", Number::F32),
    ("f64", Number::F64),
    ("i8", Number::I8),
    ("i16", Number::I16),
    ("i32", Number::I32),
    ("u8", Number::U8),
    ("u16", Number::U16),
    ("u32", Number::U32),
];

/// How a radio sample is stored. It is parsed from SigMF's name for it, such as `ci16_le`.
///
/// That is `c` for complex (I, then Q) or `r` for real; then `f32`, `f64`, `i8`, `i16`, `i32`, `u8`,
/// `u16` or `u32`; then `_be` for big-endian, or else `_le` or nothing.
///
/// An integer `v` of `n` bits stands for `v / 2ⁿ⁻¹`, less one if it is unsigned. Arrays have single
/// precision, but for `f64`, `i32` and `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datatype {
    complex: bool,
    number: Number,
    endian: Endian,
}

impl Datatype {
    /// The one that holds a dtype of floats as it is.
    pub(in crate::io) fn holding(dtype: DType) -> Self {
        let number = if dtype.real() == DType::F64 { Number::F64 } else { Number::F32 };
        Self { complex: dtype.is_complex(), number, endian: Endian::Little }
    }

    /// The one that an extension gives, by SigMF's name or by that of a common program.
    pub(super) fn of_path(path: &Path) -> io::Result<Self> {
        let extension = extension(path);
        let name = match extension.as_str() {
            "cfile" | "fc32" => "cf32",
            "fc64" => "cf64",
            "cs8" | "sc8" => "ci8",
            "cs16" | "sc16" => "ci16",
            name => name,
        };
        name.parse().or_else(|_| {
            reject!(
                Value,
                "its extension does not say what it holds; give a `datatype` such as \"cf32\""
            )
        })
    }

    pub(in crate::io) fn layout(self, channels: usize) -> io::Result<Layout> {
        /// More than any receiver has, and so few that no frame's length overflows.
        const MOST_CHANNELS: usize = 1 << 24;

        if !(1..=MOST_CHANNELS).contains(&channels) {
            reject!(Value, "there must be 1 to {MOST_CHANNELS} channels, not {channels}");
        }
        let Self { complex, number, endian } = self;
        Ok(Layout { number, endian, complex, channels })
    }
}

impl FromStr for Datatype {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (rest, endian) = match name.strip_suffix("_be") {
            Some(rest) => (rest, Endian::Big),
            None => (name.strip_suffix("_le").unwrap_or(name), Endian::Little),
        };
        let number = NUMBERS.iter().find(|(own, _)| rest.strip_prefix(['c', 'r']) == Some(own));
        let Some(&(_, number)) = number else {
            let numbers = NUMBERS.map(|(name, _)| name).join(", ");
            bail!(
                Value,
                "{name:?} is not a datatype: c or r, one of {numbers}, and maybe _le or _be"
            );
        };
        let endian = if number.width() == 1 { Endian::Little } else { endian };
        Ok(Self { complex: rest.starts_with('c'), number, endian })
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, _) = NUMBERS.iter().find(|it| it.1 == self.number).ok_or(fmt::Error)?;
        let endian = match self.endian {
            _ if self.number.width() == 1 => "",
            Endian::Little => "_le",
            Endian::Big => "_be",
        };
        write!(f, "{}{number}{endian}", if self.complex { 'c' } else { 'r' })
    }
}
