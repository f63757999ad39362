//! The tables that hold the registry's functions and classes.

use insight_registry::lua::spelled;
use insight_registry::{Function, MODULES};
use mlua::{Lua, Table};

use crate::boundary;
use crate::call::call;
use crate::host::Host;

/// Gives the module, and a table of its classes under their names.
pub(crate) fn build(lua: &Lua) -> mlua::Result<(Table, Table)> {
    let (top, classes) = (lua.create_table()?, lua.create_table()?);
    for module in MODULES {
        let table = nested(lua, &top, module.name)?;
        for declared in module.functions() {
            let function = wrap(lua, declared)?;
            let Some(class) = declared.class() else {
                table.raw_set(spelled(declared.name), function)?;
                continue;
            };
            let methods = nested(lua, &classes, class.name)?;
            table.raw_set(class.name, &methods)?;
            methods.raw_set(spelled(declared.name), &function)?;
            if declared.name == "new" {
                let construct: mlua::Function = Host::of(lua).ask("constructing", function)?;
                methods.set_metatable(Some(lua.create_table_from([("__call", construct)])?))?;
            }
        }
    }
    Ok((top, classes))
}

pub(crate) fn wrap(lua: &Lua, function: &'static Function) -> mlua::Result<mlua::Function> {
    boundary::function(lua, move |lua, given| call(lua, function, given))
}

/// The table at a dotted path within another, which is made if it is not there.
pub(crate) fn nested(lua: &Lua, within: &Table, path: &str) -> mlua::Result<Table> {
    path.split('.').filter(|name| !name.is_empty()).try_fold(within.clone(), |table, name| {
        if !table.contains_key(name)? {
            table.raw_set(name, lua.create_table()?)?;
        }
        table.raw_get(name)
    })
}
