//! `require("insight")`, for Lua 5.4 and LuaJIT: the array type, and the registry's functions.

// A module imports only from the groups above it.
mod failure;

mod host;

mod types;

mod boundary;
mod read;
mod write;

mod arguments;
mod index;

mod call;
mod create;
mod stencil;

mod array;
mod namespace;
mod operators;

mod metatables;

use std::f64::consts::{E, PI};

use insight_core::{Complex, DType, Scalar};
use mlua::{Lua, Table, Value as LuaValue};

use host::Host;
use types::Number;

/// Where a Lua state keeps the module, so that its arrays outlive a change to `package.loaded`.
const LOADED: &str = "insight.module";

#[mlua::lua_module]
fn insight(lua: &Lua) -> mlua::Result<Table> {
    if let Some(module) = lua.named_registry_value(LOADED)? {
        return Ok(module);
    }
    insight_registry::collect_warnings();
    Host::install(lua)?;

    let (module, classes) = namespace::build(lua)?;
    metatables::register(lua, classes)?;
    for (path, body) in [create::FUNCTIONS, stencil::FUNCTIONS, boundary::FUNCTIONS].concat() {
        let (within, name) = path.rsplit_once('.').unwrap_or(("", path));
        namespace::nested(lua, &module, within)?.set(name, boundary::function(lua, body)?)?;
    }

    for dtype in DType::ALL {
        module.set(dtype.name(), dtype.name())?;
    }
    for (name, value) in [("pi", PI), ("e", E), ("inf", f64::INFINITY), ("nan", f64::NAN)] {
        module.set(name, value)?;
    }
    module.set("i", lua.create_any_userdata(Number(Scalar::Complex(Complex::I)))?)?;
    module.set("none", LuaValue::NULL)?;
    module.set("newaxis", LuaValue::NULL)?;
    module.set("_VERSION", env!("CARGO_PKG_VERSION"))?;

    lua.set_named_registry_value(LOADED, &module)?;
    Ok(module)
}
