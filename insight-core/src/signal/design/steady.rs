//! The state of a filter whose input has always been 1.

use super::forms::{read_sections, strip_denominator};
use super::polynomial::{Row, over};
use crate::error::bail;
use crate::signal::host::{self, Number};
use crate::signal::table::{home_of_doubles, promoted};
use crate::{Array, DType, Device, Result};

/// The state of `lfilter` in which an input of ones gives a level output from the start. Scale it
/// by a signal's first sample. It has the dtype of the coefficients.
pub fn lfilter_zi(b: &Array, a: &Array) -> Result<Array> {
    let (above, below) = (Row::read("lfilter_zi", "b", b)?, Row::read("lfilter_zi", "a", a)?);
    if above.values.is_empty() {
        bail!(Shape, "lfilter_zi: b is empty");
    }
    state_array(&settle("lfilter_zi", above, below)?.0, promoted([b, a]), b.device())
}

/// As [`lfilter_zi`], for [`sosfilt`](crate::signal::sosfilt). Its shape is `(sections, 2)`.
pub fn sosfilt_zi(sos: &Array) -> Result<Array> {
    let (mut states, mut input) = (Vec::new(), Number::ONE);
    for [b, a] in read_sections("sosfilt_zi", sos)? {
        let (state, gain) = settle("sosfilt_zi", b, a)?;
        states.extend(state.iter().map(|delay| delay * input));
        input *= gain;
    }
    state_array(&states, promoted([sos]), sos.device())?.reshape([states.len() / 2, 2])
}

fn state_array(state: &[Number], dtype: DType, device: Device) -> Result<Array> {
    host::array(state, dtype, if device.supports(dtype) { device } else { home_of_doubles(device) })
}

/// The steady state in the transposed direct form II, and the output that goes with it.
fn settle(function: &str, b: Row, mut a: Row) -> Result<(Vec<Number>, Number)> {
    let first = strip_denominator(function, &mut a)?;
    let len = b.values.len().max(a.values.len());
    let [b, a] = [b, a].map(|Row { mut values, .. }| {
        values.resize(len, Number::ZERO);
        Vec::from_iter(values.into_iter().map(|term| over(term, first)))
    });
    let output = over(careful_sum(&b), careful_sum(&a));
    if !output.is_finite() {
        bail!(LinAlg, "{function}: the filter has a pole at 1, so it never settles");
    }
    // Each delay holds what all the later taps feed it.
    let mut state = vec![Number::ZERO; len];
    for at in (1..len).rev() {
        state[at - 1] = state[at] + (b[at] - a[at] * output);
    }
    state.pop();
    Ok((state, output))
}

/// A sum that keeps what each addition rounds off: a low-pass denominator all but cancels.
fn careful_sum(terms: &[Number]) -> Number {
    let (mut sum, mut lost) = (Number::ZERO, Number::ZERO);
    for term in terms {
        let next = sum + term;
        let added = next - sum;
        (sum, lost) = (next, lost + ((sum - (next - added)) + (term - added)));
    }
    sum + lost
}
