//! Linear filters, and changes of sample rate.

mod extension;
mod finite;
mod operands;
mod sections;
mod transfer;

pub use extension::Extension;
pub use finite::{Upfirdn, upfirdn};
pub use operands::{Filtered, Filtering};
pub use sections::sosfilt;
pub use transfer::lfilter;

#[allow(unused_imports)]
pub(super) use finite::convolved;
