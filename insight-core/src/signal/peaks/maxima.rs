//! The local maxima of a signal, flat ones too.

use super::samples::Samples;
use crate::{Array, Result, add, cumulative_min, flatnonzero, s, where_};
use crate::{equal, greater, greater_equal, logical_and, minimum};

/// The first and the last position of each run of equal samples that has a lower one on both sides.
/// If no run is longer than one sample, there are only the first.
pub(super) fn edges(samples: &Samples) -> Result<(Array, Option<Array>)> {
    let x = &samples.values;
    if samples.len < 3 {
        return Ok((samples.positions()?.slice(s![..0])?, None));
    }
    let (before, here, after) = (x.slice(s![..-2])?, x.slice(s![1..-1])?, x.slice(s![2..])?);
    let rises_and = |ahead: Array| logical_and(greater(&here, &before)?, ahead);
    let firsts = flatnonzero(&rises_and(greater_equal(&here, &after)?)?)?;
    let firsts = add(firsts.astype(samples.counter)?, 1)?.eval()?;
    if !rises_and(equal(&here, after)?)?.any(..)?.item::<bool>()? {
        return Ok((firsts, None));
    }

    // From the end backwards, the least position so far at which a run ends. The run that reaches
    // the end has only itself to be compared with, so is no peak.
    let last = samples.len - 1;
    let goes_on = equal(x.slice(s![..-1])?, x.slice(s![1..])?)?;
    let ends = where_(goes_on, last, samples.positions()?.slice(s![..-1])?)?;
    let lasts = cumulative_min(&ends.flip(0)?, 0)?.flip(0)?.take(&firsts, 0)?.eval()?;
    let next = x.take(&minimum(add(&lasts, 1)?, last)?, 0)?;
    let peaks = flatnonzero(&greater(x.take(&lasts, 0)?, next)?)?;
    Ok((firsts.take(&peaks, 0)?.eval()?, Some(lasts.take(&peaks, 0)?.eval()?)))
}
