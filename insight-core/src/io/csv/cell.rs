//! How numbers are spelled.

use std::str::FromStr;

/// What spreadsheets and other programs put where they have no value, in any case.
const MISSING: [&str; 6] = ["", "NA", "N/A", "#N/A", "null", "None"];

/// What may stand between thousands, besides the mark that is not the decimal one.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether it is a number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|mark| value(cell, mark).is_some())
}

pub(super) fn value(cell: &str, mark: char) -> Option<f64> {
    parse(cell, mark, &mut String::new())
}

/// The decimal mark, if it is a number with only one of them.
pub(super) fn proven_mark(cell: &str) -> Option<char> {
    match (value(cell, '.'), value(cell, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// `plain` is room to spell it again in.
#[inline]
pub(super) fn parse<T: FromStr>(cell: &str, mark: char, plain: &mut String) -> Option<T> {
    if mark == '.'
        && let Ok(value) = cell.parse()
    {
        return Some(value);
    }
    respell(cell, mark, plain)?;
    plain.parse().ok()
}

/// Spells a number as Rust does, unless its thousands are wrongly grouped.
fn respell(cell: &str, mark: char, plain: &mut String) -> Option<()> {
    let other = if mark == '.' { ',' } else { '.' };
    let is_grouping = |c: char| c == other || GROUPING.contains(&c);
    let unsigned = cell.trim_start_matches(['+', '-', '−']);
    let whole_len = unsigned.find(|c: char| !c.is_ascii_digit() && !is_grouping(c));
    let (whole, rest) = unsigned.split_at(whole_len.unwrap_or(unsigned.len()));
    if let Some((first, groups)) = whole.split_once(is_grouping) {
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        // No program groups the digits before an exponent.
        let is_plain = !rest.contains(char::is_alphabetic);
        (leads && is_plain && groups.split(is_grouping).all(|it| it.len() == 3)).then_some(())?;
    }
    plain.clear();
    let sign = &cell[..cell.len() - unsigned.len()];
    for c in sign.chars().chain(whole.chars().filter(char::is_ascii_digit)).chain(rest.chars()) {
        plain.push(match c {
            '−' => '-',
            // Fortran's mark for the exponent of a double.
            'D' | 'd' => 'e',
            _ if c == mark => '.',
            _ if c == other => return None,
            _ => c,
        });
    }
    Some(())
}
