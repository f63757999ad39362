//! `x[key]` and `x[key] = value`.

use insight_core::{Array, ArrayOrScalar, Index, Pick, Scalar};
use insight_registry::{Origin, Value};
use mlua::{Lua, Value as LuaValue};

use crate::failure::{Outcome, refuse};
use crate::host::Host;
use crate::read;
use crate::types::{LuaArray, Source};
use crate::write::{self, Lone};

pub(crate) fn get(lua: &Lua, x: &Array, key: &LuaValue) -> Outcome {
    let key = read::value(lua, key)?;
    let part = x.pick(x.device().scope(|| picks(&key))?);
    let part = part.map_err(|error| Origin::One.error_out(error))?;
    write::array(lua, part, Source::Part, Lone::beside([&key]))
}

pub(crate) fn set(lua: &Lua, x: &LuaArray, key: &LuaValue, value: &LuaValue) -> Outcome<()> {
    // The array must be held nowhere else when it is changed, or it would be copied.
    let (picks, value) = {
        let x = x.outline();
        let key = read::value(lua, key)?;
        (x.device().scope(|| picks(&key))?, operand(lua, value, &x)?)
    };
    x.change(lua, |x| x.assign_picked(picks, value).map_err(|error| Origin::One.error_out(error)))
}

/// What is to go into a part of an array.
pub(crate) fn operand(lua: &Lua, given: &LuaValue, into: &Array) -> Outcome<ArrayOrScalar> {
    let mut value = read::value(lua, given)?;
    if into.dtype().is_integer() && !Host::of(lua).has_integers {
        value = value.with_integers();
    }
    if let Value::Scalar(number) = value {
        return Ok(ArrayOrScalar::Scalar(number));
    }
    match into.device().scope(|| value.to_array(None))? {
        Some(array) => Ok(ArrayOrScalar::Array(array)),
        None => refuse(format!("an array cannot hold {value}")),
    }
}

/// The items of a key. A table has one for each axis, and those that are tables become arrays on
/// the current device.
pub(crate) fn picks(key: &Value) -> Outcome<Vec<Pick>> {
    let items = if let Value::List(items) = key { items } else { std::slice::from_ref(key) };
    let mut picks = Vec::new();
    for item in items {
        match item {
            Value::Text(text) => {
                for item in text.split(',') {
                    picks.push(parse(item.trim())?);
                }
            }
            _ => picks.push(Origin::One.pick(item)?),
        }
    }
    Ok(picks)
}

/// `...`, a position, or `first:last:step`, any of which three may be left out.
fn parse(text: &str) -> Outcome<Pick> {
    let number = |part: &str| match part.trim() {
        "" => Some(None),
        // Lua 5.4 writes `n / 2` so.
        digits => digits.strip_suffix(".0").unwrap_or(digits).parse::<i128>().ok().map(Some),
    };
    let numbers: Option<Vec<_>> = text.split(':').map(number).collect();
    Ok(match numbers.as_deref() {
        _ if text == "..." => Index::Ellipsis.into(),
        Some(&[Some(at)]) => Origin::One.pick(&Value::Scalar(Scalar::Int(at)))?,
        Some(&[first, last]) => Origin::One.span(first, last, 1)?.into(),
        Some(&[first, last, step]) => Origin::One.span(first, last, step.unwrap_or(1))?.into(),
        _ => return refuse(format!("{text:?} is not a position, `first:last:step` or `...`")),
    })
}
