"""Windows, as in `scipy.signal.windows`."""

from .._generated.signal_windows import *
