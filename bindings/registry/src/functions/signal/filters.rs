//! Linear filters, and changes of sample rate.

use insight_core::signal::{self, Extension, Filtered, Filtering, Upfirdn};

use crate::functions::prelude::*;

choice!(Extension {
    "constant" => Extension::default(),
    "symmetric" => Extension::Symmetric,
    "reflect" => Extension::Reflect,
    "edge" => Extension::Edge,
    "wrap" => Extension::Wrap,
    "smooth" => Extension::Smooth,
    "line" => Extension::Line,
    "antisymmetric" => Extension::Antisymmetric,
    "antireflect" => Extension::Antireflect,
});

/// A filter's output, and its last state too if it was given a first.
type Output = Either<Array, (Array, Array)>;

fn output(Filtered { y, zf, .. }: Filtered, has_state: bool) -> Output {
    if has_state { Either::Second((y, zf)) } else { Either::First(y) }
}

functions! {
    /// Filters a signal by the transfer function `b / a`, as `scipy.signal.lfilter`.
    ///
    /// Given a first state `zi`, it gives the last one too: `(y, zf)`.
    fn lfilter(b: Array, a: Array, x: Array, axis: Axis = -1, zi: Option<Array>) -> Output {
        let (options, zi) = (Filtering::default().axis(axis.0), zi.as_ref());
        Ok(output(signal::lfilter(&b, &a, &x, with_given!(options, zi))?, zi.is_some()))
    }

    /// Filters a signal by second-order sections, as `scipy.signal.sosfilt`.
    ///
    /// Given a first state `zi`, it gives the last one too: `(y, zf)`.
    fn sosfilt(sos: Array, x: Array, axis: Axis = -1, zi: Option<Array>) -> Output {
        let (options, zi) = (Filtering::default().axis(axis.0), zi.as_ref());
        Ok(output(signal::sosfilt(&sos, &x, with_given!(options, zi))?, zi.is_some()))
    }

    /// Upsamples a signal, filters it by the taps `h` and downsamples it, as `scipy.signal.upfirdn`.
    ///
    /// `mode` says what lies beyond its ends, which for `"constant"` is `cval`.
    fn upfirdn(
        h: Array, x: Array, up: usize = 1, down: usize = 1, axis: Axis = -1,
        mode: Extension = "constant", cval: Scalar = 0,
    ) -> Array {
        let mode = match (mode, cval) {
            (Extension::Constant(_), _) => Extension::Constant(cval),
            (_, Scalar::Int(0) | Scalar::Float(0.0)) => mode,
            _ => return refuse(r#"upfirdn: `cval` has a meaning only for the mode "constant""#),
        };
        signal::upfirdn(&h, &x, Upfirdn::default().up(up).down(down).axis(axis.0).mode(mode))
    }
}
