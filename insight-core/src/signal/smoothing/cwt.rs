//! The continuous wavelet transform.

use crate::error::bail;
use crate::signal::convolution::{ConvolutionMode, correlate};
use crate::signal::host::{self, finite, listed};
use crate::signal::table::table;
use crate::signal::waveforms::{morlet2_at, ricker_at};
use crate::{Array, DType, Device, Result, result_type, s, zeros};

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

    /// Its samples in the precision of a dtype, which is complex if it is. As in SciPy, a fraction
    /// of a point gets a whole one, which leaves the wavelet a little off centre.
    fn sample(self, points: f64, width: f64, dtype: DType, device: Device) -> Result<Array> {
        let (count, offset) = (points.ceil() as usize, |at| at as f64 - (points - 1.0) / 2.0);
        match self {
            Self::Ricker => table(count, |at| ricker_at(offset(at), width), dtype.real(), device),
            Self::Morlet2(w) => {
                let w = finite("cwt", "w", w)?;
                host::array(&listed(count, |at| morlet2_at(offset(at), width, w))?, dtype, device)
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
        let taps = wavelet.sample((SUPPORT * width).min(len as f64), width, dtype, device)?;
        rows.assign(s![row], correlate(&x, &taps, ConvolutionMode::Same)?.astype(dtype)?)?;
    }
    Ok(rows)
}
