//! Radio: tuning, demodulation, and the splitting of a band into channels.

mod channels;
mod mixing;

pub use channels::channelize_poly;
pub use mixing::{FreqShift, fm_demod, freq_shift};
pub(super) use mixing::{check_rate, phasors};
