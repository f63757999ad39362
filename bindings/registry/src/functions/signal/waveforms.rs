//! Waveforms.

use crate::functions::prelude::*;

functions! {}
