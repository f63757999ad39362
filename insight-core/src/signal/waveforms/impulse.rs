//! The unit impulse.

use crate::{Array, DType, Index, Result, zeros};

/// Zeros, but for a 1 at a position along each axis. A negative one counts from the end.
///
/// If there is only one axis, each position gets a 1.
pub fn unit_impulse(
    shape: impl AsRef<[usize]>,
    at: impl AsRef<[isize]>,
    dtype: DType,
) -> Result<Array> {
    let mut impulse = zeros(shape, dtype)?;
    let at = Vec::from_iter(at.as_ref().iter().map(|&at| Index::from(at)));
    let places = if impulse.ndim() == 1 { at.chunks(1).collect() } else { vec![&at[..]] };
    for place in places {
        impulse.assign(place, true)?;
    }
    Ok(impulse)
}
