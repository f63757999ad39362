//! The medians of small windows, by a network of minima and maxima over shifted views.
//!
//! Arrays are lazy, so the parts of the network that the median does not need never run, and the
//! rest fuses. A NaN wins every comparison, and so reaches the result.

use crate::{Array, Result, eval, maximum, minimum};

/// The network of a larger or a wider window would not fit in one kernel.
const MAX_ELEMENTS: usize = 49;
const MAX_WIDTH: usize = 31;

/// Arrays of one shape whose elements, at each position, are in rising order.
type Run = Vec<Array>;

pub(super) fn suits(widths: &[usize]) -> bool {
    widths.iter().product::<usize>() <= MAX_ELEMENTS && widths.iter().all(|&w| w <= MAX_WIDTH)
}

/// The median of each window that fits in `x`. A window has an odd number of elements above one.
pub(super) fn medians(x: &Array, widths: &[usize]) -> Result<Array> {
    let mut runs = vec![vec![x.eval()?]];
    let wide: Vec<_> = (0..).zip(widths).filter(|&(_, &width)| width > 1).collect();
    for (stage, &(axis, &width)) in wide.iter().enumerate() {
        if stage == 1 {
            // Each sorted column serves all the windows that hold it.
            runs = vec![sorted(&runs)?];
            eval(&runs[0])?;
        }
        let count = x.shape()[axis as usize] + 1 - width;
        let shifted = |run: &Run, by: usize| -> Result<Run> {
            run.iter().map(|x| x.slice_axis(axis, by..by + count)).collect()
        };
        let all = runs.iter().flat_map(|run| (0..width).map(move |by| shifted(run, by)));
        runs = all.collect::<Result<_>>()?;
    }
    let (fewer, more) = runs.split_at(runs.len() / 2);
    middle(&sorted(fewer)?, &sorted(more)?)
}

/// The median of some arrays in no order and a longer run, which are an odd number in all.
pub(super) fn median_with(loose: Vec<Array>, run: &[Array]) -> Result<Array> {
    let singles: Vec<Run> = loose.into_iter().map(|x| vec![x]).collect();
    middle(&sorted(&singles)?, run)
}

fn sorted(runs: &[Run]) -> Result<Run> {
    if let [only] = runs {
        return Ok(only.clone());
    }
    let (first, second) = runs.split_at(runs.len() / 2);
    merged(&sorted(first)?, &sorted(second)?)
}

/// Batcher's odd-even merge, for any lengths.
fn merged(a: &[Array], b: &[Array]) -> Result<Run> {
    match (a, b) {
        ([], run) | (run, []) => return Ok(run.to_vec()),
        ([a], [b]) => return Ok(vec![minimum(a, b)?, maximum(a, b)?]),
        _ => {}
    }
    let alternate =
        |run: &[Array], from| run.iter().skip(from).step_by(2).cloned().collect::<Run>();
    let merge = |from| merged(&alternate(a, from), &alternate(b, from));
    let (mut evens, mut odds) = (merge(0)?.into_iter(), merge(1)?.into_iter());
    let mut run = Run::from_iter(evens.next());
    loop {
        match (evens.next(), odds.next()) {
            (Some(a), Some(b)) => run.extend([minimum(&a, &b)?, maximum(&a, &b)?]),
            (Some(last), None) | (None, Some(last)) => run.push(last),
            (None, None) => return Ok(run),
        }
    }
}

/// The median of two runs, of which `more` is the longer.
///
/// The lower half, with the median, is some start of one run and some start of the other. Of all
/// such choices, it is the one whose greatest element is least.
fn middle(fewer: &[Array], more: &[Array]) -> Result<Array> {
    let rank = (fewer.len() + more.len()) / 2;
    let tops = fewer.iter().zip(more[..rank].iter().rev()).map(|(a, b)| maximum(a, b));
    least(&tops.chain([Ok(more[rank].clone())]).collect::<Result<Vec<_>>>()?)
}

fn least(arrays: &[Array]) -> Result<Array> {
    if let [only] = arrays {
        return Ok(only.clone());
    }
    let (first, second) = arrays.split_at(arrays.len() / 2);
    minimum(least(first)?, least(second)?)
}
