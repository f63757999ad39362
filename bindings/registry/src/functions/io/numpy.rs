//! NumPy's files.

use insight_core::io::{self, NpzOptions};

use super::*;

functions! {
    /// Reads a `.npy` file.
    fn load(path: PathBuf, *, device: Option<Device>) -> Array { onto(device, || io::load(path)) }

    /// Writes a `.npy` file. It adds no extension to the path.
    fn save(path: PathBuf, x: Array) -> () { io::save(path, &x) }

    /// Reads all the arrays of a `.npz` file, under their names and in its order.
    ///
    /// A member that is not an array of one of Insight's dtypes is left out, with a warning.
    fn load_npz(path: PathBuf, *, device: Option<Device>) -> Named<Array> {
        let arrays = onto(device, || io::load_npz(path))?;
        Ok(Named(arrays.iter().map(|(name, x)| (name.into(), x.clone())).collect()))
    }

    /// Writes named arrays to a `.npz` file. It adds no extension to the path.
    fn save_npz(path: PathBuf, arrays: Named<Array>, *, compress: bool = false) -> () {
        let arrays = arrays.0.iter().map(|(name, x)| (name, x));
        io::save_npz(path, arrays, NpzOptions::default().compress(compress))
    }
}
