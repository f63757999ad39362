//! Handles.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use insight_core::Array;
use insight_registry::{Kind, Pressure, Value};

use crate::status::{Result, c_string, ins_status, misuse, run};

/// An array, or any other result: a number, a list, a record, an object. Each one that a function
/// gives is yours to release. Any thread may use it. A pointer to one is a name and not an
/// address, so its use after release is an error, and no more than that.
pub enum ins_value {}

/// `ins_value *`.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Handle(*mut ins_value);

/// What a handle names.
pub(crate) struct Entry {
    value: Mutex<Value>,
    /// It has the names of a record's fields and of an object's class.
    pub(crate) kind: Kind,
    /// The strings that the caller has been lent.
    lent: Mutex<HashSet<CString>>,
    /// Held for the whole of a write, which may read the array before it replaces it.
    writing: Mutex<()>,
}

struct Table {
    /// Each live handle's count of references, and its entry.
    live: BTreeMap<usize, (u64, Arc<Entry>)>,
    last: usize,
}

static TABLE: Mutex<Table> = Mutex::new(Table { live: BTreeMap::new(), last: 0 });
static PRESSURE: Pressure = Pressure::new();

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Handle {
    pub(crate) const NULL: Self = Self(ptr::null_mut());

    pub(crate) fn new(value: Value, kind: Kind) -> Self {
        if let Value::Array(array) = &value {
            PRESSURE.watch(array.device());
        }
        let kind = kind.of(&value);
        let (lent, writing) = Default::default();
        let entry = Arc::new(Entry { value: value.into(), kind, lent, writing });
        let mut table = lock(&TABLE);
        // Only a 32-bit process ever comes round to a number again.
        while table.last == 0 || table.live.contains_key(&table.last) {
            table.last = table.last.wrapping_add(1);
        }
        let number = table.last;
        table.last = number.wrapping_add(1);
        table.live.insert(number, (1, entry));
        Self(ptr::without_provenance_mut(number))
    }

    pub(crate) fn of_array(array: Array) -> Self {
        Self::new(Value::Array(array), Kind::Array)
    }

    pub(crate) fn entry(self, name: &str) -> Result<Arc<Entry>> {
        let entry = lock(&TABLE).live.get(&self.0.addr()).map(|(_, entry)| entry.clone());
        entry.map_or_else(|| self.dead(name), Ok)
    }

    pub(crate) fn value(self, name: &str) -> Result<Value> {
        Ok(self.entry(name)?.value().clone())
    }

    /// Calls `work` on the array that it names, which no other thread can reach meanwhile.
    pub(crate) fn with_array<T>(
        self,
        name: &str,
        work: impl FnOnce(&mut Array) -> insight_core::Result<T>,
    ) -> Result<T> {
        match &mut *self.entry(name)?.value() {
            Value::Array(array) => Ok(work(array)?),
            _ => misuse(format!("`{name}` is not an array")),
        }
    }

    /// Calls `write` while no other thread writes to what it names.
    pub(crate) fn writing<T>(self, name: &str, write: impl FnOnce() -> Result<T>) -> Result<T> {
        let entry = self.entry(name)?;
        let _turn = lock(&entry.writing);
        write()
    }

    pub(crate) fn array(self, name: &str) -> Result<Array> {
        self.with_array(name, |array| Ok(array.clone()))
    }

    pub(crate) fn release(self) -> Result<()> {
        let mut table = lock(&TABLE);
        let freed = match table.live.get_mut(&self.0.addr()) {
            None if self == Self::NULL => None,
            None => return self.dead("value"),
            Some((1, _)) => table.live.remove(&self.0.addr()),
            Some((count, _)) => {
                *count -= 1;
                None
            }
        };
        // Freeing an array may wait for its device, which other threads should not.
        drop(table);
        drop(freed);
        Ok(())
    }

    fn dead<T>(self, name: &str) -> Result<T> {
        let why = if self == Self::NULL { "is null" } else { "has been released, or is no handle" };
        misuse(format!("`{name}` {why}"))
    }
}

impl Entry {
    pub(crate) fn value(&self) -> MutexGuard<'_, Value> {
        lock(&self.value)
    }

    /// A C string that lasts as long as this.
    pub(crate) fn lend(&self, text: &str) -> *const c_char {
        let (mut lent, text) = (lock(&self.lent), c_string(text));
        lent.insert(text.clone());
        lent.get(&text).expect("it is there now").as_ptr()
    }
}

/// Adds a reference to a handle, so that it needs one more release.
#[unsafe(no_mangle)]
pub extern "C" fn ins_retain(value: Handle) -> ins_status {
    run("ins_retain", || {
        let counted = lock(&TABLE).live.get_mut(&value.0.addr()).map(|(count, _)| *count += 1);
        counted.map_or_else(|| value.dead("value"), Ok)
    })
}

/// Gives up a reference. With the last, the handle ends. For NULL it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ins_release(value: Handle) -> ins_status {
    run("ins_release", || value.release())
}

/// How many handles the process has, for finding leaks.
#[unsafe(no_mangle)]
pub extern "C" fn ins_handle_count() -> usize {
    lock(&TABLE).live.len()
}

/// For a language whose garbage collector releases the handles: whether arrays have taken so much
/// more memory that it should run. This is cheap enough to ask after every call.
#[unsafe(no_mangle)]
pub extern "C" fn ins_collection_is_due() -> bool {
    PRESSURE.is_due()
}

/// Says that such a collector has run in full, so that the arrays that remain are alive.
#[unsafe(no_mangle)]
pub extern "C" fn ins_collection_is_done() {
    PRESSURE.collected();
}
