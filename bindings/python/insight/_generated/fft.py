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
    "fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "fftn", "ifftn", "rfftn", "irfftn", "fft2",
    "ifft2", "rfft2", "irfft2", "fftfreq", "rfftfreq", "fftshift", "ifftshift", "next_fast_len",
]


def fft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The forward transform, of the input cut or padded with zeros to length `n`.

    `norm` says which direction is scaled by `1 / n`; `"ortho"` scales both by its root.
    """
    return _call("fft.fft", x, n, axis, norm)


def ifft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `fft`."""
    return _call("fft.ifft", x, n, axis, norm)


def rfft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The forward transform of real values: the `n // 2 + 1` frequencies that are not negative."""
    return _call("fft.rfft", x, n, axis, norm)


def irfft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `rfft`. From `m` frequencies it gives `2 * (m - 1)` values, so an odd length
    needs `n`.
    """
    return _call("fft.irfft", x, n, axis, norm)


def hfft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The real transform of a signal with Hermitian symmetry, from its first half."""
    return _call("fft.hfft", x, n, axis, norm)


def ihfft(
    x: ArrayLike, n: int | None = None, axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `hfft`."""
    return _call("fft.ihfft", x, n, axis, norm)


def fftn(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = None,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The forward transform along some axes, with lengths `s`.

    The default is as many of the last axes as there are lengths, or else all.
    """
    return _call("fft.fftn", x, s, axes, norm)


def ifftn(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = None,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `fftn`."""
    return _call("fft.ifftn", x, s, axes, norm)


def rfftn(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = None,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """`fftn` of real values. The last of the axes keeps only what `rfft` does."""
    return _call("fft.rfftn", x, s, axes, norm)


def irfftn(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = None,
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `rfftn`. An odd last length needs `s`."""
    return _call("fft.irfftn", x, s, axes, norm)


def fft2(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = (-2, -1),
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """`fftn`, by default along the last two axes."""
    return _call("fft.fft2", x, s, axes, norm)


def ifft2(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = (-2, -1),
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `fft2`."""
    return _call("fft.ifft2", x, s, axes, norm)


def rfft2(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = (-2, -1),
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """`rfftn`, by default along the last two axes."""
    return _call("fft.rfft2", x, s, axes, norm)


def irfft2(
    x: ArrayLike, s: Sequence[int] | None = None, axes: int | Sequence[int] | None = (-2, -1),
    norm: Literal["backward", "ortho", "forward"] | None = "backward",
) -> Array:
    """The inverse of `rfft2`."""
    return _call("fft.irfft2", x, s, axes, norm)


def fftfreq(
    n: int, d: float = 1.0, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None,
) -> Array:
    """The frequency of each result of an `fft` of `n` samples that are `d` apart."""
    return _call("fft.fftfreq", n, d, dtype, device)


def rfftfreq(
    n: int, d: float = 1.0, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None,
) -> Array:
    """The frequency of each result of an `rfft` of `n` samples that are `d` apart."""
    return _call("fft.rfftfreq", n, d, dtype, device)


def fftshift(x: ArrayLike, axes: int | Sequence[int] | None = None) -> Array:
    """Moves the zero frequency to the middle of some axes; by default, of all."""
    return _call("fft.fftshift", x, axes)


def ifftshift(x: ArrayLike, axes: int | Sequence[int] | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _call("fft.ifftshift", x, axes)


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length of at least `target` that every device transforms at full speed: one with
    no prime factor above 7, or above 5 if the values are `real`.
    """
    return _call("fft.next_fast_len", target, real)
