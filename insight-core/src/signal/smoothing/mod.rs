//! Smoothing, and other work on a whole signal.
