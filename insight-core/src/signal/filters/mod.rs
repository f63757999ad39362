//! Linear filters, and changes of sample rate.

mod sections;

pub use sections::{Filtered, Filtering, sosfilt};
