//! Linear filters, and changes of sample rate.

use insight_core::signal::{self, Filtering};

use crate::functions::prelude::*;

functions! {
    /// Filters a signal by second-order sections, as `scipy.signal.sosfilt`.
    ///
    /// Given a first state `zi`, it gives the last one too: `(y, zf)`.
    fn sosfilt(sos: Array, x: Array, axis: Axis = -1, zi: Option<Array>) -> Either<Array, (Array, Array)> {
        let (options, zi) = (Filtering::default().axis(axis.0), zi.as_ref());
        let signal::Filtered { y, zf, .. } = signal::sosfilt(&sos, &x, with_given!(options, zi))?;
        Ok(if zi.is_some() { Either::Second((y, zf)) } else { Either::First(y) })
    }
}
