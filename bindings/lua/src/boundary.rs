//! What surrounds every call from Lua: errors, panics, warnings and the garbage collector.

use insight_core::ErrorKind;
use insight_registry::{guarded, take_warnings};
use mlua::{Function, IntoLua, Lua, MultiValue, Value as LuaValue};

use crate::failure::{Failure, Outcome, refuse};
use crate::host::{Host, position, print_warning};
use crate::types::{Object, userdata};

/// A function that is written by hand, for what the registry cannot say.
pub(crate) type Body = fn(&Lua, &[LuaValue]) -> Outcome;

pub(crate) const FUNCTIONS: &[(&str, Body)] = &[("on_warning", on_warning)];

/// Makes a function that Lua can call.
pub(crate) fn function(
    lua: &Lua,
    body: impl Fn(&Lua, &[LuaValue]) -> Outcome + 'static,
) -> mlua::Result<Function> {
    let native = lua.create_function(move |lua, arguments| finish(lua, &body, arguments))?;
    Host::of(lua).ask("raising", native)
}

/// Whether the call succeeded, and then its result or what to raise.
fn finish(
    lua: &Lua,
    body: &dyn Fn(&Lua, &[LuaValue]) -> Outcome,
    mut arguments: MultiValue,
) -> mlua::Result<(bool, LuaValue)> {
    Ok(match Host::of(lua).enter(|| run(lua, body, arguments.make_contiguous())) {
        Ok(result) => (true, result),
        Err(Failure::Raised(value)) => (false, value),
        Err(Failure::Error(error)) => (false, format!("{}{error}", position(lua)).into_lua(lua)?),
    })
}

fn run(lua: &Lua, body: &dyn Fn(&Lua, &[LuaValue]) -> Outcome, arguments: &[LuaValue]) -> Outcome {
    let host = Host::of(lua);
    let mut outcome = guarded(|| body(lua, arguments));
    if outcome.as_ref().is_err_and(|failure| failure.is(ErrorKind::OutOfMemory)) {
        // The memory may all be garbage. But an object, such as a reader, may have moved on.
        host.collect()?;
        if arguments.first().and_then(userdata::<Object>).is_none() {
            outcome = guarded(|| body(lua, arguments));
        }
    }
    let warned = take_warnings().into_iter().try_for_each(|text| warn(lua, &text));
    if host.pressure.is_due() {
        host.collect()?;
    }
    outcome.and_then(|result| warned.map(|()| result))
}

fn warn(lua: &Lua, text: &str) -> Outcome<()> {
    let (host, text) = (Host::of(lua), format!("{}{text}", position(lua)));
    let handler = host.on_warning.borrow().clone();
    match handler {
        Some(handler) => drop(host.call_back(&handler, text)?),
        None => print_warning(&text),
    }
    Ok(())
}

fn on_warning(lua: &Lua, arguments: &[LuaValue]) -> Outcome {
    let handler = match arguments {
        [] | [LuaValue::Nil] => None,
        [LuaValue::Function(handler)] => Some(handler.clone()),
        _ => return refuse("on_warning: the handler must be a function, or nil"),
    };
    Ok(Host::of(lua).on_warning.replace(handler).into_lua(lua)?)
}
