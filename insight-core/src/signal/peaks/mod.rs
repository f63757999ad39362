//! Peaks and other extrema.
