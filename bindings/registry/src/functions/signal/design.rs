//! Filter design.

use crate::functions::prelude::*;

functions! {}
