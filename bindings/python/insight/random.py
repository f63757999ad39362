"""Random numbers, after `numpy.random.Generator`.

>>> rng = default_rng(42)
>>> rng.normal(0.0, 2.0, (3, 4), dtype="float32").shape
(3, 4)
"""

import copyreg
import operator
from collections.abc import Iterable
from typing import SupportsIndex

from ._generated.random import Generator
from ._generated.random import default_rng as _default_rng

__all__ = ["Generator", "default_rng"]


def default_rng(
    seed: SupportsIndex | Iterable[SupportsIndex] | Generator | None = None,
) -> Generator:
    """The generator of a seed: an integer that is not negative, or a sequence of those.

    With none, the seed comes from the operating system. A generator is returned as it is.
    """
    if seed is None:
        return _default_rng()
    if isinstance(seed, Generator):
        return seed
    is_one = not isinstance(seed, Iterable) or getattr(seed, "ndim", None) == 0
    parts = [operator.index(part) for part in ([seed] if is_one else seed)]  # type: ignore[arg-type, union-attr]
    if any(part < 0 for part in parts):
        raise ValueError("a seed cannot be negative")
    whole = parts[0] if len(parts) == 1 and parts[0] < 2**128 else _digest(parts)
    return _restore((whole % 2**64, whole >> 64, 0, 0))


def _digest(parts: list[int]) -> int:
    """The 128 bits that stand for a longer seed."""
    import hashlib

    text = ",".join(map(hex, parts)).encode()
    return int.from_bytes(hashlib.blake2b(text, digest_size=16).digest())


def _restore(state: tuple[int, ...]) -> Generator:
    """Pickles name this, so it keeps its place and its argument."""
    rng = Generator(0)
    rng.set_state(state)
    return rng


Generator.__module__ = __name__
copyreg.pickle(Generator, lambda rng: (_restore, (rng.get_state(),)))
