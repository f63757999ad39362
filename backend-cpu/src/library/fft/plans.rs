//! FFT plans.

use std::sync::Arc;

use bytemuck::Pod;
use insight_abi::Routine;
use num_complex::Complex;
use rustfft::{Fft, FftDirection, FftPlanner};

use insight_compile::process::PerProcess;

use super::cache::Cache;
use super::mirror::Mirror;
use super::real::RealPlan;

/// For each precision.
const MAX_BYTES: usize = 128 << 20;

/// A precision that transforms run in.
pub(in crate::library) trait Real: Mirror + Pod {
    fn plans() -> &'static Cache<Plan<Self>>;
}

macro_rules! real {
    ($($type:ty)*) => {$(
        impl Real for $type {
            fn plans() -> &'static Cache<Plan<Self>> {
                static PLANS: PerProcess<Cache<Plan<$type>>> = PerProcess::new(|| Cache::new(MAX_BYTES));
                PLANS.get()
            }
        }
    )*};
}
real!(f32 f64);

/// A transform of one length, ready to run.
#[derive(Clone)]
pub(in crate::library) enum Plan<T> {
    Complex(Arc<dyn Fft<T>>),
    FromReal(Arc<RealPlan<T>>),
    ToReal(Arc<RealPlan<T>>),
}

impl<T: Real> Plan<T> {
    /// The plan for `n` points, which is kept for the next call.
    pub(super) fn get(routine: Routine, n: usize) -> Self {
        T::plans().get_or((routine, n), || {
            let plan = Self::new(routine, n);
            (plan.bytes(n), plan)
        })
    }

    /// Each plan has a planner of its own, because a planner never forgets what it made.
    fn new(routine: Routine, n: usize) -> Self {
        match routine {
            Routine::RealFft => Self::FromReal(RealPlan::new(n, FftDirection::Forward).into()),
            Routine::InverseRealFft => Self::ToReal(RealPlan::new(n, FftDirection::Inverse).into()),
            Routine::InverseFft => Self::Complex(FftPlanner::new().plan_fft_inverse(n)),
            _ => Self::Complex(FftPlanner::new().plan_fft_forward(n)),
        }
    }

    /// Plans don't tell their size. Their tables are about as long as the data that they work on,
    /// which for a length with a large prime factor is mostly scratch.
    fn bytes(&self, n: usize) -> usize {
        n.max(self.scratch_len()) * size_of::<Complex<T>>()
    }

    /// The complex values of working space that one run needs.
    pub(super) fn scratch_len(&self) -> usize {
        match self {
            Self::Complex(plan) => plan.get_immutable_scratch_len(),
            Self::FromReal(plan) | Self::ToReal(plan) => plan.scratch_len(),
        }
    }
}
