//! Programs that ask for no 64-bit type run on a device with none, and nothing is narrowed for it.

use insight_core::signal::{self, Spectrogram, Welch};
use insight_core::{self as ins, Array, Counters, DType, Device, Result, fft};

use crate::{assert_lacks, floats, integer, real};

#[track_caller]
fn assert_gives(x: Result<Array>, dtype: DType, values: &[f64]) {
    let x = x.unwrap();
    assert_eq!((x.dtype(), &floats(&x)[..]), (dtype, values));
}

#[test]
fn plain_numbers_and_masks_take_the_widest_type_that_the_device_has() -> Result<()> {
    let x = ins::asarray([0.5f32, -2.0, 4.0, 8.0])?;
    let mask = ins::greater(&x, 0.1)?;
    assert_gives(Ok(&x * 0.25 + 1u64), DType::F32, &[1.125, 0.5, 2.0, 3.0]);
    assert_gives(ins::where_(&mask, 0.5, -1.0), real(), &[0.5, -1.0, 0.5, 0.5]);
    assert_gives(ins::where_(&mask, 1, 0), integer(), &[1.0, 0.0, 1.0, 1.0]);
    assert_gives(ins::multiply(&mask, 1.5), real(), &[1.5, 0.0, 1.5, 1.5]);
    assert_gives(mask.sum(..), integer(), &[3.0]);
    assert_gives(mask.mean(..), real(), &[0.75]);
    assert_gives(ins::cumulative_sum(&mask, 0), integer(), &[1.0, 1.0, 2.0, 3.0]);
    assert_gives(x.argmax(..), integer(), &[3.0]);

    let samples = ins::asarray([-32768i16, 16384])?;
    assert_gives(ins::divide(&samples, 32768), real(), &[-1.0, 0.5]);
    assert_gives(samples.var(.., 0.0), real(), &[24576.0 * 24576.0]);
    assert_gives(
        ins::real(fft::rfft(&samples, Default::default())?),
        real(),
        &[-16384.0, -49152.0],
    );
    Ok(())
}

#[test]
fn what_single_precision_cannot_hold_is_exact_or_refused() -> Result<()> {
    let x = ins::asarray([(1 << 24) + 1; 2])?;
    for result in [x.mean(..), ins::multiply(&x, 1.0), ins::divide(&x, 1)] {
        match real() {
            DType::F64 => assert_eq!(floats(&result?)[0], 16_777_217.0),
            _ => assert_lacks(result, DType::F64),
        }
    }
    Ok(())
}

#[test]
fn integer_sums_and_products_are_exact_or_refused() -> Result<()> {
    let small = ins::asarray([-5, 4, 100])?;
    assert_gives(small.sum(..), integer(), &[99.0]);
    assert_gives(small.prod(..), integer(), &[-2000.0]);
    assert_eq!(floats(&ins::asarray([200u8, 200])?.sum(..)?), [400.0]);
    assert_eq!(floats(&ins::asarray([u32::MAX / 2; 2])?.sum(..)?), [4_294_967_294.0]);

    let (halves, shorts) = (ins::asarray([1 << 30; 2])?, ins::asarray([i16::MIN; 3])?);
    let many = ins::full([(1 << 16) + 1], i16::MIN, DType::I16)?;
    let wide = [
        (halves.sum(..), 2f64.powi(31)),
        (ins::cumulative_sum(&halves, 0).and_then(|sums| sums.max(..)), 2f64.powi(31)),
        (shorts.prod(..), -(2f64.powi(45))),
        (many.sum(..), -32768.0 * 65537.0),
    ];
    for (result, expected) in wide {
        match integer() {
            DType::I64 => assert_gives(result, DType::I64, &[expected]),
            _ => assert_lacks(result, DType::I64),
        }
    }
    Ok(())
}

#[test]
fn integers_of_32_bits_compare_exactly() -> Result<()> {
    let (signed, unsigned) =
        (ins::asarray([-1, i32::MAX])?, ins::asarray([u32::MAX, (1 << 31) - 1])?);
    assert_eq!(ins::less(&signed, &unsigned)?.to_vec::<bool>()?, [true, false]);
    assert_eq!(ins::equal(&unsigned, &signed)?.to_vec::<bool>()?, [false, true]);
    assert_eq!(ins::less(&signed, 1i64 << 40)?.to_vec::<bool>()?, [true; 2]);
    assert_eq!(ins::greater_equal(-1, &unsigned)?.to_vec::<bool>()?, [false; 2]);
    assert_eq!(ins::less(ins::asarray([0u8, 255])?, 256)?.to_vec::<bool>()?, [true; 2]);
    Ok(())
}

#[test]
fn spectra_stay_on_the_device() -> Result<()> {
    let tone = Array::from_slice(&[2.0f32, 0.0, -2.0, 0.0].repeat(50), [200])?;
    let (results, done) = Counters::during(|| -> Result<_> {
        let mean = signal::welch(&tone, Welch::new(880).nperseg(44))?;
        let each = signal::spectrogram(&tone, Spectrogram::new(880).nperseg(44))?;
        ins::eval([&mean.power, &each.power])?;
        Ok((mean, each))
    });
    let (mean, each) = results?;
    assert_eq!((done.fallbacks, done.bytes_downloaded), (0, 0));
    assert_eq!([mean.power.device(), each.power.device()], [Device::current()?; 2]);
    assert_eq!((floats(&mean.frequencies)[11], floats(&each.times).len()), (220.0, 5));
    assert_eq!(floats(&each.power.argmax(0)?), [11.0; 5]);
    // The density, over bins 20 Hz apart, adds up to half the squared amplitude.
    assert!((floats(&mean.power).iter().sum::<f64>() * 20.0 - 2.0).abs() < 1e-5);
    assert_gives(signal::windows::hann(3), real(), &[0.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn a_design_stays_in_double_precision_and_serves_single() -> Result<()> {
    assert_gives(signal::square(&ins::asarray([1, 4])?, 0.5), real(), &[1.0, -1.0]);
    // With no CPU either, there is no place for doubles.
    let home = if Device::cpu().is_ok() { DType::F64 } else { real() };
    let sos = signal::butter(2, signal::Band::Lowpass(0.5), Default::default())?.sos()?;
    let taps = signal::firwin(3, [0.5], Default::default())?;
    assert_eq!([sos.dtype(), taps.dtype()], [home; 2]);

    let sos = sos.astype(DType::F32)?.to(Device::current()?)?;
    let zi = signal::sosfilt_zi(&sos)?;
    assert_eq!((zi.dtype(), zi.device()), (DType::F32, sos.device()));
    if home == DType::F64 {
        assert_eq!(signal::freqz_sos(&sos, Default::default())?.h.dtype(), DType::Complex128);
        assert_gives(signal::windows::chebwin(2, 60.0), real(), &[1.0, 1.0]);
    }
    Ok(())
}
