//! Convolution.

use crate::functions::prelude::*;

functions! {}
