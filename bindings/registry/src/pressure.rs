//! Says when a garbage collector should run. It sees an array as a few bytes, whatever that holds.

use std::sync::{Mutex, MutexGuard, PoisonError};

use insight_core::{Device, profile};

/// Less growth than this is not worth a collection.
const LEAST_GROWTH: u64 = 256 << 20;

/// The memory of the devices that one collector's arrays are on.
///
/// A collection is due when what a device holds has doubled since the last one, or has taken half
/// the room that was left. So garbage is bounded by what is alive, and collections are rare.
#[derive(Debug, Default)]
pub struct Pressure {
    /// For each device, the least that it has been seen to hold since the last collection.
    floors: Mutex<Vec<(Device, u64)>>,
}

impl Pressure {
    /// One that watches no device yet.
    pub const fn new() -> Self {
        Self { floors: Mutex::new(Vec::new()) }
    }

    /// Notes that the collector has an array on a device.
    pub fn watch(&self, device: Device) {
        let mut floors = self.floors();
        if profile::memory(device).is_ok() && floors.iter().all(|known| known.0 != device) {
            floors.push((device, 0));
        }
    }

    /// Whether the collector should run now. This is cheap enough to ask at every call.
    pub fn is_due(&self) -> bool {
        self.floors().iter_mut().any(|(device, floor)| {
            profile::memory(*device).is_ok_and(|memory| {
                *floor = memory.held.min(*floor);
                let room = memory.total.map_or(u64::MAX, |total| total.saturating_sub(*floor));
                memory.held - *floor > (*floor).min(room / 2).max(LEAST_GROWTH)
            })
        })
    }

    /// Notes that a full collection has run, so that all that is held now is alive.
    pub fn collected(&self) {
        for (device, floor) in self.floors().iter_mut() {
            *floor = profile::memory(*device).map_or(0, |memory| memory.held);
        }
    }

    fn floors(&self) -> MutexGuard<'_, Vec<(Device, u64)>> {
        self.floors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
