//! Radio: tuning, demodulation, and the splitting of a band into channels.

mod channels;
mod mixing;

pub use channels::channelize_poly;
pub(super) use mixing::phasors;
pub use mixing::{FreqShift, fm_demod, freq_shift};
