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

__all__ = ["Connectivity", "pad", "shift", "roll", "scatter_add"]


class Connectivity(Object):
    """For each row of a mesh (each vertex, say), the targets that are its neighbours (edges, or
    other vertices). A missing neighbour is skipped, and never read.
    """

    def __init__(self, table: ArrayLike, targets: int) -> None:
        """Checks a table of integers with shape `(rows, width)`. Each entry is one of `targets`
        positions, or else −1 for a missing neighbour.
        """
        self._handle = _call("stencil.Connectivity.new", table, targets)

    def table(self) -> Array:
        """The table, as `int32`."""
        return _call("stencil.Connectivity.table", self)

    def gather(self, field: ArrayLike) -> Array:
        """Each neighbour's value: from shape `(targets, ...)` to `(rows, width, ...)`, with zero for
        a missing one.
        """
        return _call("stencil.Connectivity.gather", self, field)

    def sum(self, values: ArrayLike) -> Array:
        """The sum over each row's neighbours, in the values' own dtype: from shape
        `(rows, width, ...)` to `(rows, ...)`.
        """
        return _call("stencil.Connectivity.sum", self, values)

    def max(self, values: ArrayLike) -> Array:
        """As `sum`, for the greatest. A row with no neighbours gives the dtype's least value."""
        return _call("stencil.Connectivity.max", self, values)

    def min(self, values: ArrayLike) -> Array:
        """As `sum`, for the least. A row with no neighbours gives the dtype's greatest value."""
        return _call("stencil.Connectivity.min", self, values)

    def weighted_sum(self, field: ArrayLike, weights: ArrayLike) -> Array:
        """The sum of each neighbour's value in `field` times its weight. The weights have shape
        `(rows, width)`.
        """
        return _call("stencil.Connectivity.weighted_sum", self, field, weights)

    def scatter_add(self, values: ArrayLike) -> Array:
        """The reverse of `gather`: for each target, the sum of the values in the places that name it."""
        return _call("stencil.Connectivity.scatter_add", self, values)


def pad(
    array: ArrayLike, pad_width: int | Sequence[int] | Sequence[Sequence[int]],
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant", *,
    constant_values: Scalar | Sequence[Scalar] | Sequence[Sequence[Scalar]] | None = None,
) -> Array:
    """An array with more elements at the ends of each axis, as `numpy.pad`.

    `pad_width` is one number, one `(before, after)` for all axes, or one for each. So is
    `constant_values`, which is zero by default.
    """
    return _call("stencil.pad", array, pad_width, mode, constant_values)


def shift(
    x: ArrayLike, distance: int, axis: int,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant", *,
    constant_values: Scalar | None = None,
) -> Array:
    """`x` moved by `distance` towards the end of an axis. What comes in is what `pad` would add."""
    return _call("stencil.shift", x, distance, axis, mode, constant_values)


def roll(x: ArrayLike, distance: int, axis: int) -> Array:
    """`shift` with the mode `"wrap"`: what leaves at one end comes back at the other."""
    return _call("stencil.roll", x, distance, axis)


def scatter_add(x: ArrayLike, indices: ArrayLike, values: ArrayLike, axis: int = 0) -> Array:
    """`x` with each of `values` added to the slice at the matching one of `indices` along an axis,
    as `numpy.add.at` leaves it.
    """
    return _call("stencil.scatter_add", x, indices, values, axis)
