# Generated from bindings/registry by `cargo xtask codegen`. Do not edit.
# fmt: off
# ruff: noqa: F401, RUF022, RUF100
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from .._dtype import DType
from .._native import Array, Device
from .._native import call as _call
from .._object import Object
from .._typing import ArrayLike, DeviceLike, DTypeLike, PathLike, Scalar

__all__ = ["hann"]


def hann(M: int, sym: bool = True, *, device: DeviceLike | None = None) -> Array:
    """A Hann window of `M` points: symmetric, as filter design wants, or else periodic, as
    spectral analysis does.
    """
    return _call("signal.windows.hann", M, sym, device)
