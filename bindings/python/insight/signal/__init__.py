"""Signal processing, with the defaults and the numbers of `scipy.signal`."""

from .._generated.signal import *
from . import windows as windows
from ._kalman import KalmanFilter as KalmanFilter  # type: ignore[assignment]
