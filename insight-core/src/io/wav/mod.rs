//! WAV files.

mod chunks;
mod encode;

pub(super) use chunks::open;
pub(super) use encode::Encoder;

/// The tags by which a `fmt ` chunk names its encoding.
mod tag {
    pub(super) const PCM: u16 = 1;
    pub(super) const FLOAT: u16 = 3;
    pub(super) const A_LAW: u16 = 6;
    pub(super) const MU_LAW: u16 = 7;
    pub(super) const EXTENSIBLE: u16 = 0xfffe;
}
