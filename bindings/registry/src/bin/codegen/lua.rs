//! LuaLS annotations for the registry's functions, from which editors complete and check calls.

use std::collections::BTreeSet;

use insight_core::Scalar;
use insight_registry::lua::{methods, spelled};
use insight_registry::{Class, Function, Kind, MODULES, Module, Origin, Parameter, Record, Value};

use crate::doc_lines;

const HEADER: &str = "\
---@meta insight
-- Generated from bindings/registry by `cargo xtask codegen`. Do not edit.

---@class insight
local insight = {}
";

/// The source of the whole module.
pub(crate) fn annotations() -> String {
    let (mut text, mut declared) = (String::from(HEADER), BTreeSet::new());
    for module in MODULES {
        if !module.name.is_empty() {
            text += &format!("\n---@class insight.{0}\ninsight.{0} = {{}}\n", module.name);
        }
        for function in module.functions() {
            if let Some(class) = function.class().filter(|class| declared.insert(class.name)) {
                text += &declare_class(module, class);
            }
            text += &declare_records(function.result, &mut declared);
            text += &define(function, &path(module, function));
        }
    }
    text += "\n---@class insight.Array\nlocal Array = {}\n\n";
    for (name, function) in methods() {
        let owns = |module: &&Module| module.functions().any(|it| std::ptr::eq(it, function));
        let module = MODULES.iter().find(owns).expect("each function is in a module");
        text += &format!("Array.{name} = {}\n", path(module, function));
    }
    text + "\nreturn insight\n"
}

fn path(module: &Module, function: &Function) -> String {
    let parts: Vec<_> = module.path(function).split('.').map(spelled).collect();
    format!("insight.{}", parts.join("."))
}

fn comment(doc: &str) -> String {
    doc_lines(doc).map(|line| format!("---{line}\n")).collect()
}

fn declare_class(module: &Module, class @ Class { name, doc }: &Class) -> String {
    let is_new = |it: &&Function| it.name == "new" && it.class().is_some_and(|it| it.name == *name);
    let calls = module.functions().find(is_new).map(|new| {
        let plain = by_position(new).map(typed).collect::<Vec<_>>().join(", ");
        let forms = [plain].into_iter().chain(named_forms(new));
        forms.map(|form| format!("---@overload fun({form}): insight.{name}\n")).collect::<String>()
    });
    let table = ["insight", module.name, class.name].into_iter().filter(|part| !part.is_empty());
    let (calls, table) = (calls.unwrap_or_default(), table.collect::<Vec<_>>().join("."));
    format!("\n{}---@class insight.{name}\n{calls}{table} = {{}}\n", comment(doc))
}

/// The records within a kind that are not yet declared.
fn declare_records(kind: Kind, declared: &mut BTreeSet<&str>) -> String {
    let (inner, own) = match kind {
        Kind::Record(record) | Kind::Fields(record) if declared.insert(record.name) => {
            let fields = record.fields.iter().map(|field| field.1).collect();
            (fields, declare_record(record, matches!(kind, Kind::Record(_))))
        }
        Kind::Optional(item) | Kind::List(item) | Kind::Many(item) | Kind::Named(item) => {
            (vec![*item], String::new())
        }
        Kind::Either(first, second) => (vec![*first, *second], String::new()),
        Kind::Tuple(items) => (items.to_vec(), String::new()),
        _ => return String::new(),
    };
    inner.into_iter().map(|kind| declare_records(kind, declared)).chain([own]).collect()
}

fn declare_record(Record { name, doc, fields }: &Record, is_in_order: bool) -> String {
    let mut text = format!("\n{}---@class insight.{name}\n", comment(doc));
    text.extend(fields.iter().map(|(name, kind)| format!("---@field {name} {}\n", given(*kind))));
    if is_in_order {
        let kinds: Vec<_> = fields.iter().map(|field| given(field.1)).collect();
        text.extend((1..).zip(&kinds).map(|(at, kind)| format!("---@field [{at}] {kind}\n")));
        text += &format!("---@field unpack fun(self: insight.{name}): {}\n", kinds.join(", "));
    }
    text
}

fn define(function: &Function, path: &str) -> String {
    let mut text = format!("\n{}", comment(function.doc));
    for parameter in by_position(function) {
        let default = parameter.default().and_then(|value| literal(parameter.kind, value));
        let note = default.map(|value| format!(" By default `{value}`.")).unwrap_or_default();
        text += &format!("---@param {}{note}\n", typed(parameter).replacen(':', "", 1));
    }
    let result = match function.result {
        Kind::Nothing | Kind::Update => String::new(),
        kind => {
            text += &format!("---@return {}\n", given(kind));
            format!(": {}", given(kind))
        }
    };
    text.extend(named_forms(function).map(|form| format!("---@overload fun({form}){result}\n")));
    let names: Vec<_> = by_position(function).map(name).collect();
    text + &format!("function {path}({}) end\n", names.join(", "))
}

