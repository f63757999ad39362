"""SciPy, where it has something of its own."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from scipy import fft, ndimage, signal

from . import Peer, plain, signals

WORKERS = int(os.environ.get("OMP_NUM_THREADS", "-1"))


def with_workers(function: Callable[..., Any]) -> Callable[..., Any]:
    """This reaches the transforms inside `scipy.signal` too."""

    def call(*inputs: np.ndarray) -> Any:
        with fft.set_workers(WORKERS):
            return function(*inputs)

    return call


FUNCTIONS = {"fft": fft.fft, "rfft": fft.rfft} | signals.like_scipy(
    np, fft, ndimage, signal
)

WORKLOADS = {name: plain(with_workers(code)) for name, code in FUNCTIONS.items()}
WORKLOADS["radar"] = signals.with_shares(WORKLOADS["radar"])

PEER = Peer("SciPy", scipy.__version__, WORKLOADS)
