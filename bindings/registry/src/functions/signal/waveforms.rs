//! Waveforms, wavelets and splines.

#![allow(non_snake_case, reason = "SciPy calls the length of a wavelet `M`")]

use insight_core::signal::{self, Chirp, Gausspulse, Sweep};

use crate::functions::prelude::*;

/// In place of times, asks how long a pulse lasts.
struct Cutoff;
/// In place of a position, the middle of each axis.
struct Middle;

choice!(Cutoff { "cutoff" => Cutoff });
choice!(Middle { "mid" => Middle });
choice!(Sweep {
    "linear" => Sweep::Linear, "lin" => Sweep::Linear, "li" => Sweep::Linear,
    "quadratic" => Sweep::Quadratic, "quad" => Sweep::Quadratic, "q" => Sweep::Quadratic,
    "logarithmic" => Sweep::Logarithmic, "log" => Sweep::Logarithmic, "lo" => Sweep::Logarithmic,
    "hyperbolic" => Sweep::Hyperbolic, "hyp" => Sweep::Hyperbolic,
});

functions! {
    /// A cosine whose frequency sweeps from `f0` at time 0 to `f1` at time `t1`, as
    /// `scipy.signal.chirp`. Its first phase `phi` is in degrees.
    fn chirp(
        t: Array, f0: f64, t1: f64, f1: f64, method: Sweep = "linear", phi: f64 = 0,
        vertex_zero: bool = true, *, complex: bool = false,
    ) -> Array {
        let options = Chirp::default().method(method).phi(phi).vertex_zero(vertex_zero);
        signal::chirp(&t, f0, t1, f1, options.complex(complex))
    }

    /// A tone of frequency `fc` under a Gaussian envelope, as `scipy.signal.gausspulse`.
    ///
    /// Its bandwidth at `bwr` decibels is `bw * fc`. `retquad` and `retenv` add the quadrature part
    /// and the envelope to the result. With `"cutoff"` for `t`, it gives the time at which the
    /// envelope has fallen to `tpr` decibels.
    fn gausspulse(
        t: Either<Cutoff, Array>, fc: f64 = 1000, bw: f64 = 0.5, bwr: f64 = -6, tpr: f64 = -60,
        retquad: bool = false, retenv: bool = false,
    ) -> Either<Array, Either<Vec<Array>, f64>> {
        let options = Gausspulse::default().fc(fc).bw(bw).bwr(bwr);
        Ok(match t {
            Either::First(Cutoff) => Either::Second(Either::Second(options.cutoff(tpr)?)),
            Either::Second(t) if retquad || retenv => {
                let signal::Pulse { in_phase, quadrature, envelope, .. } =
                    signal::gausspulse(&t, options)?;
                let parts = [Some(in_phase), retquad.then_some(quadrature), retenv.then_some(envelope)];
                Either::Second(Either::First(parts.into_iter().flatten().collect()))
            }
            Either::Second(t) => Either::First(signal::gausspulse(&t, options)?.in_phase),
        })
    }

    /// A wave that rises from -1 to 1 over the fraction `width` of each period of 2 pi, and falls
    /// back over the rest.
    fn sawtooth(t: Array, width: Operand = 1) -> Array {
        signal::sawtooth(&t, width)
    }

    /// A wave that is 1 over the fraction `duty` of each period of 2 pi, and -1 over the rest.
    fn square(t: Array, duty: Operand = 0.5) -> Array {
        signal::square(&t, duty)
    }

    /// Zeros, but for a 1 at `idx`: a position on each axis, one for them all, or `"mid"`. By default
    /// it comes first. With one axis, a list is of the positions of several impulses.
    fn unit_impulse(
        shape: Many<usize>, idx: Option<Either<Middle, Either<Position, Vec<Position>>>>,
        dtype: Option<DType>, *, device: Option<Device>,
    ) -> Array {
        let shape = shape.0;
        let at: Vec<_> = match idx {
            None => vec![0; shape.len()],
            Some(Either::First(Middle)) => shape.iter().map(|len| (len / 2) as isize).collect(),
            Some(Either::Second(Either::First(at))) => vec![at.0; shape.len()],
            Some(Either::Second(Either::Second(at))) => at.iter().map(|at| at.0).collect(),
        };
        create(device, dtype, DType::F64, |dtype| signal::unit_impulse(shape, at, dtype))
    }

    /// `M` points of Morlet's complex wavelet: a tone of `w / s` radians a sample, under a bell whose
    /// standard deviation is `s` samples.
    fn morlet2(M: usize, s: f64, w: f64 = 5, *, device: Option<Device>) -> Array {
        create(device, None, DType::F64, |_| signal::morlet2(M, s, w))
    }

    /// Ricker's wavelet, the Mexican hat, which crosses zero `a` samples from its middle.
    fn ricker(points: usize, a: f64, *, device: Option<Device>) -> Array {
        create(device, None, DType::F64, |_| signal::ricker(points, a))
    }

    /// The normal density that has the variance of the B-spline of degree `n`.
    fn gauss_spline(x: Array, n: usize) -> Array {
        signal::gauss_spline(&x, n)
    }

    /// The B-spline of degree 2.
    fn quadratic(x: Array) -> Array {
        signal::quadratic(&x)
    }

    /// The B-spline of degree 3.
    fn cubic(x: Array) -> Array {
        signal::cubic(&x)
    }
}
