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
    "Counters", "Entry", "Memory", "Profiler", "Timer", "memory", "reset_peak_memory", "counters",
]


class Counters(NamedTuple):
    """Counts of the work that Insight has done."""

    kernels_launched: int
    kernels_compiled: int
    native_builds: int
    native_launches: int
    library_calls: int
    fallbacks: int
    bytes_uploaded: int
    bytes_downloaded: int
    bytes_allocated: int
    bytes_reserved: int


class Entry(NamedTuple):
    """The totals of one kernel, library routine or direction of copying, on one device. `work` is
    `kernel`, `library`, `upload` or `download`, and `bytes` counts what was read and written.
    """

    name: str
    work: str
    device: Device
    calls: int
    seconds: float
    bytes: int


class Memory(NamedTuple):
    """A device's bytes: all of them if that is known, and those in arrays now and at their peak."""

    total: int | None
    held: int
    peak: int


class Profiler(Object):
    """Notes each kernel, library call and copy that its thread asks for. The thread waits for
    each meanwhile, and on a GPU a kernel's first call may include its compilation.
    """

    def __init__(self) -> None:
        """Starts on this thread."""
        self._handle = _call("profile.Profiler.new")

    def stop(self) -> None:
        """Stops, and keeps what it has seen."""
        _call("profile.Profiler.stop", self)

    def entries(self) -> tuple[Entry, ...]:
        """The work so far. That which took longest comes first."""
        return tuple(Entry(*item) for item in _call("profile.Profiler.entries", self))

    def table(self) -> str:
        """The same, as a table to print."""
        return _call("profile.Profiler.table", self)


class Timer(Object):
    """Times a device's work by its own events, or where it has none, by the wall clock."""

    def __init__(self, device: DeviceLike | None = None) -> None:
        """Starts after the work that a device has been given."""
        self._handle = _call("profile.Timer.new", device)

    def elapsed(self) -> float:
        """Waits for the work given since, and gives the seconds from the start to its end. Arrays
        are lazy, so `eval` them first.
        """
        return _call("profile.Timer.elapsed", self)


def memory(device: DeviceLike | None = None) -> Memory:
    """How much of a device's memory arrays hold."""
    return Memory(*_call("profile.memory", device))


def reset_peak_memory(device: DeviceLike | None = None) -> None:
    """Makes a device's peak of memory what is held now."""
    _call("profile.reset_peak_memory", device)


def counters(since: Sequence[int] | None = None) -> Counters:
    """The work that the whole process has done: all of it, or that since an earlier result."""
    return Counters(*_call("profile.counters", since))
