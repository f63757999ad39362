//! Stops a panic before it unwinds into another language.

use std::panic::{AssertUnwindSafe, catch_unwind};

use insight_core::{Error, ErrorKind, Result};

/// Calls `work`, and gives an error in place of its panic.
pub fn guarded<T, E: From<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it gave no message");
        Err(Error::new(ErrorKind::Backend, format!("a bug in Insight made it panic: {text}"))
            .into())
    })
}
