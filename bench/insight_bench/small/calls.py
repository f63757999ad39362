"""Calls on so little data that their overhead is all their cost."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import insight as ins
import numpy as np
from scipy import signal

from .. import measure, peers
from ..peers import Call, with_numpy
from ..sides import PeerSide


def _compare(name: str, calls: Mapping[str, Call], rounds: int) -> dict[str, float]:
    """The first side's results are the truth."""
    sides = {who: PeerSide(with_numpy.PEER, call) for who, call in calls.items()}
    seconds = measure.medians(sides, rounds)
    measure.check(name, sides, next(iter(sides.values())).results())
    return seconds


def small_add(rounds: int) -> dict[str, float]:
    a, b = np.random.default_rng(0).random((2, 16), np.float32)
    present, _ = peers.load(["numpy", "jax_cpu"])
    calls = {peer.name: peer.workloads["small_add"](a=a, b=b) for peer in present}
    x, y = ins.asarray(a), ins.asarray(b)
    return _compare("small_add", calls | {"Insight": lambda: np.asarray(x + y)}, rounds)


def filter_block(rounds: int, streams: bool) -> dict[str, float]:
    """Each side filters the same block again and again, from the state that it was left in. That
    soon settles, so their results can be compared."""
    sos, block = (
        signal.butter(8, 0.2, output="sos"),
        np.random.default_rng(0).random(256),
    )

    def carrying(sosfilt: Callable[..., Any], convert: Callable[..., Any]) -> Call:
        sections, x, state = map(convert, [sos, block, np.zeros((4, 2))])

        def call() -> object:
            nonlocal state
            y, state = sosfilt(sections, x, zi=state)
            return y

        return call

    # Both of Insight's forms compute at the call.
    stream = partial(ins.signal.SosStream(sos).push, ins.asarray(block))
    ours = stream if streams else carrying(ins.signal.sosfilt, ins.asarray)
    theirs = carrying(signal.sosfilt, np.asarray)
    return _compare("filter_block", {"SciPy": theirs, "Insight": ours}, rounds)
