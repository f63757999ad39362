//! Jacobi's elliptic sine, by Landen's transformations. Arguments are in quarter periods.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::signal::host::Number;

/// A modulus k with its complement √(1 − k²), since neither gives the other where it is near 1.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub k: f64,
    complement: f64,
}

impl Modulus {
    pub(super) fn new(k: f64) -> Self {
        Self { k, complement: ((1.0 - k) * (1.0 + k)).sqrt() }
    }

    fn swapped(self) -> Self {
        Self { k: self.complement, complement: self.k }
    }

    /// The modulus whose quarter periods are in the ratio K′ / K.
    pub(super) fn of_period_ratio(ratio: f64) -> Self {
        if ratio < 1.0 {
            return Self::of_period_ratio(1.0 / ratio).swapped();
        }
        // k = (θ₂ / θ₃)². The nome is at most e^−π here, so a few terms of each are enough.
        let theta = |offset: f64| -> f64 {
            (-5..=5).map(|n| (-PI * ratio * (f64::from(n) + offset).powi(2)).exp()).sum()
        };
        Self::new((theta(0.5) / theta(0.0)).powi(2))
    }

    /// K′ / K.
    pub(super) fn period_ratio(self) -> f64 {
        let quarter = |modulus: Self| modulus.descent().iter().map(|k| 1.0 + k).product::<f64>();
        quarter(self.swapped()) / quarter(self)
    }

    /// The moduli after this one, until the next is 0, where the elliptic sine is the circular one.
    fn descent(self) -> Vec<f64> {
        // A complement of 0 would stay so. From any other, twenty steps get there.
        let first = Self { complement: self.complement.max(f64::MIN_POSITIVE), ..self };
        let next = |&Self { k, complement }: &Self| {
            let sum = 1.0 + complement;
            let complement = 2.0 * complement.sqrt() / sum;
            // Squaring a k that is near 1 again and again would double its error each time.
            let k =
                if complement < 0.5 { Self::new(complement).complement } else { (k / sum).powi(2) };
            (k > 0.0).then_some(Self { k, complement })
        };
        std::iter::successors(Some(first), next).skip(1).map(|modulus| modulus.k).collect()
    }

    /// sn(u K).
    pub(super) fn sn(self, u: Number) -> Number {
        let ascend = |w: Number, k: &f64| (1.0 + k) * w / (1.0 + k * w * w);
        self.descent().iter().rev().fold((u * FRAC_PI_2).sin(), ascend)
    }

    /// The v for which sn(i v K) = i y.
    pub(super) fn imaginary_arcsn(self, mut y: f64) -> f64 {
        let mut before = self.k;
        for k in self.descent().into_iter().chain([0.0]) {
            y *= 2.0 / ((1.0 + k) * (1.0 + (before * y).hypot(1.0)));
            before = k;
        }
        y.asinh() / FRAC_PI_2
    }
}
