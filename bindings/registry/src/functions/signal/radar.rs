//! Radar and radio.

use crate::functions::prelude::*;

functions! {}
