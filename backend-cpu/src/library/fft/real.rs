//! Transforms from and to real rows, by way of a complex one.
//!
//! For an even length that one is half as long, and takes the samples in pairs.

use std::f64::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_complex::Complex;
use rustfft::{Fft, FftDirection, FftPlanner};

use super::mirror::{Mirror, butterflies};

pub(in crate::library) struct RealPlan<T> {
    n: usize,
    complex: Arc<dyn Fft<T>>,
    /// For an even length, those of the butterflies.
    twiddles: Vec<Complex<T>>,
}

impl<T: Mirror + Pod> RealPlan<T> {
    pub(super) fn new(n: usize, direction: FftDirection) -> Self {
        let (len, pairs) = if n.is_multiple_of(2) { (n / 2, n / 4) } else { (n, 0) };
        let twiddle = |bin: usize| {
            let (sin, cos) = (TAU * bin as f64 / n as f64).sin_cos();
            match direction {
                FftDirection::Forward => Complex::new(number(-sin / 2.0), number(-cos / 2.0)),
                FftDirection::Inverse => Complex::new(number(-sin), number(cos)),
            }
        };
        let complex = FftPlanner::new().plan_fft(len, direction);
        Self { n, complex, twiddles: (1..=pairs).map(twiddle).collect() }
    }

    /// The complex values of working space that a row needs.
    pub(super) fn scratch_len(&self) -> usize {
        let complex = &self.complex;
        let own = match complex.fft_direction() {
            _ if complex.len() == self.n => complex.get_inplace_scratch_len(),
            FftDirection::Forward => complex.get_immutable_scratch_len(),
            FftDirection::Inverse => complex.get_outofplace_scratch_len(),
        };
        complex.len() + own
    }

    /// From `n` samples to `n / 2 + 1` bins.
    pub(super) fn forward(&self, x: &[T], y: &mut [Complex<T>], scratch: &mut [Complex<T>]) {
        let (z, scratch) = scratch.split_at_mut(self.complex.len());
        if z.len() == self.n {
            z.iter_mut().zip(x).for_each(|(z, &x)| *z = x.into());
            self.complex.process_with_scratch(z, scratch);
            y.copy_from_slice(&z[..y.len()]);
            y[0].im = T::zero();
            return;
        }
        self.complex.process_immutable_with_scratch(cast_slice(x), z, scratch);
        (y[0], y[z.len()]) = ((z[0].re + z[0].im).into(), (z[0].re - z[0].im).into());
        butterflies(&z[1..], &self.twiddles, number(0.5), &mut y[1..z.len()]);
    }

    /// From `n / 2 + 1` bins to `n` samples.
    pub(super) fn inverse(&self, x: &[Complex<T>], y: &mut [T], scratch: &mut [Complex<T>]) {
        let (z, scratch) = scratch.split_at_mut(self.complex.len());
        if z.len() == self.n {
            z[0] = x[0].re.into();
            for (bin, &value) in x.iter().enumerate().skip(1) {
                (z[bin], z[self.n - bin]) = (value, value.conj());
            }
            self.complex.process_with_scratch(z, scratch);
            y.iter_mut().zip(z).for_each(|(y, z)| *y = z.re);
            return;
        }
        let (first, last) = (x[0].re, x[z.len()].re);
        z[0] = Complex::new(first + last, first - last);
        butterflies(&x[1..z.len()], &self.twiddles, T::one(), &mut z[1..]);
        self.complex.process_outofplace_with_scratch(z, cast_slice_mut(y), scratch);
    }
}

fn number<T: Mirror>(value: f64) -> T {
    T::from_f64(value).expect("every double rounds to a float")
}
