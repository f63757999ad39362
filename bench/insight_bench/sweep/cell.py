"""One expression on some inputs, and its timing in both libraries."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import insight as ins
import numpy as np
import scipy.fft
import scipy.signal

from ..sides import Failure

TURN_SECONDS = 0.005

TOLERANCES = {"float32": 1e-3, "float64": 1e-9}
"""As a share of a result's largest magnitude. NumPy's long sums along an outer axis lose digits."""

OURS = {"xp": ins, "fft": ins.fft, "signal": ins.signal}
THEIRS = {"xp": np, "fft": scipy.fft, "signal": scipy.signal}

RNG = np.random.default_rng(0)

Make = Callable[[], np.ndarray]


def random(shape: int | tuple[int, ...], dtype: str = "float32") -> Make:
    """Integers are below 100, and other numbers below 1."""

    def make() -> np.ndarray:
        rng, kind = RNG, np.dtype(dtype).kind
        if kind in "biu":
            return rng.integers(0, 2 if kind == "b" else 100, shape, np.dtype(dtype))
        part: Any = partial(rng.random, shape, np.finfo(dtype).dtype)
        return part() + 1j * part() if kind == "c" else part()

    return make


@dataclass(frozen=True)
class Cell:
    code: str
    """An expression in the inputs' names, `xp`, `fft` and `signal`."""
    about: str
    inputs: Mapping[str, Make]

    @property
    def title(self) -> str:
        return f"`{self.code}`, {self.about}"

    def seconds(self, rounds: int) -> dict[str, float]:
        """The time of a call in each library. Their results must agree."""
        code = compile(self.code, self.title, "eval")
        given = {
            name: make() for name, make in self.inputs.items() if name in code.co_names
        }
        theirs = partial(eval, code, THEIRS | given)
        names = OURS | {name: ins.asarray(x) for name, x in given.items()}

        def ours() -> Any:
            result = eval(code, names)
            ins.eval(result)
            return result

        check(np.asarray(ours()), np.asarray(theirs()), given.values())
        mine, peer = medians([ours, theirs], rounds)
        if mine > peer:
            # A loss is worth a wait for the compiler.
            turn(ours, 0.3)
            mine, peer = medians([ours, theirs], rounds)
        return {"Insight": mine, "NumPy or SciPy": peer}


def turn(call: Callable[[], object], least: float) -> float:
    start, calls = time.perf_counter(), 0
    while not calls or time.perf_counter() - start < least:
        call()
        calls += 1
    return (time.perf_counter() - start) / calls


def medians(calls: list[Callable[[], object]], rounds: int) -> list[float]:
    turns = [[turn(call, TURN_SECONDS) for call in calls] for _ in range(rounds)]
    return [statistics.median(side) for side in zip(*turns)]


def check(
    found: np.ndarray, expected: np.ndarray, inputs: Iterable[np.ndarray]
) -> None:
    """SciPy may give doubles that it worked out in the precision of its inputs."""
    if found.shape != expected.shape:
        raise Failure(f"its shape is {found.shape}, not {expected.shape}")
    tolerance = max(TOLERANCES.get(x.real.dtype.name, 0) for x in [found, *inputs])
    tolerance *= found.dtype.kind in "fc"
    step = math.ceil(found.size / 1e5) or 1
    found, expected = found.flat[::step], expected.flat[::step]
    leeway = tolerance and tolerance * np.max(np.abs(expected), initial=0)
    if not np.allclose(found, expected, rtol=0, atol=leeway):
        raise Failure("its values are wrong")