/// The parameters that can be given by position.
fn by_position(function: &Function) -> impl Iterator<Item = &'static Parameter> + use<> {
    let all = function.parameters;
    let rest = all.iter().position(|it| matches!(it.kind, Kind::Rest(_)));
    all[..rest.map_or(all.len(), |rest| rest + 1)].iter().take_while(|it| !it.starts_named)
}

/// The parameters of a call with names: all in one table, or the required ones before it.
fn named_forms(function: &Function) -> impl Iterator<Item = String> {
    let is_rest = |it: &Parameter| matches!(it.kind, Kind::Rest(_));
    let required = by_position(function).take_while(|it| it.default().is_none() && !is_rest(it));
    let (required, this) = (required.count(), function.parameters.first().map(|it| it.name));
    let counts = BTreeSet::from([usize::from(this == Some("this")), required]);
    counts.into_iter().filter(|&count| count < function.parameters.len()).map(move |count| {
        let (before, within) = function.parameters.split_at(count);
        let fields = within.iter().filter(|it| !is_rest(it));
        let fields = fields.map(|it| format!(", {}?: {}", name(it), taken(it.kind)));
        let before: String = before.iter().map(|it| typed(it) + ", ").collect();
        format!("{before}named: {{ [integer]: any{} }}", fields.collect::<String>())
    })
}

fn name(parameter: &Parameter) -> String {
    match (parameter.name, parameter.kind) {
        (_, Kind::Rest(_)) => "...".into(),
        ("this", _) => "self".into(),
        (name, _) => spelled(name),
    }
}

fn typed(parameter: &Parameter) -> String {
    let mark = if parameter.default().is_some() { "?" } else { "" };
    format!("{}{mark}: {}", name(parameter), taken(parameter.kind))
}

/// The type of a parameter.
fn taken(kind: Kind) -> String {
    match kind {
        Kind::Device => "insight.DeviceLike".into(),
        Kind::Array | Kind::Indices | Kind::Operand => "insight.ArrayLike".into(),
        Kind::Optional(item) => format!("{}|insight.None", taken(*item)),
        Kind::List(item) => format!("({})[]", taken(*item)),
        Kind::Many(item) => format!("{0}|({0})[]", taken(*item)),
        Kind::Rest(item) => taken(*item),
        Kind::Named(item) => format!("table<string, {}>", taken(*item)),
        Kind::Either(first, second) => format!("{}|{}", taken(*first), taken(*second)),
        Kind::Tuple(items) => {
            format!("[{}]", items.iter().copied().map(taken).collect::<Vec<_>>().join(", "))
        }
        _ => given(kind),
    }
}

/// The type of a result.
fn given(kind: Kind) -> String {
    match kind {
        Kind::Nothing | Kind::Update => "nil".into(),
        Kind::Bool => "boolean".into(),
        Kind::Integer | Kind::Axis | Kind::Position | Kind::Population => "integer".into(),
        Kind::Float => "number".into(),
        Kind::Scalar => "insight.Scalar".into(),
        Kind::Text | Kind::Path => "string".into(),
        Kind::Choice(names) => {
            names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join("|")
        }
        Kind::DType => "insight.DType".into(),
        Kind::Device => "insight.Device".into(),
        Kind::Array | Kind::Indices | Kind::View | Kind::Operand => "insight.Result".into(),
        Kind::Optional(item) => format!("{}|nil", given(*item)),
        Kind::List(item) | Kind::Rest(item) => format!("insight.List<{}>", given(*item)),
        Kind::Many(item) => format!("{0}|insight.List<{0}>", given(*item)),
        Kind::Named(item) => format!("table<string, {}>", given(*item)),
        Kind::Either(first, second) => format!("{}|{}", given(*first), given(*second)),
        Kind::Tuple(items) => {
            let kinds: BTreeSet<_> = items.iter().copied().map(given).collect();
            format!("insight.List<{}>", Vec::from_iter(kinds).join("|"))
        }
        Kind::Record(Record { name, .. })
        | Kind::Fields(Record { name, .. })
        | Kind::Object(Class { name, .. }) => format!("insight.{name}"),
    }
}

/// A default as Lua counts and writes it, unless it is none.
fn literal(kind: Kind, default: Value) -> Option<String> {
    fn write(value: &Value) -> String {
        match value {
            Value::List(items) => {
                format!("{{{}}}", items.iter().map(write).collect::<Vec<_>>().join(", "))
            }
            Value::Scalar(Scalar::Float(f64::INFINITY)) => "math.huge".into(),
            other => other.to_string(),
        }
    }
    let default = Origin::One.out(kind, default).expect("a default holds no array");
    (!matches!(default, Value::None)).then(|| write(&default))
}
