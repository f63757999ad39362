//! Lua's operators, on arrays and on the numbers that Lua has no type for.

use insight_core::{Complex, Scalar};
use insight_registry::{Function, Value, find};
use mlua::{IntoLua, Lua, Value as LuaValue};

use crate::boundary::Body;
use crate::call::Values;
use crate::failure::{Outcome, refuse};
use crate::{read, write};

/// Each metamethod, and the registry's function for it. LuaJIT has no syntax for the last seven.
pub(crate) const ARITHMETIC: &[(&str, &str)] = &[
    ("__add", "add"),
    ("__sub", "subtract"),
    ("__mul", "multiply"),
    ("__div", "divide"),
    ("__mod", "remainder"),
    ("__pow", "pow"),
    ("__unm", "negative"),
    ("__idiv", "floor_divide"),
    ("__band", "bitwise_and"),
    ("__bor", "bitwise_or"),
    ("__bxor", "bitwise_xor"),
    ("__bnot", "bitwise_invert"),
    ("__shl", "bitwise_left_shift"),
    ("__shr", "bitwise_right_shift"),
];

pub(crate) const OTHERS: &[(&str, Body)] =
    &[("__eq", equal), ("__lt", unordered), ("__le", unordered), ("__concat", concat)];

pub(crate) fn declared(name: &str) -> &'static Function {
    find(name).expect("the registry has a function for each operator")
}

pub(crate) fn apply(lua: &Lua, function: &'static Function, given: &[LuaValue]) -> Outcome {
    // Lua gives a unary operator its operand twice.
    let operands = given.iter().take(function.parameters.len());
    let operands = operands.map(|it| read::value(lua, it)).collect::<Outcome<Vec<_>>>()?;
    if let Some(number) = complex_arithmetic(function.name, &operands) {
        return write::scalar(lua, number.into());
    }
    Values { positional: operands.into_iter().map(Some).collect(), named: Vec::new() }
        .give(lua, function)
}

/// Plain complex numbers need no device, and keep their precision whatever that has.
fn complex_arithmetic(name: &str, operands: &[Value]) -> Option<Complex<f64>> {
    let complex = |operand: &Value| match *operand {
        Value::Scalar(Scalar::Int(whole)) => Some((whole as f64).into()),
        Value::Scalar(Scalar::Float(real)) => Some(real.into()),
        Value::Scalar(Scalar::Complex(number)) => Some(number),
        _ => None,
    };
    operands.iter().find(|it| matches!(it, Value::Scalar(Scalar::Complex(_))))?;
    match (name, &operands.iter().map(complex).collect::<Option<Vec<Complex<f64>>>>()?[..]) {
        ("add", [a, b]) => Some(a + b),
        ("subtract", [a, b]) => Some(a - b),
        ("multiply", [a, b]) => Some(a * b),
        ("divide", [a, b]) => Some(a.fdiv(*b)),
        ("negative", [a]) => Some(-a),
        _ => None,
    }
}

/// Lua asks only where both are userdata.
fn equal(lua: &Lua, given: &[LuaValue]) -> Outcome {
    let values: Vec<_> = given.iter().filter_map(|it| read::value(lua, it).ok()).collect();
    match &values[..] {
        [Value::Scalar(a), Value::Scalar(b)] => Ok(LuaValue::Boolean(a == b)),
        [Value::Device(a), Value::Device(b)] => Ok(LuaValue::Boolean(a == b)),
        [Value::Array(_), Value::Array(_)] => {
            let equal = declared("array_equal").call(values)?.to_number()?;
            Ok(LuaValue::Boolean(equal == Some(Scalar::Bool(true))))
        }
        _ => Ok(LuaValue::Boolean(false)),
    }
}

fn unordered(_: &Lua, _: &[LuaValue]) -> Outcome {
    refuse("Lua's comparisons give only true or false; use `:lt`, `:le`, `:gt` or `:ge`")
}

fn concat(lua: &Lua, given: &[LuaValue]) -> Outcome {
    if !given.iter().any(LuaValue::is_string) {
        return refuse("`..` joins strings; use `concat` for arrays");
    }
    let mut bytes = Vec::new();
    for part in given {
        match part {
            LuaValue::String(text) => bytes.extend_from_slice(&text.as_bytes()),
            other => bytes.extend(other.to_string()?.into_bytes()),
        }
    }
    Ok(lua.create_string(bytes)?.into_lua(lua)?)
}
