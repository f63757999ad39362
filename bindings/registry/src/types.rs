//! The types that exist to give a parameter or a result its kind, and the macros that declare more.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use insight_core::{self as ins, Array, ErrorKind, Result};

use crate::convert::{FromValue, IntoValue, Typed, refuse};
use crate::kind::{self, Kind};
use crate::value::{Handle, Value};

/// Declares a wrapper that converts as what it holds does, but has another kind.
macro_rules! tagged {
    ($($(#[$doc:meta])* $name:ident$(<$item:ident>)?($inner:ty): $kind:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub(crate) struct $name$(<$item>)?(pub(crate) $inner);

        impl$(<$item: Typed>)? Typed for $name$(<$item>)? {
            const KIND: Kind = $kind;
        }

        impl$(<$item: FromValue>)? FromValue for $name$(<$item>)? {
            fn from_value(value: Value) -> Result<Self> {
                <$inner>::from_value(value).map(Self)
            }
        }

        impl$(<$item: IntoValue>)? IntoValue for $name$(<$item>)? {
            fn into_value(self) -> Value {
                self.0.into_value()
            }
        }
    )*};
}

tagged! {
    /// The number of an axis.
    Axis(isize): Kind::Axis;
    /// One place along an axis.
    Position(isize): Kind::Position;
    /// A count of positions to draw from.
    Population(i128): Kind::Population;
    /// An array that the function rounds and moves for itself.
    Precise(Array): Kind::Precise;
    /// An array of positions.
    Indices(Array): Kind::Indices;
    /// An argument's elements in another shape or order.
    View(Array): Kind::View;
    /// The new value of the first argument.
    Update(Array): Kind::Update;
    /// The remaining arguments. Any parameter after it can only be given by name.
    Rest<T>(Vec<T>): Kind::Rest(&T::KIND);
}

/// A count that may come as a float with no fraction, as sample rates do.
pub(crate) struct Whole(pub(crate) usize);

impl Typed for Whole {
    const KIND: Kind = Kind::Float;
}

impl FromValue for Whole {
    fn from_value(value: Value) -> Result<Self> {
        match Either::<usize, f64>::from_value(value)? {
            Either::First(count) => Ok(Self(count)),
            Either::Second(float) if float as usize as f64 == float => Ok(Self(float as usize)),
            Either::Second(float) => refuse(format!("cannot be {float}")),
        }
    }
}

/// One value, or a list of them.
#[derive(Clone)]
pub(crate) struct Many<T>(pub(crate) Vec<T>);

impl<T: Typed> Typed for Many<T> {
    const KIND: Kind = Kind::Many(&T::KIND);
}

impl<T: FromValue> FromValue for Many<T> {
    fn from_value(value: Value) -> Result<Self> {
        let items = if let Value::List(items) = value { items } else { vec![value] };
        items.into_iter().map(T::from_value).collect::<Result<_>>().map(Self)
    }
}

impl Many<Axis> {
    pub(crate) fn numbers(&self) -> Vec<isize> {
        self.0.iter().map(|axis| axis.0).collect()
    }
}

/// Some axes, or by default all.
pub(crate) type Axes = Option<Many<Axis>>;

/// The axes of a reduction, as the core takes them.
pub(crate) fn along(axes: &Axes, keepdims: bool) -> ins::Axes {
    let axes = axes.as_ref().map_or_else(ins::Axes::default, |axes| axes.numbers()[..].into());
    if keepdims { axes.keepdims() } else { axes }
}

/// Values under names.
pub(crate) struct Named<T>(pub(crate) Vec<(String, T)>);

impl<T: Typed> Typed for Named<T> {
    const KIND: Kind = Kind::Named(&T::KIND);
}

impl<T: FromValue> FromValue for Named<T> {
    fn from_value(value: Value) -> Result<Self> {
        let Value::Named(items) = value else { return Self::mismatch() };
        let items = items.into_iter().map(|(name, item)| Ok((name, T::from_value(item)?)));
        items.collect::<Result<_>>().map(Self)
    }
}

impl<T: IntoValue> IntoValue for Named<T> {
    fn into_value(self) -> Value {
        Value::Named(self.0.into_iter().map(|(name, item)| (name, item.into_value())).collect())
    }
}

/// A [`record!`] whose parts are optional, given as those that there are, under their names.
pub(crate) struct Fields<T>(pub(crate) T);

impl<T: Typed> Fields<T> {
    const RECORD: &'static kind::Record = match T::KIND {
        Kind::Record(record) => record,
        _ => panic!("only a record has fields"),
    };
}

impl<T: Typed> Typed for Fields<T> {
    const KIND: Kind = Kind::Fields(Self::RECORD);
}

