//! A function for each window, which gives its symmetric form.

use super::{Window, get_window};
use crate::{Array, Result};

macro_rules! named {
    ($($name:ident($($parameter:ident: $ty:ty),*) => $variant:ident $({$($named:tt)*})? $(($field:expr))?;)*) => {$(
        #[doc = concat!("`n` points of the symmetric [`Window::", stringify!($variant), "`].")]
        pub fn $name(n: usize $(, $parameter: $ty)*) -> Result<Array> {
            get_window(Window::$variant $({$($named)*})? $(($field))?.symmetric(), n)
        }
    )*};
}

named! {
    barthann() => Barthann;
    bartlett() => Bartlett;
    blackman() => Blackman;
    blackmanharris() => BlackmanHarris;
    bohman() => Bohman;
    boxcar() => Boxcar;
    chebwin(attenuation: f64) => Chebwin(attenuation);
    cosine() => Cosine;
    exponential(tau: f64) => Exponential { center: None, tau };
    flattop() => Flattop;
    gaussian(std: f64) => Gaussian(std);
    general_cosine(weights: &[f64]) => GeneralCosine(weights.to_vec());
    general_gaussian(p: f64, sig: f64) => GeneralGaussian { p, sig };
    general_hamming(alpha: f64) => GeneralHamming(alpha);
    hamming() => Hamming;
    hann() => Hann;
    kaiser(beta: f64) => Kaiser(beta);
    kaiser_bessel_derived(beta: f64) => KaiserBesselDerived(beta);
    lanczos() => Lanczos;
    nuttall() => Nuttall;
    parzen() => Parzen;
    taylor(nbar: usize, sll: f64) => Taylor { nbar, sll, norm: true };
    triang() => Triang;
    tukey(alpha: f64) => Tukey(alpha);
}
