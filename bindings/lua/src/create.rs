//! Arrays, complex numbers and slices from a program's own data.

use insight_core::{Array, Complex, Device, Scalar};
use insight_registry::Value;
use mlua::{IntoLua, Lua, Value as LuaValue};

use crate::arguments::{Argument, bind};
use crate::boundary::Body;
use crate::failure::{Outcome, refuse};
use crate::types::{LuaArray, Source, userdata};
use crate::{read, write};

pub(crate) const FUNCTIONS: &[(&str, Body)] = &[
    ("array", |lua, given| LuaArray::wrap(lua, converted(lua, "array", given)?, Source::Own)),
    ("asarray", asarray),
    ("complex", complex),
    ("frombytes", frombytes),
    ("is_array", |_, given| {
        Ok(LuaValue::Boolean(given.first().and_then(userdata::<LuaArray>).is_some()))
    }),
    ("slice", slice),
];

fn asarray(lua: &Lua, given: &[LuaValue]) -> Outcome {
    let array = converted(lua, "asarray", given)?;
    let form = |x: &Array| (x.dtype(), x.device());
    match given.first().and_then(userdata::<LuaArray>) {
        Some(same) if form(&same.outline()) == form(&array) => Ok(given[0].clone()),
        _ => LuaArray::wrap(lua, array, Source::Own),
    }
}

fn converted(lua: &Lua, function: &'static str, given: &[LuaValue]) -> Outcome<Array> {
    let [data, dtype, device] = bind(function, ["data", "dtype", "device"], given)?;
    let dtype = dtype.optional(|it| read::dtype(lua, it))?;
    let device = device.optional(|it| read::device(lua, it))?;
    data.required(|data| {
        let data = read::value(lua, data)?;
        let device = device.or(data.device()).map_or_else(Device::current, Ok)?;
        // The array's own device may lack the new dtype.
        let data = match data {
            Value::Array(x) if device.supports(x.dtype()) => Value::Array(x.to(device)?),
            other => other,
        };
        match device.scope(|| data.to_array(dtype))? {
            Some(array) => Ok(array.to(device)?),
            None => refuse(format!("{data} cannot be made an array")),
        }
    })
}

fn frombytes(lua: &Lua, given: &[LuaValue]) -> Outcome {
    let [bytes, dtype, shape, device] =
        bind("frombytes", ["bytes", "dtype", "shape", "device"], given)?;
    let bytes = bytes.required(|it| match it {
        LuaValue::String(bytes) => Ok(bytes.as_bytes()),
        other => refuse(format!("this {} is not a string", other.type_name())),
    })?;
    let dtype = dtype.required(|it| read::dtype(lua, it))?;
    let shape = shape.optional(|it| extents(read::value(lua, it)?))?;
    let shape = shape.unwrap_or_else(|| vec![bytes.len() / dtype.size()]);
    let device = device.optional(|it| read::device(lua, it))?.map_or_else(Device::current, Ok)?;
    LuaArray::wrap(lua, Array::from_bytes_on(device, &bytes, dtype, shape)?, Source::Own)
}

fn extents(shape: Value) -> Outcome<Vec<usize>> {
    let extent = |item: Value| match item.to_integer()?.map(usize::try_from) {
        Some(Ok(extent)) => Ok(extent),
        _ => refuse(format!("{item} is not a length")),
    };
    let items = if let Value::List(items) = shape { items } else { vec![shape] };
    items.into_iter().map(extent).collect()
}

fn complex(lua: &Lua, given: &[LuaValue]) -> Outcome {
    let [re, im] = bind("complex", ["re", "im"], given)?;
    let real = |part: &LuaValue| match read::value(lua, part)? {
        Value::Scalar(Scalar::Int(whole)) => Ok(whole as f64),
        Value::Scalar(Scalar::Float(real)) => Ok(real),
        other => refuse(format!("{other} is not a real number")),
    };
    let number = Complex::new(re.required(real)?, im.optional(real)?.unwrap_or(0.0));
    write::scalar(lua, number.into())
}

/// A slice is a string, as `x["2:4"]` is the shortest way to write one.
fn slice(lua: &Lua, given: &[LuaValue]) -> Outcome {
    let digits = |bound: &Argument| {
        let bound = bound.optional(|it| read::integer(lua, it))?;
        Ok(bound.map(|bound| bound.to_string()).unwrap_or_default())
    };
    let bounds = bind("slice", ["first", "last", "step"], given)?;
    Ok(bounds.iter().map(digits).collect::<Outcome<Vec<_>>>()?.join(":").into_lua(lua)?)
}
