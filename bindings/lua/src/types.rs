//! The module's userdata. A [`Device`](insight_core::Device) is one as it stands.

use std::cell::RefCell;

use insight_core::{self as ins, Array, Scalar};
use insight_registry::{Class, Handle};
use mlua::{Lua, UserDataRef, Value as LuaValue};

use crate::failure::{Outcome, refuse};
use crate::host::{Host, position, print_warning};

/// A number that Lua has no type for: a complex one, or an integer that is too wide.
pub(crate) struct Number(pub(crate) Scalar);

/// An object of one of the registry's classes.
pub(crate) struct Object {
    pub(crate) handle: Handle,
    pub(crate) class: &'static Class,
}

pub(crate) struct LuaArray {
    value: RefCell<Array>,
    source: Source,
    /// Where a view was changed, if nothing has read it since.
    unread: RefCell<Option<String>>,
}

/// Where an array came from, which decides whether a write to it may be a mistake.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Own,
    /// Indexing or transposing. A write would look as if it reached the whole.
    Part,
    /// Reshaping or the like. Much code writes to these and wants no more of the original, so only
    /// a write that is never read is a fault.
    View,
}

/// The userdata of one type that a value is, if it is.
pub(crate) fn userdata<T: 'static>(value: &LuaValue) -> Option<UserDataRef<T>> {
    value.as_userdata().filter(|data| data.is::<T>())?.borrow().ok()
}

impl LuaArray {
    pub(crate) fn wrap(lua: &Lua, value: Array, source: Source) -> Outcome {
        Host::of(lua).pressure.watch(value.device());
        let array = Self { value: value.into(), source, unread: RefCell::default() };
        Ok(LuaValue::UserData(lua.create_any_userdata(array)?))
    }

    /// Its present value.
    pub(crate) fn value(&self) -> Array {
        self.unread.take();
        self.outline()
    }

    /// The same for a caller that reads no element.
    pub(crate) fn outline(&self) -> Array {
        self.value.borrow().clone()
    }

    pub(crate) fn change(
        &self,
        lua: &Lua,
        change: impl FnOnce(&mut Array) -> ins::Result<()>,
    ) -> Outcome<()> {
        if self.source == Source::Part {
            return refuse(
                "this array is a part of another, and a write to it would not reach that one. \
                 Write `x[{1, 2}] = y` in place of `x[1][2] = y`, or call `:copy()` first",
            );
        }
        change(&mut self.value.borrow_mut())?;
        if self.source == Source::View && self.unread.borrow().is_none() {
            self.unread.replace(Some(position(lua)));
        }
        Ok(())
    }
}

impl Drop for LuaArray {
    fn drop(&mut self) {
        // The state may be closing, so this cannot go to the user's handler.
        if let Some(position) = self.unread.take() {
            print_warning(&format!(
                "{position}a view of an array was changed and never read. Arrays are values, so \
                 the original is unchanged"
            ));
        }
    }
}
