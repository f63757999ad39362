//! Peaks.

use crate::functions::prelude::*;

functions! {}
