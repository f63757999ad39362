"""Signal code that several peers share. Each passes its own counterparts of SciPy's modules."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .formulas import Array

SEGMENTS: dict[str, Any] = {"nperseg": 1024, "noverlap": 512}
WINDOW, GUARD, FALSE_ALARMS = 33, 9, 1e-3
CHANNELS = 64


def cfar_shares(shape: tuple[int, ...]) -> np.ndarray:
    """Each cell's threshold as a share of the sum of its reference cells, which are fewer near an
    edge. It depends only on the shape, so it is not timed."""

    def cells(width: int) -> np.ndarray:
        return np.outer(
            *(np.convolve(np.ones(n), np.ones(width), "same") for n in shape)
        )

    return np.expm1(-np.log(FALSE_ALARMS) / (cells(WINDOW) - cells(GUARD))).astype("f4")


def radar(
    fft: ModuleType,
    box_sums: Callable[[Array, int], Array],
    pulses: Array,
    template: Array,
    shares: Array,
) -> tuple[Array, Array]:
    response = fft.fft(template, pulses.shape[1]).conj()
    cells = fft.fft(fft.ifft(fft.fft(pulses) * response), axis=0)
    power = cells.real**2 + cells.imag**2
    threshold = shares * (box_sums(power, WINDOW) - box_sums(power, GUARD))
    return threshold, power > threshold


def branches(xp: ModuleType, x: Array, taps: Array) -> Array:
    """The channeliser's filters, with a column for each."""
    rows, taps = x.reshape(-1, CHANNELS)[:, ::-1], taps.reshape(-1, CHANNELS)
    padded = xp.pad(rows, [(len(taps) - 1, 0), (0, 0)])
    return sum(padded[at : at + len(rows)] * tap for at, tap in enumerate(taps[::-1]))


def channelise(xp: ModuleType, fft: ModuleType, x: Array, taps: Array) -> Array:
    return fft.ifft(branches(xp, x, taps), norm="forward").T


def like_scipy(
    xp: ModuleType, fft: ModuleType, ndimage: ModuleType, signal: ModuleType
) -> dict[str, Callable[..., Any]]:
    """Every signal workload, for a library with SciPy's modules."""

    def box_sums(x: Array, width: int) -> Array:
        return ndimage.uniform_filter(x, width, mode="constant") * width**2

    return {
        "radar": partial(radar, fft, box_sums),
        "welch": lambda x: signal.welch(x, **SEGMENTS)[1],
        "spectrogram": lambda x: signal.spectrogram(x, **SEGMENTS)[2],
        "resample_poly": lambda x: signal.resample_poly(x, 147, 160),
        "sosfilt": signal.sosfilt,
        "oaconvolve": signal.oaconvolve,
        "channeliser": partial(channelise, xp, fft),
        "medfilt2d": lambda x: signal.medfilt2d(x, 5),
    }


def with_shares(prepare: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the radar frame its last input."""
    return lambda **inputs: prepare(
        **inputs, shares=cfar_shares(inputs["pulses"].shape)
    )
