//! The caller's pointers, each checked before it is followed.
//!
//! Only C makes values of these types. It promises that one which is not null is good for the
//! length of the call, and that is what makes their safe methods sound.

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use crate::status::{Result, misuse};

/// `void *`: something of the caller's, which is only handed back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Context(*mut c_void);

/// `const char *`: UTF-8 up to a zero byte.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(ptr::null());

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: it is not null, so the caller vouches for it.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) });
        text.map(CStr::to_str).transpose().or_else(|_| misuse(format!("`{name}` is not UTF-8")))
    }

    pub(crate) fn read(&self, name: &str) -> Result<&str> {
        self.optional(name)?.map_or_else(|| misuse(format!("`{name}` is null")), Ok)
    }
}

/// `const T *`: the first of some items.
#[repr(transparent)]
pub struct Items<T>(*const T);

impl<T> Clone for Items<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Items<T> {}

impl<T> Items<T> {
    pub(crate) const NULL: Self = Self(ptr::null());

    pub(crate) fn cast<U>(self) -> Items<U> {
        Items(self.0.cast())
    }

    /// # Safety
    ///
    /// `T` and `count` must be those that the caller gave with it.
    pub(crate) unsafe fn read(&self, count: usize, name: &str) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check(self.0, count, name)?;
        // SAFETY: the caller vouches for that many.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

/// `T *`: where a result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }

    /// Makes a result and writes it, if there is a place for it.
    pub(crate) fn fill(self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<()> {
        check(self.0, 1, name)?;
        let result = make()?;
        // SAFETY: it is not null, so the caller vouches for it.
        unsafe { self.0.write(result) };
        Ok(())
    }

    /// # Safety
    ///
    /// The caller must have said that it has room for them all.
    pub(crate) unsafe fn fill_all(self, name: &str, items: &[T]) -> Result<()>
    where
        T: Copy,
    {
        if !items.is_empty() {
            check(self.0, items.len(), name)?;
            // SAFETY: the caller vouches for the room, which is no part of Insight's own memory.
            unsafe { self.0.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        }
        Ok(())
    }
}

fn check<T>(first: *const T, count: usize, name: &str) -> Result<()> {
    match first {
        _ if first.is_null() => misuse(format!("`{name}` is null")),
        _ if !first.is_aligned() => misuse(format!("`{name}` is not aligned")),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            misuse(format!("`{name}` cannot have {count} items"))
        }
        _ => Ok(()),
    }
}
