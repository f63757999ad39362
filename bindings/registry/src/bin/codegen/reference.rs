//! The manual's list of functions.

use std::collections::HashSet;

use insight_registry::{Function, MODULES, Module};

use crate::{doc_lines, python};

const HEADER: &str = "\
<!-- Generated from bindings/registry by `cargo xtask codegen`. Do not edit. -->
# Function reference

The functions of the bindings, as [Python](python.md) spells them. `help` has more on each.
";

pub(crate) fn page() -> String {
    let mut page = String::from(HEADER);
    let mut listed = HashSet::new();
    for module in MODULES {
        for (title, functions) in module.groups.iter().filter(|group| listed.insert(group.0)) {
            page += &format!("\n## {title}\n\n| function | |\n|---|---|\n");
            page.extend(functions.iter().map(|function| row(module, function)));
        }
    }
    page
}

fn row(module: &Module, function: &Function) -> String {
    let path = module.path(function);
    let mut parameters = python::parameters(function, false);
    parameters.retain(|parameter| parameter != "self");
    let summary: Vec<_> = doc_lines(function.doc).take_while(|line| !line.is_empty()).collect();
    format!(
        "| `{}({})` | {} |\n",
        path.strip_suffix(".new").unwrap_or(&path),
        parameters.join(", "),
        summary.join(" ").replace('|', r"\|")
    )
}
