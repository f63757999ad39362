//! Smoothing and analytic signals.

use crate::functions::prelude::*;

functions! {}
