//! The `window` argument of other functions: SciPy's names, with their parameters.

use std::marker::PhantomData;

use insight_core::signal::Window;

use crate::convert::{FromValue, Typed};
use crate::functions::prelude::*;
use crate::{Kind, Value};

/// A `window` argument, in any form that `get_window` takes, or as weights of the type `W`.
pub(super) struct Taper<W = Precise>(Window, PhantomData<W>);

pub(super) fn taper<W>(window: Taper<W>) -> Window {
    window.0
}

/// A name, and as many parameters as any window has.
const TUPLES: Kind = Kind::Either(
    &Kind::Either(&Kind::Tuple(&[Kind::Text]), &<(String, Option<Either<f64, Vec<f64>>>)>::KIND),
    &Kind::Either(
        &<(String, Option<f64>, f64)>::KIND,
        &Kind::Tuple(&[Kind::Text, Kind::Integer, Kind::Float, Kind::Bool]),
    ),
);

impl<W: Typed> Typed for Taper<W> {
    const KIND: Kind = Kind::Either(&<Either<String, f64>>::KIND, &Kind::Either(&TUPLES, &W::KIND));
}

impl<W: Typed> FromValue for Taper<W> {
    fn from_value(value: Value) -> Result<Self> {
        let window = match value {
            Value::Text(name) => in_form(&name, &[])?,
            Value::List(items) => match &items[..] {
                [Value::Text(name), parameters @ ..] => in_form(name, parameters)?,
                _ => return Self::mismatch(),
            },
            Value::Array(weights) => weights.into(),
            beta => Window::Kaiser(f64::from_value(beta).or_else(|_| Self::mismatch())?),
        };
        Ok(Self(window, PhantomData))
    }
}

fn in_form(name: &str, parameters: &[Value]) -> Result<Window> {
    match name.rsplit_once('_') {
        Some((name, "symmetric")) => named(name, parameters).map(Window::symmetric),
        Some((name, "periodic")) => named(name, parameters).map(Window::periodic),
        _ => named(name, parameters),
    }
}

/// What follows a window's name.
struct Parameters<'a> {
    window: &'a str,
    left: std::slice::Iter<'a, Value>,
}

impl Parameters<'_> {
    fn next<T: FromValue>(&mut self, name: &str, default: Option<T>) -> Result<T> {
        let given = self.left.next().map(|value| T::from_value(value.clone()).ok());
        let needs = || refuse(format!("{:?} needs its {name}, as {}", self.window, T::KIND));
        given.unwrap_or(default).map_or_else(needs, Ok)
    }
}

fn named(name: &str, parameters: &[Value]) -> Result<Window> {
    let mut given = Parameters { window: name, left: parameters.iter() };
    let window = match name {
        "barthann" | "brthan" | "bth" => Window::Barthann,
        "bartlett" | "bart" | "brt" => Window::Bartlett,
        "blackman" | "black" | "blk" => Window::Blackman,
        "blackmanharris" | "blackharr" | "bkh" => Window::BlackmanHarris,
        "bohman" | "bman" | "bmn" => Window::Bohman,
        "boxcar" | "box" | "ones" | "rect" | "rectangular" => Window::Boxcar,
        "chebwin" | "cheb" => Window::Chebwin(given.next("attenuation", None)?),
        "cosine" | "halfcosine" => Window::Cosine,
        "exponential" | "poisson" => Window::Exponential {
            center: given.next("center", Some(None))?,
            tau: given.next("tau", Some(1.0))?,
        },
        "flattop" | "flat" | "flt" => Window::Flattop,
        "gaussian" | "gauss" | "gss" => Window::Gaussian(given.next("std", None)?),
        "general_cosine" | "general cosine" => Window::GeneralCosine(given.next("weights", None)?),
        "general_gaussian" | "general gaussian" | "general_gauss" | "general gauss" | "ggs" => {
            Window::GeneralGaussian { p: given.next("p", None)?, sig: given.next("sig", None)? }
        }
        "general_hamming" | "general hamming" => Window::GeneralHamming(given.next("alpha", None)?),
        "hamming" | "hamm" | "ham" => Window::Hamming,
        "hann" | "han" => Window::Hann,
        "kaiser" | "ksr" => Window::Kaiser(given.next("beta", None)?),
        "kaiser_bessel_derived" | "kaiser bessel derived" | "kbd" => {
            Window::KaiserBesselDerived(given.next("beta", None)?)
        }
        "lanczos" | "sinc" => Window::Lanczos,
        "nuttall" | "nutl" | "nut" => Window::Nuttall,
        "parzen" | "parz" | "par" => Window::Parzen,
        "taylor" | "taylorwin" => Window::Taylor {
            nbar: given.next("nbar", Some(4))?,
            sll: given.next("sll", Some(30.0))?,
            norm: given.next("norm", Some(true))?,
        },
        "triang" | "triangle" | "tri" => Window::Triang,
        "tukey" | "tuk" => Window::Tukey(given.next("alpha", Some(0.5))?),
        _ => return refuse(format!("must be one of the windows, such as \"hann\", not {name:?}")),
    };
    match given.left.len() {
        0 => Ok(window),
        extra => {
            let (most, count) = (parameters.len() - extra, parameters.len());
            refuse(format!("{name:?} takes at most {most} parameters, not {count}"))
        }
    }
}
