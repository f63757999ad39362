# Generated from bindings/registry by `cargo xtask codegen`. Do not edit.
# fmt: off
# ruff: noqa: F401, RUF022, RUF100
from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from .._dtype import DType
from .._native import Array, Device
from .._native import call as _call
from .._object import Closable, Object, Reader, Writer
from .._typing import ArrayLike, DeviceLike, DTypeLike, PathLike, Scalar

__all__ = [
    "get_window", "barthann", "bartlett", "blackman", "blackmanharris", "bohman", "boxcar",
    "chebwin", "cosine", "exponential", "flattop", "gaussian", "general_cosine", "general_gaussian",
    "general_hamming", "hamming", "hann", "kaiser", "kaiser_bessel_derived", "lanczos", "nuttall",
    "parzen", "taylor", "triang", "tukey",
]


def get_window(
    window: str | float | tuple[str] | tuple[str, float | Sequence[float] | None] | tuple[str, float | None, float] | tuple[str, int, float, bool] | ArrayLike,
    Nx: int, fftbins: bool = True, *, device: DeviceLike | None = None,
) -> Array:
    """`Nx` points of a window, as `scipy.signal.get_window`: periodic, unless `fftbins` is false.

    `window` is a name, a tuple of a name and its parameters such as `("kaiser", 8)`, or the beta
    of a Kaiser window. A name that ends in `_periodic` or `_symmetric` has that form.
    """
    return _call("signal.windows.get_window", window, Nx, fftbins, device)


def barthann(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A blend of the Bartlett and Hann windows."""
    return _call("signal.windows.barthann", M, sym, device)


def bartlett(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A triangular window whose ends are zero."""
    return _call("signal.windows.bartlett", M, sym, device)


def blackman(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Blackman window: a sum of three cosines."""
    return _call("signal.windows.blackman", M, sym, device)


def blackmanharris(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Blackman-Harris window: a sum of four cosines, with side lobes at -92 dB."""
    return _call("signal.windows.blackmanharris", M, sym, device)


def bohman(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Bohman window: half a cosine convolved with itself."""
    return _call("signal.windows.bohman", M, sym, device)


def boxcar(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A window of ones."""
    return _call("signal.windows.boxcar", M, sym, device)


def chebwin(M: int, at: float, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Dolph-Chebyshev window, whose side lobes are all `at` decibels down."""
    return _call("signal.windows.chebwin", M, at, sym, device)


def cosine(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """Half a cycle of a cosine."""
    return _call("signal.windows.cosine", M, sym, device)


def exponential(
    M: int, center: float | None = None, tau: float = 1.0, sym: bool = True, *,
    device: DeviceLike | None = None,
) -> Array:
    """A window that falls by a factor of e in each `tau` samples from its middle.

    A periodic one may have a `center` elsewhere, as a distance from its first point.
    """
    return _call("signal.windows.exponential", M, center, tau, sym, device)


def flattop(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A flat-top window, which keeps the amplitude of a tone between two bins."""
    return _call("signal.windows.flattop", M, sym, device)


def gaussian(M: int, std: float, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A bell with a standard deviation of `std` samples."""
    return _call("signal.windows.gaussian", M, std, sym, device)


def general_cosine(
    M: int, a: Sequence[float], sym: bool = True, *, device: DeviceLike | None = None,
) -> Array:
    """A sum of cosines about the middle, with the weights `a` from the constant up."""
    return _call("signal.windows.general_cosine", M, a, sym, device)


def general_gaussian(
    M: int, p: float, sig: float, sym: bool = True, *, device: DeviceLike | None = None,
) -> Array:
    """The window `exp(-abs(n / sig)^(2 p) / 2)` about the middle."""
    return _call("signal.windows.general_gaussian", M, p, sig, sym, device)


def general_hamming(
    M: int, alpha: float, sym: bool = True, *, device: DeviceLike | None = None,
) -> Array:
    """A raised cosine whose mean is `alpha`."""
    return _call("signal.windows.general_hamming", M, alpha, sym, device)


def hamming(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Hamming window: a raised cosine on a step."""
    return _call("signal.windows.hamming", M, sym, device)


def hann(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Hann window: a raised cosine.

    Like each of the windows, it has `M` points, and is symmetric, as filter design wants, or
    else periodic, as spectral analysis does.
    """
    return _call("signal.windows.hann", M, sym, device)


def kaiser(M: int, beta: float, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Kaiser window. A greater `beta` gives lower side lobes and a wider main one."""
    return _call("signal.windows.kaiser", M, beta, sym, device)


def kaiser_bessel_derived(
    M: int, beta: float, *, sym: bool = True, device: DeviceLike | None = None,
) -> Array:
    """The window of the MDCT, which is symmetric and has an even length."""
    return _call("signal.windows.kaiser_bessel_derived", M, beta, sym, device)


def lanczos(M: int, *, sym: bool = True, device: DeviceLike | None = None) -> Array:
    """The main lobe of a sinc."""
    return _call("signal.windows.lanczos", M, sym, device)


def nuttall(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Nuttall window: a sum of four cosines, with side lobes at -98 dB."""
    return _call("signal.windows.nuttall", M, sym, device)


def parzen(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Parzen window: a cubic B-spline."""
    return _call("signal.windows.parzen", M, sym, device)


def taylor(
    M: int, nbar: int = 4, sll: float = 30, norm: bool = True, sym: bool = True, *,
    device: DeviceLike | None = None,
) -> Array:
    """A Taylor window, whose nearest `nbar - 1` side lobes are about `sll` decibels down.

    With `norm` its middle is 1, and otherwise its mean is.
    """
    return _call("signal.windows.taylor", M, nbar, sll, norm, sym, device)


def triang(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A triangular window whose ends are above zero."""
    return _call("signal.windows.triang", M, sym, device)


def tukey(
    M: int, alpha: float = 0.5, sym: bool = True, *, device: DeviceLike | None = None,
) -> Array:
    """A window that is flat, but for cosine edges that take up the fraction `alpha`."""
    return _call("signal.windows.tukey", M, alpha, sym, device)
