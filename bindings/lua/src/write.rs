//! The registry's values as Lua's.

use insight_core::{Array, Scalar};
use insight_registry::{Kind, Value};
use mlua::{IntoLua, Lua, Value as LuaValue};

use crate::failure::Outcome;
use crate::host::{Host, Parts};
use crate::types::{LuaArray, Number, Object, Source};

/// What becomes of an array with no axes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lone {
    /// As a userdata it would always be true, and equal to no number.
    Plain,
    /// It may be a scan's stand-in, which cannot be read.
    Kept,
}

impl Lone {
    /// Results stay arrays where an argument is one with no axes.
    pub(crate) fn beside<'a>(arguments: impl IntoIterator<Item = &'a Value>) -> Self {
        fn is_lone(value: &Value) -> bool {
            match value {
                Value::Array(array) => array.ndim() == 0,
                Value::List(items) => items.iter().any(is_lone),
                Value::Named(items) => items.iter().any(|item| is_lone(&item.1)),
                _ => false,
            }
        }
        if arguments.into_iter().any(is_lone) { Self::Kept } else { Self::Plain }
    }
}

pub(crate) fn value(lua: &Lua, kind: Kind, given: Value, lone: Lone) -> Outcome {
    Ok(match (kind.of(&given), given) {
        (_, Value::None) => LuaValue::Nil,
        (_, Value::Scalar(number)) => scalar(lua, number)?,
        (_, Value::Text(text)) => text.into_lua(lua)?,
        (_, Value::Path(path)) => path.into_lua(lua)?,
        (_, Value::DType(dtype)) => dtype.name().into_lua(lua)?,
        (_, Value::Device(device)) => lua.create_any_userdata(device)?.into_lua(lua)?,
        (Kind::View, Value::Array(x)) => array(lua, x, Source::View, lone)?,
        (_, Value::Array(x)) => array(lua, x, Source::Own, lone)?,
        (Kind::Object(class), Value::Object(handle)) => {
            lua.create_any_userdata(Object { handle, class })?.into_lua(lua)?
        }
        (kind, Value::Object(_)) => unreachable!("an object is declared as {kind}"),
        (kind, Value::List(items)) => {
            let layout = match kind {
                Kind::Record(record) => {
                    (record.fields.iter().map(|field| field.0).collect(), Some(items.len()))
                }
                Kind::Tuple(_) => (Vec::new(), Some(items.len())),
                _ => (Vec::new(), None),
            };
            let items = items.into_iter().enumerate();
            parts(lua, layout, items.map(|(at, item)| value(lua, kind.item(at), item, lone)))?
        }
        (kind, Value::Named(items)) => {
            let table = lua.create_table()?;
            for (name, item) in items {
                table.raw_set(name.as_str(), value(lua, kind.field(&name), item, lone)?)?;
            }
            LuaValue::Table(table)
        }
    })
}

/// A list that can be printed and unpacked, and whose items may have names too.
pub(crate) fn parts(lua: &Lua, layout: Parts, items: impl Iterator<Item = Outcome>) -> Outcome {
    let table = lua.create_table()?;
    for (at, item) in (1..).zip(items) {
        table.raw_seti(at, item?)?;
    }
    table.set_metatable(Some(Host::of(lua).metatable(layout)?))?;
    Ok(LuaValue::Table(table))
}

pub(crate) fn array(lua: &Lua, x: Array, source: Source, lone: Lone) -> Outcome {
    match lone {
        Lone::Plain if x.ndim() == 0 => scalar(lua, x.to_scalars()?[0]),
        _ => LuaArray::wrap(lua, x, source),
    }
}

pub(crate) fn scalar(lua: &Lua, number: Scalar) -> Outcome {
    const EXACT: i128 = 1 << f64::MANTISSA_DIGITS;
    let fits = |whole: i128| {
        whole.abs() <= EXACT || (i64::try_from(whole).is_ok() && Host::of(lua).has_integers)
    };
    Ok(match number {
        Scalar::Bool(truth) => LuaValue::Boolean(truth),
        Scalar::Float(real) => LuaValue::Number(real),
        Scalar::Int(whole) if fits(whole) => whole.into_lua(lua)?,
        _ => LuaValue::UserData(lua.create_any_userdata(Number(number))?),
    })
}

/// Numbers in row-major order as nested tables.
pub(crate) fn nested(lua: &Lua, shape: &[usize], numbers: &[Scalar]) -> Outcome {
    let Some((&len, inner)) = shape.split_first() else { return scalar(lua, numbers[0]) };
    let (table, step) = (lua.create_table_with_capacity(len, 0)?, numbers.len() / len.max(1));
    for row in 0..len {
        table.raw_seti(row + 1, nested(lua, inner, &numbers[row * step..][..step])?)?;
    }
    Ok(LuaValue::Table(table))
}
