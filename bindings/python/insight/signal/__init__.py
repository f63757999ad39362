"""Signal processing, with the defaults and the numbers of `scipy.signal`."""

from .._generated.signal import *
from . import windows as windows
