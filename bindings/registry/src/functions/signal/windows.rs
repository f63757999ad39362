//! Windows.

#![allow(non_snake_case, reason = "SciPy calls the length of a window `M`")]

use insight_core::signal::{self, Window};

use super::taper::{Taper, taper};
use crate::functions::prelude::*;

/// The points of a window. A form of its own comes before `sym`.
fn points(window: Window, n: usize, sym: bool, device: Option<Device>) -> Result<Array> {
    let is_periodic = !sym || matches!(window, Window::Periodic(_));
    let window = if is_periodic { window } else { window.symmetric() };
    create(device, None, DType::F64, |_| signal::get_window(window, n))
}

functions! {
    /// `Nx` points of a window, as `scipy.signal.get_window`: periodic, unless `fftbins` is false.
    ///
    /// `window` is a name, a tuple of a name and its parameters such as `("kaiser", 8)`, or the beta
    /// of a Kaiser window. A name that ends in `_periodic` or `_symmetric` has that form.
    fn get_window(window: Taper, Nx: usize, fftbins: bool = true, *, device: Option<Device>) -> Array {
        points(taper(window), Nx, !fftbins, device)
    }

    /// A blend of the Bartlett and Hann windows.
    fn barthann(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Barthann, M, sym, device)
    }

    /// A triangular window whose ends are zero.
    fn bartlett(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Bartlett, M, sym, device)
    }

    /// A Blackman window: a sum of three cosines.
    fn blackman(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Blackman, M, sym, device)
    }

    /// A Blackman-Harris window: a sum of four cosines, with side lobes at -92 dB.
    fn blackmanharris(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::BlackmanHarris, M, sym, device)
    }

    /// A Bohman window: half a cosine convolved with itself.
    fn bohman(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Bohman, M, sym, device)
    }

    /// A window of ones.
    fn boxcar(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Boxcar, M, sym, device)
    }

    /// A Dolph-Chebyshev window, whose side lobes are all `at` decibels down.
    fn chebwin(M: usize, at: f64, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Chebwin(at), M, sym, device)
    }

    /// Half a cycle of a cosine.
    fn cosine(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Cosine, M, sym, device)
    }

    /// A window that falls by a factor of e in each `tau` samples from its middle.
    ///
    /// A periodic one may have a `center` elsewhere, as a distance from its first point.
    fn exponential(
        M: usize, center: Option<f64>, tau: f64 = 1.0, sym: bool = true, *, device: Option<Device>,
    ) -> Array {
        points(Window::Exponential { center, tau }, M, sym, device)
    }

    /// A flat-top window, which keeps the amplitude of a tone between two bins.
    fn flattop(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Flattop, M, sym, device)
    }

    /// A bell with a standard deviation of `std` samples.
    fn gaussian(M: usize, std: f64, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Gaussian(std), M, sym, device)
    }

    /// A sum of cosines about the middle, with the weights `a` from the constant up.
    fn general_cosine(M: usize, a: Vec<f64>, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::GeneralCosine(a), M, sym, device)
    }

    /// The window `exp(-abs(n / sig)^(2 p) / 2)` about the middle.
    fn general_gaussian(
        M: usize, p: f64, sig: f64, sym: bool = true, *, device: Option<Device>,
    ) -> Array {
        points(Window::GeneralGaussian { p, sig }, M, sym, device)
    }

    /// A raised cosine whose mean is `alpha`.
    fn general_hamming(M: usize, alpha: f64, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::GeneralHamming(alpha), M, sym, device)
    }

    /// A Hamming window: a raised cosine on a step.
    fn hamming(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Hamming, M, sym, device)
    }

    /// A Hann window: a raised cosine.
    ///
    /// Like each of the windows, it has `M` points, and is symmetric, as filter design wants, or
    /// else periodic, as spectral analysis does.
    fn hann(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Hann, M, sym, device)
    }

    /// A Kaiser window. A greater `beta` gives lower side lobes and a wider main one.
    fn kaiser(M: usize, beta: f64, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Kaiser(beta), M, sym, device)
    }

    /// The window of the MDCT, which is symmetric and has an even length.
    fn kaiser_bessel_derived(
        M: usize, beta: f64, *, sym: bool = true, device: Option<Device>,
    ) -> Array {
        points(Window::KaiserBesselDerived(beta), M, sym, device)
    }

    /// The main lobe of a sinc.
    fn lanczos(M: usize, *, sym: bool = true, device: Option<Device>) -> Array {
        points(Window::Lanczos, M, sym, device)
    }

    /// A Nuttall window: a sum of four cosines, with side lobes at -98 dB.
    fn nuttall(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Nuttall, M, sym, device)
    }

    /// A Parzen window: a cubic B-spline.
    fn parzen(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Parzen, M, sym, device)
    }

    /// A Taylor window, whose nearest `nbar - 1` side lobes are about `sll` decibels down.
    ///
    /// With `norm` its middle is 1, and otherwise its mean is.
    fn taylor(
        M: usize, nbar: usize = 4, sll: f64 = 30, norm: bool = true, sym: bool = true,
        *, device: Option<Device>,
    ) -> Array {
        points(Window::Taylor { nbar, sll, norm }, M, sym, device)
    }

    /// A triangular window whose ends are above zero.
    fn triang(M: usize, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Triang, M, sym, device)
    }

    /// A window that is flat, but for cosine edges that take up the fraction `alpha`.
    fn tukey(M: usize, alpha: f64 = 0.5, sym: bool = true, *, device: Option<Device>) -> Array {
        points(Window::Tukey(alpha), M, sym, device)
    }
}
