//! The fields of SigMF's core that bear on the samples, and what each may hold.

use serde_json::Value;

pub(super) const VERSION: &str = "core:version";
pub(super) const DATATYPE: &str = "core:datatype";
pub(super) const RATE: &str = "core:sample_rate";
pub(super) const CHANNELS: &str = "core:num_channels";
pub(super) const SHA512: &str = "core:sha512";
pub(super) const OFFSET: &str = "core:offset";
pub(super) const DATASET: &str = "core:dataset";
pub(super) const METADATA_ONLY: &str = "core:metadata_only";
pub(super) const TRAILING_BYTES: &str = "core:trailing_bytes";
pub(super) const EXTENSIONS: &str = "core:extensions";
pub(super) const START: &str = "core:sample_start";
pub(super) const FREQUENCY: &str = "core:frequency";
pub(super) const HEADER_BYTES: &str = "core:header_bytes";
pub(super) const LOWER_EDGE: &str = "core:freq_lower_edge";
pub(super) const UPPER_EDGE: &str = "core:freq_upper_edge";

/// A whole number that is not negative. JSON does not tell `1e3` from `1000`.
pub(super) fn count(value: &Value) -> Option<u64> {
    let is_whole = |x: &f64| x.fract() == 0.0 && (0.0..=2f64.powi(53)).contains(x);
    value.as_u64().or(value.as_f64().filter(is_whole).map(|x| x as u64))
}

/// What a field should hold, if it does not.
pub(super) fn complaint(name: &str, value: &Value) -> Option<&'static str> {
    let (is_right, wanted) = match name {
        DATATYPE | SHA512 | DATASET => (value.is_string(), "a string"),
        CHANNELS | OFFSET | TRAILING_BYTES | START | HEADER_BYTES | "core:sample_count" => {
            (count(value).is_some(), "a whole number from 0 up")
        }
        RATE => (value.as_f64().is_some_and(|rate| rate > 0.0), "a positive number"),
        FREQUENCY | LOWER_EDGE | UPPER_EDGE => (value.is_number(), "a number"),
        METADATA_ONLY => (value.is_boolean(), "true or false"),
        _ => return None,
    };
    (!is_right).then_some(wanted)
}
