//! What the module keeps for each Lua state.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, Write};

use insight_registry::{Pressure, guarded, take_warnings};
use mlua::{AppDataRef, FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, ObjectLike, Table};

use crate::failure::{Failure, Outcome, refuse};

/// The name of `support.lua` as a chunk.
const SUPPORT: &str = "=insight";

/// How many calls may be under way at once. LuaJIT does not guard the native stack.
const DEEPEST: usize = 32;

pub(crate) struct Host {
    /// False on LuaJIT, where every number is a float.
    pub(crate) has_integers: bool,
    pub(crate) pressure: Pressure,
    pub(crate) on_warning: RefCell<Option<Function>>,
    pub(crate) support: Table,
    metatables: RefCell<HashMap<Parts, Table>>,
    /// How many calls are under way, each within a callback of the last.
    depth: Cell<usize>,
}

/// The names of a result's parts, and their number unless it is a list.
pub(crate) type Parts = (Vec<&'static str>, Option<usize>);

impl Host {
    pub(crate) fn install(lua: &Lua) -> mlua::Result<()> {
        let support: Table = lua.load(include_str!("support.lua")).set_name(SUPPORT).call(())?;
        lua.set_app_data(Self {
            has_integers: support.get("has_integers")?,
            pressure: Pressure::new(),
            on_warning: RefCell::default(),
            support,
            metatables: RefCell::default(),
            depth: Cell::default(),
        });
        Ok(())
    }

    pub(crate) fn of(lua: &Lua) -> AppDataRef<'_, Self> {
        lua.app_data_ref().expect("loading the module installs it")
    }

    /// Does the work of one call from Lua, unless too many are under way.
    pub(crate) fn enter(&self, work: impl FnOnce() -> Outcome) -> Outcome {
        let depth = self.depth.get();
        if depth == DEEPEST {
            return refuse(format!("stack overflow: callbacks are nested {DEEPEST} deep"));
        }
        self.depth.set(depth + 1);
        let outcome = guarded(work);
        self.depth.set(depth);
        outcome
    }

    /// Calls a function of `support.lua`.
    pub(crate) fn ask<R: FromLuaMulti>(
        &self,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<R> {
        self.support.call_function(name, arguments)
    }

    /// Calls one of the user's functions. mlua would turn what that raises into a string.
    pub(crate) fn call_back(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Outcome<MultiValue> {
        let (ok, mut results): (bool, MultiValue) = self.ask("pcall", (function, arguments))?;
        if ok { Ok(results) } else { Err(Failure::Raised(results.pop_front().unwrap_or_default())) }
    }

    /// Runs the garbage collector, unless the program has stopped it.
    pub(crate) fn collect(&self) -> mlua::Result<()> {
        self.ask("collect", ()).map(|()| self.pressure.collected())
    }

    /// The metatable of results with these parts.
    pub(crate) fn metatable(&self, parts: Parts) -> mlua::Result<Table> {
        if let Some(known) = self.metatables.borrow().get(&parts) {
            return Ok(known.clone());
        }
        let metatable: Table = self.ask("parts", parts.clone())?;
        self.metatables.borrow_mut().insert(parts, metatable.clone());
        Ok(metatable)
    }
}

/// Closing the state drops its objects first, and a writer that was left open warns.
impl Drop for Host {
    fn drop(&mut self) {
        take_warnings().iter().for_each(|text| print_warning(text));
    }
}

/// Lua's own `warn` is off by default, and LuaJIT has none.
pub(crate) fn print_warning(text: &str) {
    let _ = writeln!(io::stderr(), "insight: warning: {text}");
}

/// The line of the user's code that is running, as Lua writes it before an error.
pub(crate) fn position(lua: &Lua) -> String {
    let place = |frame: &mlua::debug::Debug<'_>| {
        let (line, source) = (frame.current_line()?, frame.source());
        let file = source.short_src.filter(|_| source.source.as_deref() != Some(SUPPORT))?;
        Some(format!("{file}:{line}: "))
    };
    (1..).map_while(|level| lua.inspect_stack(level, place)).flatten().next().unwrap_or_default()
}
