//! Spectral estimates, and audio and NumPy files that the tests put together byte by byte.

mod design;
mod npy;
mod spectra;
mod wav;
mod writing;

use std::path::Path;

use insight_core::{ErrorKind, Result};

/// Has a reader read a file of these bytes.
fn read<T>(bytes: &[u8], reader: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    std::fs::write(&path, bytes).unwrap();
    reader(&path).inspect_err(|error| assert!(error.to_string().contains("sample: "), "{error}"))
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?}: {error}",
        error.kind()
    );
}

/// Every way to cut a file short, and to set one of its bytes to an extreme.
fn damaged(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..file.len()).flat_map(|at| {
        let with = |byte| [&file[..at], &[byte], &file[at + 1..]].concat();
        [file[..at].to_vec(), with(0), with(0xff)]
    })
}
