//! Makes an array of bytes that arrive in pieces, as they do from a file.

use super::Array;
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::graph::{Handle, Storage};
use crate::runtime::Device;
use crate::shape::{self, Dim};

/// The elements of an array on the default device, in row-major order and the machine's byte order.
pub(crate) struct Intake {
    device: Device,
    dtype: DType,
    place: Place,
}

enum Place {
    /// Each piece goes to the device while it is in the cache, and the host keeps no copy.
    Device {
        storage: Storage,
        filled: usize,
    },
    Host(Vec<u8>),
}

impl Intake {
    /// `expected` is the count of bytes, if that is certain. They are allocated at once.
    pub(crate) fn new(dtype: DType, expected: Option<usize>) -> Result<Self> {
        let device = Device::current()?;
        device.require(dtype)?;
        // A trace needs its tables whole, and a stored bool must be 0 or 1.
        let place = match expected.filter(|_| !device.is_traced() && dtype != DType::Bool) {
            Some(bytes) => {
                let storage = Storage::allocate(device, dtype, (bytes / dtype.size()).into())?;
                Place::Device { storage, filled: 0 }
            }
            None => Place::Host(Vec::new()),
        };
        Ok(Self { device, dtype, place })
    }

    pub(crate) fn push(&mut self, piece: &[u8]) -> Result<()> {
        match &mut self.place {
            Place::Device { storage, filled } => {
                if *filled + piece.len() > storage.len.get() as usize * self.dtype.size() {
                    bail!(Shape, "there are more than the {} elements expected", storage.len);
                }
                storage.write(self.device, *filled, piece)?;
                *filled += piece.len();
            }
            Place::Host(bytes) => {
                if bytes.try_reserve(piece.len()).is_err() {
                    bail!(OutOfMemory, "cannot allocate more than {} bytes", bytes.len());
                }
                bytes.extend_from_slice(piece);
            }
        }
        Ok(())
    }

    /// Where no count was expected, bytes beyond the shape are dropped.
    pub(crate) fn finish(self, shape: &[usize]) -> Result<Array> {
        let Self { device, dtype, place } = self;
        let dims = shape::checked(shape, dtype.size())?;
        let count = dims.iter().product::<Dim>();
        let len = count.get() as usize * dtype.size();
        match place {
            Place::Device { storage, filled } if filled == len && storage.len == count => {
                Ok(Array(Handle::stored(device, dtype, dims, storage)))
            }
            Place::Device { filled, .. } => bail!(Shape, "{filled} of {len} bytes have arrived"),
            Place::Host(bytes) => {
                Array::from_bytes_on(device, bytes.get(..len).unwrap_or(&bytes), dtype, shape)
            }
        }
    }
}
