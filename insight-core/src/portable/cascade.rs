//! Recursive filters in series: scans, or for a high order, finite filters a block at a time.

use insight_abi::Routine;
use num_complex::Complex64;

use super::polyphase::{Rates, polyphase};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::graph::offer_now;
use crate::ops::{add, join, multiply, scan, stack, subtract};
use crate::runtime::Device;
use crate::s;

/// A scan takes as many filters as have this much state, or else one.
const STATES_PER_SCAN: usize = 8;

/// The highest order whose state stays in a scan's registers.
const MAX_SCANNED_ORDER: usize = 16;

/// Above that order, a block has at least this many samples.
const BLOCK: usize = 1024;

/// The coefficients of [`Routine::Cascade`], ready for signals of one dtype on one device.
#[derive(Clone, Debug)]
pub(crate) struct Cascade {
    /// A row for each filter, on that device.
    rows: Array,
    /// The same on the host, since a scan takes them as arguments.
    values: Vec<Scalar>,
}

impl Cascade {
    /// `values` are the elements of `rows`, in whatever precision.
    pub(crate) fn new(rows: Array, values: Vec<Scalar>) -> Self {
        Self { rows, values }
    }

    /// The output, and the state after it. A state has an axis for the filters, and then the
    /// signal's shape with the order in place of time.
    pub(crate) fn run(&self, x: &Array, state: &Array, axis: usize) -> Result<[Array; 2]> {
        if x.is_empty() {
            return Ok([x.clone(), state.clone()]);
        }
        if !x.device().is_traced() {
            let axes = [axis, 1, axis + 1, axis, axis + 1];
            let inputs = [&x.0, &self.rows.0, &state.0];
            if let Some(results) = offer_now(Routine::Cascade, &axes, &inputs, [&x.0, &state.0])? {
                return Ok(results.map(Array));
            }
        }
        let time = axis as isize + 1;
        let order = state.extent(time)?;
        let filters: Vec<_> = self.values.chunks(2 * order + 2).collect();
        // Each number of a scan's state is written to a buffer of its own.
        let states = (x.device().info().max_buffers as usize).saturating_sub(4);
        let together = (states.min(STATES_PER_SCAN) / order).max(1);
        let (mut y, mut after) = (x.clone(), Vec::new());
        for filters in filters.chunks(together) {
            let before = state.part(0, after.len(), filters.len())?;
            let states;
            (y, states) = match order {
                ..=MAX_SCANNED_ORDER => scanned(filters, &y, &before, axis)?,
                _ => in_blocks(filters[0], &y, &before.slice(s![0])?, axis)?,
            };
            after.extend(states);
        }
        Ok([y, stack(after, 0)?.eval()?])
    }
}

/// The output of some filters, and the state of each.
type Outcome = (Array, Vec<Array>);

fn scanned(filters: &[&[Scalar]], x: &Array, state: &Array, axis: usize) -> Result<Outcome> {
    let (order, axis) = (filters[0].len() / 2 - 1, axis as isize);
    let state = state.moveaxis(axis + 1, 1)?;
    let first = (0..filters.len() * order).map(|at| state.slice(s![at / order, at % order]));
    let step = |state: &[Array], x: &[Array]| {
        let (mut x, mut next) = (x[0].clone(), Vec::new());
        for (filter, z) in filters.iter().zip(state.chunks(order)) {
            let (b, a) = filter.split_at(order + 1);
            let y = add(multiply(&x, b[0])?, &z[0])?;
            for at in 1..=order {
                let fed = multiply(&x, b[at])?;
                let fed = if at < order { add(fed, &z[at])? } else { fed };
                next.push(subtract(fed, multiply(&y, a[at])?)?);
            }
            x = y;
        }
        Ok((next, vec![x]))
    };
    let first = first.collect::<Result<Vec<_>>>()?;
    let (last, mut y) = scan(step, &first, std::slice::from_ref(x), axis, false)?;
    Ok((y.remove(0), last.chunks(order).map(|z| stack(z, axis)).collect::<Result<_>>()?))
}

/// Within a block, dividing by `a` is convolving with that much of the series of its reciprocal.
fn in_blocks(filter: &[Scalar], x: &Array, state: &Array, axis: usize) -> Result<Outcome> {
    let (order, n) = (filter.len() / 2 - 1, x.extent(axis as isize)?);
    let (b, a) = filter.split_at(order + 1);
    let block = BLOCK.max(order).min(n);
    let is_complex = matches!(b[0], Scalar::Complex(_));
    let dtype = if is_complex { x.dtype() } else { x.dtype().real() };
    let series = table(&reciprocal(a, block, is_complex), dtype, x.device())?;
    let (b, a) = (table(b, dtype, x.device())?, table(a, dtype, x.device())?);

    let (mut state, mut pieces) = (state.clone(), Vec::new());
    for start in (0..n).step_by(block) {
        let len = block.min(n - start);
        let fed = polyphase(&x.part(axis, start, len)?, &b, axis, Rates::plain(0), len + order)?;
        let fed = add(fed, state.fitted(axis, len + order)?)?;
        let y = polyphase(&fed, &series, axis, Rates::plain(0), len)?;
        let fed_back = polyphase(&y, &a, axis, Rates::plain(len), order)?;
        state = subtract(fed.part(axis, len, order)?, fed_back)?.eval()?;
        pieces.push(y);
    }
    Ok((join(&pieces, axis as isize)?, vec![state]))
}

/// The first terms of the power series of `1 / a`, where `a[0]` is one.
fn reciprocal(a: &[Scalar], len: usize, is_complex: bool) -> Vec<Scalar> {
    let mut series = vec![Complex64::ONE];
    while series.len() < len {
        let terms = a[1..].iter().zip(series.iter().rev()).map(|(a, term)| a.to_complex() * term);
        series.push(-terms.sum::<Complex64>());
    }
    series.into_iter().map(|term| if is_complex { term.into() } else { term.re.into() }).collect()
}

fn table(values: &[Scalar], dtype: DType, device: Device) -> Result<Array> {
    device.scope(|| Array::from_scalars(values, [values.len()], Some(dtype)))
}
