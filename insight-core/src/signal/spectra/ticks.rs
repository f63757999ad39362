//! The frequencies and times that label the axes of a result.

use std::ops::Range;

use crate::signal::table::home_of_doubles;
use crate::{Array, DType, Device, Result, add, arange, concat, divide, multiply};

/// Whole numbers as doubles, in their [home](home_of_doubles) beside a device.
pub(super) fn counted(numbers: Range<usize>, beside: Device) -> Result<Array> {
    let device = home_of_doubles(beside);
    device.scope(|| arange(numbers.start, numbers.end, 1, device.default_dtype(DType::F64)))
}

/// The frequency of each bin of a transform, in the order of an FFT.
pub(super) fn frequencies(fs: f64, nfft: usize, onesided: bool, beside: Device) -> Result<Array> {
    let cycles = if onesided {
        counted(0..nfft / 2 + 1, beside)?
    } else {
        let below_zero = multiply(counted(1..nfft / 2 + 1, beside)?.flip(0)?, -1)?;
        concat([counted(0..nfft.div_ceil(2), beside)?, below_zero], 0)?
    };
    divide(multiply(cycles, fs)?, nfft)
}

/// The times of some of the moments that are `step` samples apart, of which the first is at `start`.
pub(super) fn times(
    fs: f64,
    (start, step): (f64, usize),
    moments: Range<usize>,
    beside: Device,
) -> Result<Array> {
    divide(add(multiply(counted(moments, beside)?, step)?, start)?, fs)
}

/// What SciPy gives for every result of an empty signal.
pub(super) fn nothing(shape: &[usize], beside: Device) -> Result<Array> {
    counted(0..0, beside)?.reshape(shape)
}
