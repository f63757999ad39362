//! `insight.h`, from the source of the C library. That is in rustfmt's layout and uses few types,
//! so reading it takes no parser of Rust.

use std::path::Path;
use std::{fs, io};

const OPENING: &str = r#"/* Generated from bindings/c by `cargo xtask codegen`. Do not edit. */

/*
 * Insight: arrays and signal processing, fused and run on any device.
 *
 *     ins_value *window = NULL;
 *     if (ins_call("signal.hann", INS_ARGS(ins_int(256)), &window) != INS_OK)
 *         fprintf(stderr, "%s\n", ins_last_error());
 *     ins_release(window);
 *
 * Any thread may call any function. Text is UTF-8. No pointer is kept after a call returns.
 */

#ifndef INSIGHT_H
#define INSIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <initializer_list>
extern "C" {
#endif
"#;

const CLOSING: &str = r#"
/* For `ins_slice`: a bound that is left out. */
#define INS_END INT64_MIN

/* INS_ARGS(a, b, ...) stands for a pointer to those `ins_arg`s and their count. */
#ifdef __cplusplus
}
template <typename... Args> char (&ins_count_args(Args...))[sizeof...(Args)];
#define INS_ARGS(...) \
    std::initializer_list<ins_arg>{__VA_ARGS__}.begin(), sizeof ins_count_args(__VA_ARGS__)
#else
#define INS_ARGS(...) \
    (const ins_arg[]){__VA_ARGS__}, sizeof((const ins_arg[]){__VA_ARGS__}) / sizeof(ins_arg)
#endif

#endif
"#;

/// The header for the modules in a folder.
pub(crate) fn header(folder: &Path) -> io::Result<String> {
    let mut header = String::from(OPENING);
    let root = fs::read_to_string(folder.join("lib.rs"))?;
    for name in root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')) {
        let source = fs::read_to_string(folder.join(name).with_extension("rs"))?;
        let title = source.lines().next().unwrap_or_default().trim_matches(['/', '!', ' ', '.']);
        let declarations = declarations(&source);
        if !declarations.is_empty() {
            header += &format!("\n/* {:=<94} */\n{declarations}", format!("==== {title} "));
        }
    }
    Ok(header + CLOSING)
}

fn declarations(source: &str) -> String {
    let (mut text, mut doc) = (String::new(), Vec::new());
    let mut lines = source.lines().peekable();
    let mut in_enum = false;
    while let Some(line) = lines.next() {
        if let Some(line) = line.strip_prefix("///") {
            doc.push(line);
            continue;
        }
        if line.starts_with("#[") {
            continue;
        }
        let doc = std::mem::take(&mut doc);
        if let Some(rest) = line.strip_prefix("pub const INS_") {
            let (name, value) = (before(rest, ":"), before(after(rest, "= "), ";"));
            text += if in_enum { ",\n" } else { "enum {\n" };
            text += &format!("{}    INS_{name} = {value}", comment(&doc, "    "));
            in_enum = lines.peek().is_some_and(|next| !next.is_empty());
            text += if in_enum { "" } else { "\n};\n" };
        } else if let Some(name) = exported(line) {
            let last = if line.starts_with("pub struct") { &['}'][..] } else { &['{', '}', ';'] };
            let mut item = line.to_owned();
            while !item.ends_with(last) {
                item += lines.next().expect("an item ends").trim();
            }
            text += &format!("\n{}{};\n", comment(&doc, ""), declaration(name, &item));
        }
    }
    text
}

/// The name of the type or the function that a line starts, if that is for C.
fn exported(line: &str) -> Option<&str> {
    let starts = ["pub type ", "pub enum ", "pub struct ", r#"pub extern "C" fn "#];
    let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
    rest.split([' ', '(']).next().filter(|name| name.starts_with("ins_"))
}

/// One item, whose lines have been joined.
fn declaration(name: &str, item: &str) -> String {
    match item.split(' ').nth(1) {
        Some("enum") => format!("typedef struct {name} {name}"),
        Some("struct") => {
            let fields = variables(before(after(item, "{"), "}"));
            format!("typedef struct {name} {{\n    {};\n}} {name}", fields.join(";\n    "))
        }
        Some("type") if item.contains(" fn(") => function("typedef ", &format!("(*{name})"), item),
        Some("type") => format!("typedef {}", typed(before(after(item, "= "), ";"), name)),
        _ => function("", name, item),
    }
}

fn function(prefix: &str, name: &str, item: &str) -> String {
    const WIDTH: usize = 100;

    let parameters = variables(before(after(item, "("), ")"));
    let result = item.split_once("-> ").map(|(_, rest)| before(rest, ",").trim_end_matches(" {"));
    let head = format!("{prefix}{}(", typed(result.unwrap_or("c_void"), name));
    let mut lines = vec![head.clone() + parameters.first().map_or("void", String::as_str)];
    for parameter in parameters.iter().skip(1) {
        let line = lines.last_mut().expect("there is a first");
        if line.len() + parameter.len() + 4 <= WIDTH {
            *line += &format!(", {parameter}");
        } else {
            *line += ",";
            lines.push(" ".repeat(head.len()) + parameter);
        }
    }
    lines.join("\n") + ")"
}

/// Each of a list of `name: Type`.
fn variables(list: &str) -> Vec<String> {
    let pairs = list.split(',').filter_map(|pair| pair.trim().split_once(": "));
    pairs.map(|(name, rust)| typed(rust, name)).collect()
}

/// The declaration of `inner`, which may itself have stars, with one of the library's Rust types.
fn typed(rust: &str, inner: &str) -> String {
    let wrapped = |open| rust.strip_prefix(open).map(|item| item.strip_suffix('>').unwrap_or(item));
    if let Some(item) = wrapped("Out<").or(wrapped("*mut ")) {
        return typed(item, &format!("*{inner}"));
    }
    if let Some(item) = wrapped("Items<").or(wrapped("*const ")) {
        return match item {
            "Text" => typed(item, &format!("const *{inner}")),
            _ => format!("const {}", typed(item, &format!("*{inner}"))),
        };
    }
    if let Some((item, count)) = rust.strip_prefix('[').and_then(|rest| rest.split_once("; ")) {
        return typed(item, &format!("{inner}[{count}"));
    }
    let name = match rust {
        "Context" => return format!("void *{inner}"),
        "Handle" => return format!("ins_value *{inner}"),
        "Text" => return format!("const char *{inner}"),
        "i32" => "int32_t",
        "i64" => "int64_t",
        "u64" => "uint64_t",
        "isize" => "ptrdiff_t",
        "usize" => "size_t",
        "f64" => "double",
        "bool" => rust,
        _ if rust.starts_with("ins_") => rust,
        _ => rust.strip_prefix("c_").unwrap_or_else(|| panic!("C has no type for `{rust}`")),
    };
    format!("{name} {inner}")
}

fn comment(doc: &[&str], indent: &str) -> String {
    match doc {
        [line] => format!("{indent}/*{line} */\n"),
        _ => {
            let lines: String = doc.iter().map(|line| format!("{indent} *{line}\n")).collect();
            format!("{indent}/*\n{lines}{indent} */\n")
        }
    }
}

fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |parts| parts.0)
}

fn after<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or("", |parts| parts.1)
}
