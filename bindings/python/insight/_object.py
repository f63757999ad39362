"""The bases of the classes that are generated from the registry."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from ._native import Array, Handle


class Object:
    """Holds the native state that a generated class's methods work on."""

    _handle: Handle

    @classmethod
    def _of(cls, handle: Handle) -> Self:
        made = cls.__new__(cls)
        made._handle = handle
        return made


class Closable(Object, ABC):
    """Has `close`, which the end of a `with` block calls."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Reader(Closable):
    """Also has `read`, whose blocks are what iterating gives."""

    @abstractmethod
    def read(self) -> Array | None: ...

    def __iter__(self) -> Iterator[Array]:
        while (block := self.read()) is not None:
            yield block


class Writer(Closable):
    """Also has `discard`, which an exception in a `with` block calls in place of `close`."""

    @abstractmethod
    def discard(self) -> None: ...

    def __exit__(self, *exception: object) -> None:
        if exception[0] is None:
            self.close()
        else:
            self.discard()
