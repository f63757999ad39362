//! Sorts a call's arguments into those by position and those by name.
//!
//! A last table that has a name in it holds arguments: `f{x, fs = 8}`, `f(x, {fs = 8})`. Any other
//! table is data: `f{1, 2, 3}`.

use std::array;

use mlua::{Table, Value as LuaValue};

use crate::failure::{Outcome, refuse};
use crate::read::{Entries, entries};

/// More arguments than any function has, but for those that take any number.
const MOST_HOLES: usize = 64;

pub(crate) struct Arguments {
    /// One that is left out is nil.
    pub(crate) positional: Vec<LuaValue>,
    pub(crate) named: Vec<(String, LuaValue)>,
}

impl Arguments {
    /// `takes_names` tells whether the parameter at a position wants a table of names for itself.
    pub(crate) fn sort(given: &[LuaValue], takes_names: impl Fn(usize) -> bool) -> Outcome<Self> {
        let count = given.iter().rposition(|it| !it.is_nil()).map_or(0, |last| last + 1);
        let mut sorted = Self { positional: given[..count].to_vec(), named: Vec::new() };
        let Some(LuaValue::Table(last)) = sorted.positional.last() else { return Ok(sorted) };
        if !has_names(last)? {
            return Ok(sorted);
        }
        // Only the keys, since LuaJIT lets Rust hold no more than 8,000 values at once.
        if takes_names(count - 1) && entries(last, |_| Ok(()))?.numbered.is_empty() {
            return Ok(sorted);
        }
        let Entries { numbered, named } = entries(last, Ok)?;
        if numbered.last().is_some_and(|last| last.0 > numbered.len() + MOST_HOLES) {
            return refuse("the table of arguments has a key that is beyond every parameter");
        }
        sorted.positional.pop();
        for (at, argument) in numbered {
            sorted.positional.resize(count + at - 2, LuaValue::Nil);
            sorted.positional.push(argument);
        }
        Ok(Self { named, ..sorted })
    }
}

fn has_names(table: &Table) -> Outcome<bool> {
    for pair in table.pairs::<LuaValue, LuaValue>() {
        if pair?.0.is_string() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One argument of a function that is written by hand.
pub(crate) struct Argument {
    function: &'static str,
    name: &'static str,
    given: LuaValue,
}

impl Argument {
    /// Converts it. An error names the function and the parameter.
    pub(crate) fn required<T>(&self, convert: impl FnOnce(&LuaValue) -> Outcome<T>) -> Outcome<T> {
        let Self { function, name, given } = self;
        if given.is_nil() {
            return refuse(format!("{function}: `{name}` is missing"));
        }
        convert(given).map_err(|failure| failure.within(format_args!("{function}: `{name}`")))
    }

    pub(crate) fn optional<T>(
        &self,
        convert: impl FnOnce(&LuaValue) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let is_given = !self.given.is_nil() && !self.given.is_null();
        is_given.then(|| self.required(convert)).transpose()
    }
}

/// The argument for each parameter of a function that is written by hand.
pub(crate) fn bind<const N: usize>(
    function: &'static str,
    names: [&'static str; N],
    given: &[LuaValue],
) -> Outcome<[Argument; N]> {
    let Arguments { mut positional, named } =
        Arguments::sort(given, |_| false).map_err(|failure| failure.within(function))?;
    if positional.len() > N {
        return refuse(format!(
            "{function}: takes at most {N} arguments, not {}",
            positional.len()
        ));
    }
    positional.resize(N, LuaValue::Nil);
    for (name, argument) in named {
        match names.iter().position(|other| *other == name) {
            Some(at) if positional[at].is_nil() => positional[at] = argument,
            Some(_) => return refuse(format!("{function}: `{name}` is given twice")),
            None => {
                return refuse(format!(
                    "{function}: there is no `{name}` in ({})",
                    names.join(", ")
                ));
            }
        }
    }
    Ok(array::from_fn(|at| Argument { function, name: names[at], given: positional[at].clone() }))
}
