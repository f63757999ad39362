//! Calls a function of the registry, with Lua's values as its arguments and its result.

use insight_core::{ErrorKind, Result, Scalar};
use insight_registry::lua::{spelled, starts_with_array};
use insight_registry::{Function, Kind, Origin, Value};
use mlua::{Lua, Value as LuaValue};

use crate::arguments::Arguments;
use crate::failure::{Outcome, refuse};
use crate::host::Host;
use crate::read;
use crate::types::{LuaArray, userdata};
use crate::write::{self, Lone};

/// The arguments of a call, as the registry takes them.
#[derive(Clone)]
pub(crate) struct Values {
    pub(crate) positional: Vec<Option<Value>>,
    pub(crate) named: Vec<(String, Value)>,
}

pub(crate) fn call(lua: &Lua, function: &'static Function, given: &[LuaValue]) -> Outcome {
    let takes_names = |at: usize| {
        let kind = function.parameters.get(at).map(|parameter| parameter.kind);
        matches!(kind, Some(Kind::Named(_) | Kind::Optional(Kind::Named(_))))
    };
    let prepare = || {
        let arguments = Arguments::sort(given, takes_names)?;
        refuse_ambiguity(function, &arguments)?;
        Values::read(lua, function, &arguments).map(|values| (arguments, values))
    };
    let (arguments, values) = prepare().map_err(|failure| failure.within(function.name))?;
    match function.result {
        Kind::Update => update(lua, function, &arguments, values),
        _ => values.give(lua, function),
    }
}

/// `f{x}` looks like `f(x)`, but as data it would have one more axis.
fn refuse_ambiguity(function: &Function, arguments: &Arguments) -> Outcome<()> {
    if let ([LuaValue::Table(only)], []) = (&arguments.positional[..], &arguments.named[..])
        && starts_with_array(function)
        && !only.has_metatable()
        && userdata::<LuaArray>(&only.raw_get(1)?).is_some()
    {
        return refuse(
            "a table with no names is data. Give the arguments in parentheses, or join the arrays \
             with `stack`",
        );
    }
    Ok(())
}

/// Writes a function's result to its first argument.
fn update(
    lua: &Lua,
    function: &'static Function,
    arguments: &Arguments,
    values: Values,
) -> Outcome {
    let first = function.parameters[0].name;
    let named = arguments.named.iter().find(|it| it.0 == first).map(|it| &it.1);
    let Some(target) = named.or(arguments.positional.first()).and_then(userdata::<LuaArray>) else {
        return refuse(format!("{}: `{first}` is changed, so it must be an array", function.name));
    };
    let Value::Array(changed) = values.invoke(lua, function)? else {
        unreachable!("an update is an array")
    };
    target.change(lua, |x| {
        *x = changed;
        Ok(())
    })?;
    Ok(LuaValue::Nil)
}

impl Values {
    fn read(lua: &Lua, function: &Function, arguments: &Arguments) -> Outcome<Self> {
        let read = |name: &str, given| {
            read::value(lua, given).map_err(|failure| failure.within(format_args!("`{name}`")))
        };
        let positional = arguments.positional.iter().enumerate().map(|(at, given)| {
            let name = function.parameters.get(at).map_or("...", |parameter| parameter.name);
            (!given.is_nil()).then(|| read(name, given)).transpose()
        });
        let named = arguments.named.iter().map(|(name, given)| {
            let bare = name.strip_suffix('_').filter(|bare| spelled(bare) == *name);
            Ok((bare.unwrap_or(name).to_owned(), read(name, given)?))
        });
        Ok(Self {
            positional: positional.collect::<Outcome<_>>()?,
            named: named.collect::<Outcome<_>>()?,
        })
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Value> {
        self.positional.iter_mut().flatten().chain(self.named.iter_mut().map(|named| &mut named.1))
    }

    /// Calls a function with them, and gives its result to Lua.
    pub(crate) fn give(mut self, lua: &Lua, function: &'static Function) -> Outcome {
        let lone = Lone::beside(self.all().map(|value| &*value));
        write::value(lua, function.result, self.invoke(lua, function)?, lone)
    }

    /// LuaJIT cannot tell `2` from `2.0`. There a number is a float, unless it stands beside
    /// integers, or the function takes no floats.
    fn invoke(mut self, lua: &Lua, function: &'static Function) -> Result<Value> {
        let invoke = |it: Self| function.invoke(Origin::One, it.positional, it.named);
        if Host::of(lua).has_integers {
            return invoke(self);
        }
        let has_integers = |value: &mut Value| match value {
            Value::Array(x) => x.dtype().is_integer(),
            other => matches!(other, Value::Scalar(Scalar::Int(_))),
        };
        if self.all().any(has_integers) {
            let numbers = self.all().filter(|value| matches!(value, Value::Scalar(_)));
            numbers.for_each(|number| *number = number.with_integers());
        }
        match invoke(self.clone()) {
            Err(error) if error.kind() == ErrorKind::DType => {
                self.all().for_each(|value| *value = value.with_integers());
                invoke(self)
            }
            result => result,
        }
    }
}
