//! Radar and radio.
