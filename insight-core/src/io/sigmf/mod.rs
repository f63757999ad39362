//! SigMF recordings: samples in one file and JSON about them in another, or both in an archive.

mod archive;
mod metadata;
mod read;
mod schema;
mod write;

use std::path::{Path, PathBuf};

pub use metadata::{SigmfFields, SigmfMetadata};
pub use read::{Sigmf, SigmfReadOptions, SigmfReader, read_sigmf};
/// The crate whose values are in [`SigmfFields`], so that its `json!` needs no other dependency.
pub use serde_json;
pub use write::{SigmfWriteOptions, SigmfWriter, write_sigmf};

const META: &str = "sigmf-meta";
const DATA: &str = "sigmf-data";
const ARCHIVE: &str = "sigmf";

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// A file of the recording that a path names: by either of its files, or by what their names share.
fn file_of(path: &Path, extension: &str) -> PathBuf {
    if has_extension(path, META) || has_extension(path, DATA) {
        path.with_extension(extension)
    } else {
        path.with_added_extension(extension)
    }
}

fn hex(digest: sha2::Sha512) -> String {
    sha2::Digest::finalize(digest).iter().map(|byte| format!("{byte:02x}")).collect()
}