impl<T: IntoValue> IntoValue for Fields<T> {
    fn into_value(self) -> Value {
        let Value::List(parts) = self.0.into_value() else { unreachable!("a record is a list") };
        let named = Self::RECORD.fields.iter().map(|field| field.0.into()).zip(parts);
        Value::Named(named.filter(|(_, part)| !matches!(part, Value::None)).collect())
    }
}

/// A value of the first type if it can be, and otherwise of the second.
pub(crate) enum Either<A, B> {
    First(A),
    Second(B),
}

impl<A: Typed, B: Typed> Typed for Either<A, B> {
    const KIND: Kind = Kind::Either(&A::KIND, &B::KIND);
}

impl<A: FromValue, B: FromValue> FromValue for Either<A, B> {
    fn from_value(value: Value) -> Result<Self> {
        let is_mismatch = |error: &ins::Error| error.kind() == ErrorKind::DType;
        match A::from_value(value.clone()) {
            Err(error) if is_mismatch(&error) => match B::from_value(value) {
                Err(error) if is_mismatch(&error) => Self::mismatch(),
                second => second.map(Self::Second),
            },
            first => first.map(Self::First),
        }
    }
}

impl<A: IntoValue, B: IntoValue> IntoValue for Either<A, B> {
    fn into_value(self) -> Value {
        match self {
            Self::First(first) => first.into_value(),
            Self::Second(second) => second.into_value(),
        }
    }
}

/// A Rust type that the bindings show as a class. Declare one with [`class!`].
pub(crate) trait Class: Send + 'static {
    const CLASS: &'static kind::Class;
}

/// An object that a language shares with its callers and its threads.
pub(crate) struct Object<T>(Arc<Mutex<T>>);

impl<T> Object<T> {
    pub(crate) fn new(state: T) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Class> Typed for Object<T> {
    const KIND: Kind = Kind::Object(T::CLASS);
}

impl<T: Class> FromValue for Object<T> {
    fn from_value(value: Value) -> Result<Self> {
        let Value::Object(handle) = value else { return Self::mismatch() };
        handle.0.downcast().map(Self).or_else(|_| Self::mismatch())
    }
}

impl<T: Class> IntoValue for Object<T> {
    fn into_value(self) -> Value {
        Value::Object(Handle(self.0))
    }
}

/// Names a Rust type as a class, so that functions can take and give an [`Object`] of it.
macro_rules! class {
    ($(#[doc = $doc:literal])+ $name:ident = $ty:ty) => {
        impl $crate::types::Class for $ty {
            const CLASS: &'static $crate::Class =
                &$crate::Class { name: stringify!($name), doc: concat!($($doc, "\n"),+) };
        }
    };
}

/// Lets a parameter have a type whose values are chosen by these strings. It is a `Choice`,
/// unless it is declared `as Function`. After `caseless`, their letters may be capitals too.
macro_rules! choice {
    (caseless $ty:ty { $($arms:tt)+ }) => { choice!($ty as Choice, str::eq_ignore_ascii_case, $($arms)+); };
    ($ty:ty { $($arms:tt)+ }) => { choice!($ty as Choice { $($arms)+ }); };
    ($ty:ty as $kind:ident { $($arms:tt)+ }) => { choice!($ty as $kind, str::eq, $($arms)+); };
    ($ty:ty as $kind:ident, $is_same:expr, $($name:literal => $value:expr),+ $(,)?) => {
        impl $crate::convert::Typed for $ty {
            const KIND: $crate::Kind = $crate::Kind::$kind(&[$($name),+]);
        }

        impl $crate::convert::FromValue for $ty {
            fn from_value(value: $crate::Value) -> insight_core::Result<Self> {
                use $crate::convert::{Typed, refuse};

                let $crate::Value::Text(name) = value else { return Self::mismatch() };
                match name.as_str() {
                    $(name if $is_same(name, $name) => Ok($value),)+
                    _ => refuse(format!("must be {}, not {name:?}", Self::KIND)),
                }
            }
        }
    };
}

/// Declares a struct that functions can give, which the bindings show as a tuple with names.
macro_rules! record {
    ($(#[doc = $doc:literal])+ $name:ident { $($field:ident: $ty:ty),+ $(,)? }) => {
        // The Array API standard names some fields with capitals.
        #[allow(non_snake_case)]
        struct $name { $($field: $ty),+ }

        impl $crate::convert::Typed for $name {
            const KIND: $crate::Kind = $crate::Kind::Record(&$crate::Record {
                name: stringify!($name),
                doc: concat!($($doc, "\n"),+),
                fields: &[$((stringify!($field), <$ty as $crate::convert::Typed>::KIND)),+],
            });
        }

        impl $crate::convert::IntoValue for $name {
            fn into_value(self) -> $crate::Value {
                $crate::Value::List(vec![$($crate::convert::IntoValue::into_value(self.$field)),+])
            }
        }
    };
}

pub(crate) use {choice, class, record};
