//! Finite and recursive filters, against their definitions.

use fastrand::Rng;
use insight_abi::{DType, Routine};

use super::{Array, Complex, ORDERS, Order, account_for_output, offer, offer_with};
use crate::checks::Plan;
use crate::kit::values;
use crate::reference::scalar::Scalar;

/// The batch axes; the lengths of the input, the taps and the output; and the call's integers.
type Finite = (&'static [u64], [u64; 3], [u64; 3]);

/// Each with its name, and whether a quick run has it.
const FINITE: [(&str, Finite, bool); 11] = [
    ("single", (&[], [1, 1, 1], [1, 1, 0]), true),
    ("plain", (&[2], [7001, 33, 7033], [1, 1, 0]), true),
    ("long-taps", (&[], [5, 3001, 3005], [1, 1, 0]), false),
    ("up", (&[], [700, 20, 2100], [3, 1, 9]), false),
    ("down", (&[], [9000, 41, 2250], [1, 4, 20]), false),
    ("ratio", (&[2], [4000, 211, 4200], [21, 20, 105]), true),
    ("common-factor", (&[], [900, 50, 610], [6, 9, 1]), false),
    ("sparse-phases", (&[], [300, 4, 400], [13, 10, 0]), false),
    ("few-periods", (&[], [256, 801, 236], [147, 160, 400]), true),
    ("past-the-end", (&[], [10, 3, 100], [1, 1, 50]), false),
    ("many", (&[3, 401], [9, 4, 12], [1, 1, 0]), false),
];

/// The batch axes; and the length, the number of filters and their order.
type Recursive = (&'static [u64], [u64; 3]);

const RECURSIVE: [(&str, Recursive, bool); 7] = [
    ("single", (&[], [1, 1, 1]), true),
    ("sections", (&[], [1001, 7, 2]), true),
    ("channels", (&[2, 9], [523, 4, 2]), true),
    ("long", (&[2], [20_011, 2, 2]), false),
    ("order-5", (&[3], [300, 2, 5]), false),
    ("order-21", (&[3], [300, 1, 21]), true),
    ("many", (&[1201], [5, 1, 2]), false),
];

/// Where there is a NaN.
#[derive(Clone, Copy, PartialEq)]
enum Spoilt {
    Nowhere,
    Samples,
    Taps,
}

pub(in crate::checks) fn plan(plan: &mut Plan) {
    for dtype in [DType::F32, DType::F64, DType::Complex64, DType::Complex128] {
        for (name, case, sample) in FINITE {
            finite(plan, sample, name, dtype, case, Order::Rows, Spoilt::Nowhere);
        }
        for (name, spoilt) in [("nan-sample", Spoilt::Samples), ("nan-tap", Spoilt::Taps)] {
            finite(plan, true, name, dtype, (&[], [500, 37, 800], [3, 2, 0]), Order::Rows, spoilt);
        }
        for (name, case, sample) in RECURSIVE {
            recursive(plan, sample, name, [dtype, dtype.real()], case, Order::Rows);
        }
        if dtype.is_complex() {
            recursive(plan, true, "complex", [dtype; 2], (&[3], [300, 5, 2]), Order::Rows);
        }
        for (name, order) in ORDERS {
            let (sample, case) = (dtype == DType::F32, (&[35][..], [130, 23, 120], [9, 10, 4]));
            finite(plan, sample, name, dtype, case, order, Spoilt::Nowhere);
            recursive(plan, sample, name, [dtype, dtype.real()], (&[35], [270, 3, 2]), order);
        }
    }
}

/// Sums of small whole numbers are exact in any order.
fn finite(
    plan: &mut Plan,
    sample: bool,
    name: &str,
    dtype: DType,
    (batch, [n, k, m], integers): Finite,
    order: Order,
    spoilt: Spoilt,
) {
    plan.script(sample, format!("polyphase/{dtype}/{name}"), move |session| {
        let mut rng = Rng::with_seed(n + k + m);
        let mut draw = |dtype: DType, shape: &[u64], is_spoilt: bool| {
            let mut count = 0;
            Array::drawn(dtype, shape, order, || {
                count += 1;
                let value = if is_spoilt && count == 20 { f64::NAN } else { rng.i8(-9..=9).into() };
                values::float(dtype.real(), value)
            })
        };
        let x = draw(dtype, &[batch, &[n]].concat(), spoilt == Spoilt::Samples);
        let taps = draw(dtype.real(), &[k], spoilt == Spoilt::Taps);
        let arrays = [x, taps, Array::blank(dtype, &[batch, &[m]].concat(), order)];
        offer_with(session, Routine::Polyphase, &integers, &arrays, |after| {
            let ([up, down, first], taps) = (integers, arrays[1].numbers());
            let mut y = Vec::new();
            for x in arrays[0].numbers().chunks(n as usize) {
                for position in (0..m).map(|output| first + output * down) {
                    let mut sum = Complex::default();
                    for tap in (position % up..k.min(position + 1)).step_by(up as usize) {
                        let Some(x) = x.get(((position - tap) / up) as usize) else { continue };
                        let tap = taps[tap as usize].re;
                        sum = sum.plus(Complex { re: x.re * tap, im: x.im * tap });
                    }
                    y.extend(sum.parts(dtype));
                }
            }
            account_for_output(&arrays[2], 2, &mut after[2], (y, Some(0.0)))
        })
    });
}

/// The dtypes are those of the signal and of the coefficients.
fn recursive(
    plan: &mut Plan,
    sample: bool,
    name: &str,
    [dtype, weights]: [DType; 2],
    (batch, [n, filters, r]): Recursive,
    order: Order,
) {
    plan.script(sample, format!("cascade/{dtype}/{name}"), move |session| {
        let mut rng = Rng::with_seed(n + filters + r);
        let mut draw = |dtype: DType, shape: &[u64], scale: f64| {
            let value = || values::float(dtype.real(), (2.0 * rng.f64() - 1.0) * scale);
            Array::drawn(dtype, shape, order, value)
        };
        let (signal, state) = ([batch, &[n]].concat(), [&[filters], batch, &[r]].concat());
        let arrays = [
            draw(dtype, &signal, 1.0),
            // The feedback adds up to well under one, so rounding errors die away.
            draw(weights, &[filters, 2 * r + 2], 0.6 / r as f64),
            draw(dtype, &state, 1.0),
            Array::blank(dtype, &signal, order),
            Array::blank(dtype, &state, order),
        ];
        offer(session, Routine::Cascade, &arrays, |after| {
            let [mut y, rows, mut z] = [0, 1, 2].map(|at| arrays[at].numbers());
            cascade(&mut y, &rows, &mut z, n as usize, r as usize);
            let greatest = y.iter().chain(&z).fold(1.0, |most, x| x.re.hypot(x.im).max(most));
            let epsilon = 2f64.powi(1 - values::digits(dtype) as i32);
            let distance = Some(64.0 * epsilon * (filters * r) as f64 * greatest);
            [(3, y), (4, z)].into_iter().try_for_each(|(at, numbers)| {
                let parts: Vec<Scalar> = numbers.into_iter().flat_map(|x| x.parts(dtype)).collect();
                account_for_output(&arrays[at], at, &mut after[at], (parts, distance))
            })
        })
    });
}

/// Filters the signals, and moves the states on, in place.
fn cascade(signals: &mut [Complex], rows: &[Complex], states: &mut [Complex], n: usize, r: usize) {
    let mut states = states.chunks_mut(r);
    for (b, a) in rows.chunks(2 * r + 2).map(|row| row.split_at(r + 1)) {
        for (signal, z) in signals.chunks_mut(n).zip(&mut states) {
            for x in signal {
                let y = b[0].times(*x).plus(z[0]);
                for at in 1..=r {
                    let fed = b[at].times(*x).plus(z.get(at).copied().unwrap_or_default());
                    z[at - 1] = fed.plus(a[at].times(Complex { re: -y.re, im: -y.im }));
                }
                *x = y;
            }
        }
    }
}
