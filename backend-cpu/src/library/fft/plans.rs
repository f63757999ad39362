//! FFT plans, and a cache of them that is bounded in bytes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;
use insight_abi::Routine;
use num_complex::Complex;
use rustfft::{Fft, FftDirection, FftPlanner};

use insight_compile::process::PerProcess;

use super::mirror::Mirror;
use super::real::RealPlan;

/// For each precision.
const MAX_BYTES: usize = 128 << 20;

/// Few enough that searching them all is quick.
const MAX_PLANS: usize = 64;

/// A precision that transforms run in.
pub(in crate::library) trait Real: Mirror + Pod {
    fn plans() -> &'static Cache<Self>;
}

macro_rules! real {
    ($($type:ty)*) => {$(
        impl Real for $type {
            fn plans() -> &'static Cache<Self> {
                static PLANS: PerProcess<Cache<$type>> = PerProcess::new(|| Cache::new(MAX_BYTES));
                PLANS.get()
            }
        }
    )*};
}
real!(f32 f64);

/// A transform of one length, ready to run.
#[derive(Clone)]
pub(super) enum Plan<T> {
    Complex(Arc<dyn Fft<T>>),
    FromReal(Arc<RealPlan<T>>),
    ToReal(Arc<RealPlan<T>>),
}

impl<T: Real> Plan<T> {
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

/// The plans in recent use, the latest first.
pub(in crate::library) struct Cache<T> {
    limit: usize,
    entries: Mutex<VecDeque<Entry<T>>>,
}

struct Entry<T> {
    key: (Routine, usize),
    plan: Plan<T>,
    bytes: usize,
}

impl<T: Real> Cache<T> {
    fn new(limit: usize) -> Self {
        Self { limit, entries: Mutex::default() }
    }

    /// The plan for `n` points.
    pub(super) fn get(&self, routine: Routine, n: usize) -> Plan<T> {
        let lock = || self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (routine, n);
        let mut entries = lock();
        let found = entries.iter().position(|entry| entry.key == key);
        if let Some(entry) = found.and_then(|at| entries.remove(at)) {
            entries.push_front(entry);
            return entries[0].plan.clone();
        }
        // Planning is slow, and must not hold up other lengths.
        drop(entries);
        let plan = Plan::new(routine, n);
        let bytes = plan.bytes(n);
        if bytes <= self.limit {
            let mut entries = lock();
            entries.retain(|entry| entry.key != key);
            entries.push_front(Entry { key, plan: plan.clone(), bytes });
            entries.truncate(MAX_PLANS);
            let mut total = 0;
            entries.retain(|entry| {
                total += entry.bytes;
                total <= self.limit
            });
        }
        plan
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths_kept(limit: usize, used: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let cache = Cache::<f32>::new(limit);
        for n in used {
            cache.get(Routine::Fft, n);
        }
        cache.entries.into_inner().unwrap().iter().map(|entry| entry.key.1).collect()
    }

    #[test]
    fn the_least_recently_used_plan_makes_way() {
        let bytes = |n| Plan::<f32>::new(Routine::Fft, n).bytes(n);
        let limit = bytes(512) + bytes(1024);
        assert_eq!(lengths_kept(limit, [512, 256, 512, 1024, 4096]), [1024, 512]);
    }

    #[test]
    fn the_number_of_plans_is_bounded() {
        assert_eq!(lengths_kept(MAX_BYTES, 1..100).len(), MAX_PLANS);
    }
}
