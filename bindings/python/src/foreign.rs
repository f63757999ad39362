//! Asks `insight._foreign` about objects that are neither Insight's nor Python's own.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::threads::in_python;

pub(crate) fn ask<'py>(
    py: Python<'py>,
    function: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    in_python(|| py.import("insight._foreign")?.call_method1(function, arguments))
}

/// Whether an error says that an object is no array at all, and not that a device cannot hold it.
pub(crate) fn is_not_an_array(py: Python<'_>, error: &PyErr) -> bool {
    let class = in_python(|| py.import("insight._foreign")?.getattr("NotAnArrayError"));
    class.is_ok_and(|class| error.is_instance(py, &class))
}
