//! Why a call from Lua fails.

use std::fmt::Display;

use insight_core::{Error, ErrorKind};
use mlua::Value as LuaValue;

pub(crate) type Outcome<T = LuaValue> = Result<T, Failure>;

pub(crate) enum Failure {
    /// It is raised as a string, after the caller's position.
    Error(Error),
    /// One of the user's functions raised this value, which goes on as it is.
    Raised(LuaValue),
}

impl Failure {
    /// Says where in a call the error lies.
    pub(crate) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Error(error) => Error::new(error.kind(), format!("{place}: {error}")).into(),
            raised => raised,
        }
    }

    pub(crate) fn is(&self, kind: ErrorKind) -> bool {
        matches!(self, Self::Error(error) if error.kind() == kind)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<mlua::Error> for Failure {
    fn from(error: mlua::Error) -> Self {
        let is_memory = matches!(error, mlua::Error::MemoryError(_));
        let kind = if is_memory { ErrorKind::OutOfMemory } else { ErrorKind::Value };
        // A traceback of the module's insides follows the first line.
        Error::new(kind, error.to_string().lines().next().unwrap_or_default()).into()
    }
}

pub(crate) fn refuse<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Error::new(ErrorKind::Value, why).into())
}
