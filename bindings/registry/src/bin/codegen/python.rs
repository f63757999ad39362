//! A typed and documented Python function for each of the registry's. Python itself then matches
//! arguments to parameters, and editors, `inspect` and `pickle` see ordinary functions.

use std::collections::BTreeMap;

use insight_core::Scalar;
use insight_registry::{Class, Function, Kind, Module, Record, Value};

use crate::doc_lines;

const HEADER: &str = "\
# Generated from bindings/registry by `cargo xtask codegen`. Do not edit.
# fmt: off
# ruff: noqa: F401, RUF022, RUF100
from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from .._dtype import DType
from .._native import Array, Device
from .._native import call as _call
from .._object import Closable, Object, Reader, Writer
from .._typing import ArrayLike, DeviceLike, DTypeLike, PathLike, Scalar
";

/// The source of one module.
pub(crate) fn module(module: &Module) -> String {
    let (mut records, mut classes, mut functions) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for function in module.functions() {
        collect_records(function.result, &mut records);
        let source = define(function, &module.path(function));
        match function.class() {
            Some(class) => {
                *classes.entry(class.name).or_insert_with(|| open(class, module)) += &source
            }
            None => functions.push((function.name, source)),
        }
    }
    let items: Vec<_> = records.into_iter().chain(classes).chain(functions).collect();
    let names: Vec<_> = items.iter().map(|(name, _)| format!("{name:?}")).collect();
    let mut text = format!("{HEADER}\n{}\n", wrapped("__all__ = [", &names, "]", ""));
    text.extend(items.iter().flat_map(|(_, source)| ["\n\n", source]));
    text
}

fn collect_records(kind: Kind, records: &mut BTreeMap<&str, String>) {
    match kind {
        Kind::Record(Record { name, doc, fields }) => {
            let mut source = format!("class {name}(NamedTuple):\n{}\n", docstring(doc, "    "));
            for &(field, kind) in *fields {
                source += &format!("    {field}: {}\n", given(kind));
                collect_records(kind, records);
            }
            records.insert(name, source);
        }
        Kind::List(item) | Kind::Optional(item) => collect_records(*item, records),
        _ => {}
    }
}

/// The head of a class. Its methods decide which of Python's protocols it follows.
fn open(class: &Class, module: &Module) -> String {
    let is_own = |method: &Function| method.class().is_some_and(|it| it.name == class.name);
    let has = |name| module.functions().any(|method| method.name == name && is_own(method));
    let base = match has("close") {
        true if has("read") => "Reader",
        true if has("discard") => "Writer",
        true => "Closable",
        false => "Object",
    };
    format!("class {}({base}):\n{}", class.name, docstring(class.doc, "    "))
}

fn define(function: &Function, path: &str) -> String {
    let mut arguments = vec![format!("{path:?}")];
    arguments.extend(function.parameters.iter().map(|parameter| local(parameter.name).to_owned()));
    let call = format!("_call({})", arguments.join(", "));
    let mut parameters = parameters(function, true);
    let (name, result, body) = match function.result {
        _ if function.name == "new" => {
            parameters.insert(0, "self".into());
            ("__init__", "None".into(), format!("self._handle = {call}"))
        }
        Kind::Nothing => (function.name, "None".into(), call),
        Kind::Update => {
            let target = function.parameters[0].name;
            parameters[0] = format!("{target}: Array");
            (function.name, "None".into(), format!("{target}[...] = {call}"))
        }
        kind => (function.name, given(kind), format!("return {}", received(kind, &call))),
    };
    let (gap, indent) = if function.class().is_some() { ("\n", "    ") } else { ("", "") };
    let head = wrapped(&format!("def {name}("), &parameters, &format!(") -> {result}:"), indent);
    let inner = format!("{indent}    ");
    format!("{gap}{head}\n{}{inner}{body}\n", docstring(function.doc, &inner))
}

fn local(name: &str) -> &str {
    if name == "this" { "self" } else { name }
}

/// The items of a function's signature, with or without their types.
pub(crate) fn parameters(function: &Function, typed: bool) -> Vec<String> {
    let mut items = Vec::new();
    for parameter in function.parameters {
        items.extend(parameter.starts_named.then(|| "*".to_owned()));
        let star = if matches!(parameter.kind, Kind::Rest(_)) { "*" } else { "" };
        let mut item = format!("{star}{}", local(parameter.name));
        if typed && parameter.name != "this" {
            item += &format!(": {}", taken(parameter.kind));
        }
        if let Some(default) = parameter.default() {
            item += if typed { " = " } else { "=" };
            item += &literal(&default);
        }
        items.push(item);
    }
    items
}

