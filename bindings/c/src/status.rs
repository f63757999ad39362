//! Errors and warnings.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CString, c_char, c_int};
use std::ptr;
use std::sync::Once;

use insight_core::{Error, ErrorKind};

/// How a call went. One that fails writes to none of its results. Later versions may add codes.
pub type ins_status = i32;
/// It succeeded.
pub const INS_OK: ins_status = 0;
/// It was given a null pointer, a released handle or one of the wrong type, a wrong size, text
/// that is not UTF-8, or an unknown constant or function.
pub const INS_ERROR_MISUSE: ins_status = 1;
/// Shapes do not fit together, or a shape is too large.
pub const INS_ERROR_SHAPE: ins_status = 2;
/// A function or a device does not take a dtype, or the arguments do not fit the parameters.
pub const INS_ERROR_TYPE: ins_status = 3;
/// An index or an axis is out of range.
pub const INS_ERROR_INDEX: ins_status = 4;
/// An argument has a value that the function does not take.
pub const INS_ERROR_VALUE: ins_status = 5;
/// A matrix is singular or is not positive definite, or an iteration on it does not converge.
pub const INS_ERROR_LINALG: ins_status = 6;
/// A device is missing or unusable, or arrays are on different devices.
pub const INS_ERROR_DEVICE: ins_status = 7;
/// A backend could not be loaded.
pub const INS_ERROR_LOAD: ins_status = 8;
/// There is too little memory.
pub const INS_ERROR_MEMORY: ins_status = 9;
/// A backend failed, or Insight has a bug.
pub const INS_ERROR_INTERNAL: ins_status = 10;
/// A file could not be read or written.
pub const INS_ERROR_IO: ins_status = 11;
/// A file is damaged, or is in a form that Insight does not read.
pub const INS_ERROR_FORMAT: ins_status = 12;

pub(crate) enum Failure {
    Core(Error),
    /// The caller broke a rule of this interface.
    Misuse(String),
    /// The caller's own function gave this status.
    Callback(ins_status),
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

pub(crate) fn misuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Failure::Misuse(why.into()))
}

#[derive(Default)]
struct Messages {
    error: CString,
    os_code: c_int,
    warning: CString,
    waiting: VecDeque<String>,
}

thread_local! {
    static MESSAGES: RefCell<Messages> = RefCell::default();
}

/// A thread that is ending has none.
fn with_messages<T>(work: impl FnOnce(&mut Messages) -> T) -> Option<T> {
    MESSAGES.try_with(|messages| work(&mut messages.borrow_mut())).ok()
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("it has no zero byte left")
}

/// Does the work of an exported function, and turns its error or its panic into a status.
pub(crate) fn run(function: &str, work: impl FnOnce() -> Result<()>) -> ins_status {
    static WARNINGS: Once = Once::new();
    WARNINGS.call_once(insight_registry::collect_warnings);
    let (status, message, os_code) = match insight_registry::guarded(work) {
        Ok(()) => return INS_OK,
        Err(Failure::Core(error)) => (status_of(&error), error.to_string(), error.raw_os_error()),
        Err(Failure::Misuse(why)) => (INS_ERROR_MISUSE, format!("{function}: {why}"), None),
        Err(Failure::Callback(status)) => return status,
    };
    with_messages(|it| (it.error, it.os_code) = (c_string(&message), os_code.unwrap_or(0)));
    status
}

fn status_of(error: &Error) -> ins_status {
    match error.kind() {
        ErrorKind::Shape => INS_ERROR_SHAPE,
        ErrorKind::DType => INS_ERROR_TYPE,
        ErrorKind::Index => INS_ERROR_INDEX,
        ErrorKind::Value => INS_ERROR_VALUE,
        ErrorKind::LinAlg => INS_ERROR_LINALG,
        ErrorKind::Device => INS_ERROR_DEVICE,
        ErrorKind::Load => INS_ERROR_LOAD,
        ErrorKind::OutOfMemory => INS_ERROR_MEMORY,
        ErrorKind::Io => INS_ERROR_IO,
        ErrorKind::Format => INS_ERROR_FORMAT,
        _ => INS_ERROR_INTERNAL,
    }
}

/// What went wrong in this thread's last call that failed, or "" if none has. It lasts until the
/// next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn ins_last_error() -> *const c_char {
    with_messages(|it| it.error.as_ptr())
        .unwrap_or(c"the thread is ending, and keeps no message".as_ptr())
}

/// The system's own code for that failure, such as `ENOENT`, or zero if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn ins_last_os_error() -> c_int {
    with_messages(|it| it.os_code).unwrap_or(0)
}

/// The oldest warning of this thread's calls that it has not yet been given, or NULL. It lasts
/// until the thread asks again. At most 16 wait at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ins_next_warning() -> *const c_char {
    let next = |it: &mut Messages| {
        if it.waiting.is_empty() {
            it.waiting = insight_registry::take_warnings().into();
        }
        it.warning = c_string(&it.waiting.pop_front()?);
        Some(it.warning.as_ptr())
    };
    with_messages(next).flatten().unwrap_or(ptr::null())
}
