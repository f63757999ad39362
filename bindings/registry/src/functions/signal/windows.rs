//! Windows.

#![allow(non_snake_case, reason = "SciPy calls the length of a window `M`")]

use insight_core::signal::{Window, windows};

use crate::functions::prelude::*;

/// The window that takes a parameter.
pub(super) struct Tukey;

choice!(Window {
    "boxcar" => Window::Boxcar,
    "hann" => Window::Hann,
    "hann_periodic" => Window::Hann,
    "hamming" => Window::Hamming,
    "blackman" => Window::Blackman,
});
choice!(Tukey { "tukey" => Tukey, "tukey_periodic" => Tukey });

/// A `window` argument, in any form that `get_window` takes, or as weights.
pub(super) type Taper = Either<Window, Either<(Tukey, f64), Array>>;

pub(super) fn taper(window: Taper) -> Window {
    match window {
        Either::First(named) => named,
        Either::Second(Either::First((Tukey, fraction))) => Window::Tukey(fraction),
        Either::Second(Either::Second(weights)) => weights.into(),
    }
}

functions! {
    /// A Hann window of `M` points: symmetric, as filter design wants, or else periodic, as
    /// spectral analysis does.
    fn hann(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        let window = if sym { windows::hann } else { windows::hann_periodic };
        create(device, None, DType::F64, |_| window(M))
    }
}