/// The annotation of a parameter.
fn taken(kind: Kind) -> String {
    match kind {
        Kind::Path => "PathLike".into(),
        Kind::Function(_) => format!("{} | Callable[..., object]", given(kind)),
        Kind::DType => "DTypeLike".into(),
        Kind::Device => "DeviceLike".into(),
        Kind::Array | Kind::Precise | Kind::Indices | Kind::Operand => "ArrayLike".into(),
        Kind::Optional(item) => format!("{} | None", taken(*item)),
        Kind::List(item) => format!("Sequence[{}]", taken(*item)),
        Kind::Many(item) => format!("{0} | Sequence[{0}]", taken(*item)),
        Kind::Rest(item) => taken(*item),
        Kind::Named(item) => format!("Mapping[str, {}]", taken(*item)),
        // To a type checker, an `int` is a `float`.
        Kind::Either(Kind::Position, Kind::Float) => taken(Kind::Float),
        Kind::Either(first, second) => format!("{} | {}", taken(*first), taken(*second)),
        Kind::Tuple(items) => tuple(items, taken),
        _ => given(kind),
    }
}

/// The annotation of a result.
fn given(kind: Kind) -> String {
    match kind {
        Kind::Nothing | Kind::Update => "None".into(),
        Kind::Bool => "bool".into(),
        Kind::Integer | Kind::Axis | Kind::Position | Kind::Population => "int".into(),
        Kind::Float => "float".into(),
        Kind::Scalar => "Scalar".into(),
        Kind::Text | Kind::Path => "str".into(),
        Kind::Choice(names) | Kind::Function(names) => format!("Literal{names:?}"),
        Kind::DType => "DType".into(),
        Kind::Device => "Device".into(),
        Kind::Array | Kind::Precise | Kind::Indices | Kind::View => "Array".into(),
        Kind::Operand => "Array | Scalar".into(),
        Kind::Optional(item) => format!("{} | None", given(*item)),
        Kind::List(item) | Kind::Many(item) | Kind::Rest(item) => {
            format!("tuple[{}, ...]", given(*item))
        }
        Kind::Named(item) => format!("dict[str, {}]", given(*item)),
        Kind::Fields(_) => "dict[str, Array]".into(),
        Kind::Either(first, second) => format!("{} | {}", given(*first), given(*second)),
        Kind::Tuple(items) => tuple(items, given),
        Kind::Record(Record { name, .. }) | Kind::Object(Class { name, .. }) => (*name).into(),
    }
}

fn tuple(items: &[Kind], annotate: fn(Kind) -> String) -> String {
    format!("tuple[{}]", items.iter().copied().map(annotate).collect::<Vec<_>>().join(", "))
}

/// An expression that dresses a native result in the classes that are defined here.
fn received(kind: Kind, value: &str) -> String {
    match kind {
        Kind::Record(record) => format!("{}(*{value})", record.name),
        Kind::Object(class) => format!("{}._of({value})", class.name),
        Kind::List(item @ (Kind::Record(_) | Kind::Object(_))) => {
            format!("tuple({} for item in {value})", received(*item, "item"))
        }
        _ => value.into(),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::None => "None".into(),
        Value::Scalar(Scalar::Bool(value)) => if *value { "True" } else { "False" }.into(),
        Value::Scalar(Scalar::Int(value)) => value.to_string(),
        Value::Scalar(Scalar::Float(value)) if value.is_finite() => format!("{value:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(literal).collect();
            format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
        }
        other => panic!("{other:?} cannot be a default"),
    }
}

fn docstring(doc: &str, indent: &str) -> String {
    let lines =
        doc_lines(doc).map(|line| format!("{indent}{line}").trim_end().replace('\\', r"\\"));
    let text = lines.collect::<Vec<_>>().join("\n");
    let is_short = !text.contains('\n') && !text.ends_with('"');
    let end = if is_short { String::new() } else { format!("\n{indent}") };
    format!("{indent}\"\"\"{}{end}\"\"\"\n", text.trim_start())
}

/// Items between brackets: on one line if they fit, and otherwise filling indented lines.
fn wrapped(open: &str, items: &[String], close: &str, indent: &str) -> String {
    const WIDTH: usize = 100;

    let whole = format!("{indent}{open}{}{close}", items.join(", "));
    if whole.len() <= WIDTH {
        return whole;
    }
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 2 <= WIDTH => *line += &format!(" {item},"),
            _ => lines.push(format!("{indent}    {item},")),
        }
    }
    format!("{indent}{open}\n{}\n{indent}{close}", lines.join("\n"))
}
