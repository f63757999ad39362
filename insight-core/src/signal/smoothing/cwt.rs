//! The continuous wavelet transform.

use std::f64::consts::PI;

use crate::error::bail;
use crate::signal::convolution::{ConvolutionMode, correlate};
use crate::signal::table::table;
use crate::{Array, Complex, DType, Device, Result, add, multiply, result_type, s, zeros};

/// A wavelet is cut off at this many times its width.
const SUPPORT: f64 = 10.0;

/// The wavelet of a [`cwt`]. Each has unit energy at every width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wavelet {
    /// The Mexican hat, which is real.
    Ricker,
    /// A complex tone under a Gaussian, which turns by this many radians in one width: usually 5.
    Morlet2(f64),
}

impl Wavelet {
    fn is_complex(self) -> bool {
        self != Self::Ricker
    }

    /// Its samples in a real precision. Where `points` is not whole, they are rounded up in number
    /// and are a little off centre, as in SciPy.
    fn sample(self, points: f64, width: f64, precision: DType, device: Device) -> Result<Array> {
        let weighted = |factor: &dyn Fn(f64) -> f64| {
            let value = |i: usize| {
                let t = (i as f64 - (points - 1.0) / 2.0) / width;
                factor(t) * (-t * t / 2.0).exp() / (width * PI.sqrt()).sqrt()
            };
            table(points.ceil() as usize, value, precision, device)
        };
        match self {
            Self::Ricker => weighted(&|t| (1.0 - t * t) * 2.0 / 3f64.sqrt()),
            Self::Morlet2(w) => {
                let imaginary = multiply(weighted(&|t| (w * t).sin())?, Complex::new(0.0, 1.0))?;
                add(weighted(&|t| (w * t).cos())?, imaginary)
            }
        }
    }
}

/// The options of [`cwt`].
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Cwt {
    dtype: Option<DType>,
}

impl Cwt {
    /// The dtype of the result, whose precision is that of the work. By default it is double where
    /// the device has that, and complex if the signal or the wavelet is.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype) }
    }
}

/// The correlation of a signal with a wavelet at each of some widths, which are in samples. The
/// result has a row for each.
pub fn cwt(data: &Array, wavelet: Wavelet, widths: &[f64], options: Cwt) -> Result<Array> {
    if data.ndim() != 1 {
        bail!(Shape, "cwt: the data must have one axis, not {}", data.ndim());
    }
    if let Some(width) = widths.iter().find(|width| !(width.is_finite() && **width > 0.0)) {
        bail!(Value, "cwt: widths must be positive, not {width}");
    }
    if let Wavelet::Morlet2(w) = wavelet
        && !w.is_finite()
    {
        bail!(Value, "cwt: w cannot be {w}");
    }
    let (len, device) = (data.extent(0)?, data.device());
    let least = |is_complex| if is_complex { DType::Complex64 } else { DType::F32 };
    let natural = least(wavelet.is_complex() || data.dtype().is_complex());
    let dtype = options.dtype.unwrap_or(result_type(natural, device.default_dtype(DType::F64)));
    if !dtype.real().is_float() || result_type(dtype, natural) != dtype {
        bail!(DType, "cwt: dtype {dtype} cannot hold this transform");
    }
    let mut rows = device.scope(|| zeros([widths.len(), len], dtype))?;
    if len == 0 {
        return Ok(rows);
    }
    let x = data.astype(result_type(least(data.dtype().is_complex()), dtype.real()))?.eval()?;
    for (row, &width) in widths.iter().enumerate() {
        let taps =
            wavelet.sample((SUPPORT * width).min(len as f64), width, dtype.real(), device)?;
        rows.assign(s![row], correlate(&x, &taps, ConvolutionMode::Same)?.astype(dtype)?)?;
    }
    Ok(rows)
}
