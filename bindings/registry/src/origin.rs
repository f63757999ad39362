//! The one place where axes and positions change between counting from zero and from one.

use insight_core::{self as ins, Array, DType, Error, ErrorKind, Result, Scalar};

use crate::kind::Kind;
use crate::value::Value;

/// What a language calls the first axis, and the first position along it. In both, −1 is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// As in Rust, C and Python.
    Zero,
    /// As in Lua and Julia, where 0 is an error.
    One,
}

impl Origin {
    /// One of the language's axes or positions, as the core counts it.
    pub fn number_in(self, number: i128) -> Result<i128> {
        match (self, number) {
            (Self::One, 0) => Err(zero()),
            (Self::One, 1..) => Ok(number - 1),
            _ => Ok(number),
        }
    }

    /// An array of the language's positions, as the core counts them. A mask stays as it is.
    pub fn positions_in(self, positions: Array) -> Result<Array> {
        if self == Self::Zero || positions.dtype() == DType::Bool {
            return Ok(positions);
        }
        if ins::equal(&positions, 0)?.any(..)?.item()? {
            return Err(zero());
        }
        ins::where_(ins::greater(&positions, 0)?, ins::subtract(&positions, 1)?, &positions)
    }

    /// A result or a default of some kind, with its axes and positions as the language counts them.
    pub fn out(self, kind: Kind, value: Value) -> Result<Value> {
        if self == Self::Zero {
            return Ok(value);
        }
        Ok(match (kind.of(&value), value) {
            (Kind::Axis | Kind::Position, Value::Scalar(Scalar::Int(number @ 0..))) => {
                Value::Scalar(Scalar::Int(number + 1))
            }
            (Kind::Indices, Value::Array(at)) => {
                Value::Array(ins::where_(ins::less(&at, 0)?, &at, ins::add(&at, 1)?)?)
            }
            (kind, Value::List(items)) => {
                let items = items.into_iter().enumerate();
                let items = items.map(|(at, item)| self.out(kind.item(at), item));
                Value::List(items.collect::<Result<_>>()?)
            }
            (kind, Value::Named(items)) => {
                let convert = |(name, item): (String, _)| {
                    self.out(kind.field(&name), item).map(|item| (name, item))
                };
                Value::Named(items.into_iter().map(convert).collect::<Result<_>>()?)
            }
            (_, value) => value,
        })
    }
}

fn zero() -> Error {
    Error::new(ErrorKind::Index, "axes and indices count from 1, so 0 is not one")
}
