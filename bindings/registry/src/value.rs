//! What passes between a binding and a function.

use std::any::Any;
use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use insight_core::{Array, DType, Device, Scalar};

/// An argument or a result.
#[derive(Clone, Debug)]
pub enum Value {
    /// Nothing.
    None,
    /// A plain number, or true or false.
    Scalar(Scalar),
    /// A string.
    Text(String),
    /// The name of a file.
    Path(PathBuf),
    /// A dtype.
    DType(DType),
    /// A device.
    Device(Device),
    /// An array.
    Array(Array),
    /// A list, a tuple, or the parts of a record.
    List(Vec<Value>),
    /// Values under names.
    Named(Vec<(String, Value)>),
    /// An object.
    Object(Handle),
}

/// In a few words, for error messages.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 4;

        match self {
            Self::None => f.write_str("none"),
            Self::Scalar(Scalar::Bool(truth)) => truth.fmt(f),
            Self::Scalar(Scalar::Int(number)) => number.fmt(f),
            Self::Scalar(Scalar::Float(number)) => write!(f, "{number:?}"),
            Self::Scalar(Scalar::Complex(number)) => number.fmt(f),
            Self::Scalar(other) => write!(f, "{other:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Path(path) => write!(f, "{path:?}"),
            Self::DType(dtype) => write!(f, "the dtype {dtype}"),
            Self::Device(device) => write!(f, "the device {device}"),
            Self::Array(x) => write!(f, "a {}-dimensional array of {}", x.ndim(), x.dtype()),
            Self::List(items) if items.len() <= MOST_SHOWN => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "({})", items.join(", "))
            }
            Self::List(items) => write!(f, "a list of {} items", items.len()),
            Self::Named(_) => f.write_str("a table of names"),
            Self::Object(_) => f.write_str("this object"),
        }
    }
}

/// A shared reference to an object of some [`Class`](crate::Class).
#[derive(Clone, Debug)]
pub struct Handle(pub(crate) Arc<dyn Any + Send + Sync>);

impl Handle {
    /// An object of the class that holds a `T`, for what a binding makes by itself.
    pub fn new<T: Send + 'static>(state: T) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    /// What the object holds, if that is a `T`.
    pub fn cloned<T: Clone + 'static>(&self) -> Option<T> {
        let state = self.0.downcast_ref::<Mutex<T>>()?;
        Some(state.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

// These are the forms in which a default can be written.

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Scalar(value.into())
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Scalar(value.into())
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Scalar(value.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Option<Infallible>> for Value {
    fn from(_: Option<Infallible>) -> Self {
        Self::None
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::List(items.map(Into::into).into())
    }
}
