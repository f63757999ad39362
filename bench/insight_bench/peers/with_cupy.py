"""CuPy, with the array code that NumPy and SciPy run."""

import cupy
from cupyx.scipy import fft, ndimage, signal

from . import Peer, formulas, plain, signals

DEVICE = cupy.cuda.Device()

FUNCTIONS = formulas.eager(cupy) | {"small_add": lambda a, b: (a + b).get()}
FUNCTIONS |= signals.like_scipy(cupy, fft, ndimage, signal)

WORKLOADS = {name: plain(code, cupy.asarray) for name, code in FUNCTIONS.items()}
WORKLOADS["radar"] = signals.with_shares(WORKLOADS["radar"])

PEER = Peer(
    "CuPy",
    cupy.__version__,
    WORKLOADS,
    wait=lambda _: DEVICE.synchronize(),
    to_numpy=cupy.asnumpy,
)
