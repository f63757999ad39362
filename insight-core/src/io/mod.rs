//! Audio, radio recordings, tables and NumPy files, whole or block by block.
//!
//! Every error names the file. A reader's memory follows what the file really holds, whatever its
//! header claims, and a write that fails or is abandoned leaves the old file as it was.

// A module imports only from the groups above it.
mod file;

mod draft;
mod input;

mod frames;
mod npy;

mod csv;
mod flac;
mod iq;
mod npz;
mod wav;

mod audio;
mod sigmf;

pub use self::csv::*;
pub use audio::*;
pub use iq::*;
pub use npy::{load, save};
pub use npz::{Npz, NpzOptions, load_npz, save_npz};
pub use sigmf::*;
