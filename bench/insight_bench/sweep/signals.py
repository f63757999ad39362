"""The cells of signal processing."""

from collections.abc import Iterator

import scipy.signal

from .cell import Cell, Make, random

ALONG_AN_AXIS = """\
signal.sosfilt(sos, x, axis=AXIS)
signal.sosfiltfilt(sos, x, axis=AXIS)
signal.lfilter(b, a, x, axis=AXIS)
signal.lfilter(taps, a[:1], x, axis=AXIS)
signal.resample_poly(x, 3, 2, axis=AXIS)
signal.decimate(x, 4, axis=AXIS)
signal.resample(x, 700, axis=AXIS)
signal.hilbert(x, axis=AXIS)
signal.detrend(x, axis=AXIS)
signal.savgol_filter(x, 11, 3, axis=AXIS)
signal.welch(x, axis=AXIS)[1]
signal.spectrogram(x, axis=AXIS)[2]
signal.stft(x, axis=AXIS)[2]"""

ON_A_ROW = """\
signal.convolve(x, taps)
signal.convolve(x, x[:300])
signal.convolve(x, x[:3000])
signal.correlate(x, x)
signal.medfilt(x, 5)
signal.medfilt(x, 101)
signal.periodogram(x)[1]
signal.find_peaks(x)[0]
signal.find_peaks(x, prominence=0.5)[0]
signal.argrelmax(x)[0]"""

ON_AN_IMAGE = """\
signal.convolve2d(x, x[:3, :3])
signal.convolve(x, x[:15, :15])
signal.medfilt2d(x, 3)
signal.wiener(x, 5)"""


def inputs(shape: tuple[int, ...], dtype: str) -> dict[str, Make]:
    """A transfer function stays in double precision, where it keeps its digits."""
    b, a = scipy.signal.butter(4, 0.2)
    sos = scipy.signal.butter(8, 0.2, output="sos").astype(dtype)
    filters: dict[str, Make] = {"b": lambda: b, "a": lambda: a, "sos": lambda: sos}
    return filters | {"taps": random(31, dtype), "x": random(shape, dtype)}


def cells() -> Iterator[Cell]:
    for codes, shape, dtype, axis in [
        (ALONG_AN_AXIS + "\n" + ON_A_ROW, (10**4,), "float64", 0),
        (ALONG_AN_AXIS + "\n" + ON_A_ROW, (10**6,), "float32", 0),
        (ALONG_AN_AXIS, (500_000, 2), "float32", 0),
        (ALONG_AN_AXIS, (1000, 1000), "float32", 0),
        (ALONG_AN_AXIS, (1000, 1000), "float64", 1),
        (ON_AN_IMAGE, (100, 100), "float64", 0),
        (ON_AN_IMAGE, (1000, 1000), "float32", 0),
    ]:
        for code in codes.replace("AXIS", str(axis)).splitlines():
            yield Cell(code, f"{shape} {dtype}", inputs(shape, dtype))
