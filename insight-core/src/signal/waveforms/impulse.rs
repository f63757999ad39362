//! The unit impulse.

use crate::{Array, DType, Index, Result, zeros};

/// Zeros, but for a 1 at a position along each axis. A negative one counts from the end.
pub fn unit_impulse(
    shape: impl AsRef<[usize]>,
    at: impl AsRef<[isize]>,
    dtype: DType,
) -> Result<Array> {
    let mut impulse = zeros(shape, dtype)?;
    impulse.assign(Vec::from_iter(at.as_ref().iter().map(|&at| Index::from(at))), true)?;
    Ok(impulse)
}
