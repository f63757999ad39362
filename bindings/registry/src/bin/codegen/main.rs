//! Writes the files that follow from the registry. With `--check`, fails if one is out of date.

mod c;
mod lua;
mod python;
mod reference;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use insight_registry::MODULES;

/// A doc comment's lines, without the space that `///` leaves.
fn doc_lines(doc: &str) -> impl Iterator<Item = &str> {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
}

fn main() -> io::Result<ExitCode> {
    let is_check = env::args().any(|argument| argument == "--check");
    let modules = MODULES.iter().map(|module| {
        let name = if module.name.is_empty() { "top" } else { module.name }.replace('.', "_");
        (format!("bindings/python/insight/_generated/{name}.py"), python::module(module))
    });
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let others = [
        ("bindings/c/include/insight.h".into(), c::header(&root.join("bindings/c/src"))?),
        ("bindings/lua/annotations/insight.lua".into(), lua::annotations()),
        ("docs/reference.md".into(), reference::page()),
    ];
    let mut code = ExitCode::SUCCESS;
    for (path, text) in modules.chain(others) {
        let file = root.join(&path);
        if fs::read_to_string(&file).is_ok_and(|held| held == text) {
            continue;
        }
        if is_check {
            eprintln!("{path} is out of date; run `cargo xtask codegen`");
            code = ExitCode::FAILURE;
        } else {
            fs::write(file, text)?;
        }
    }
    Ok(code)
}
