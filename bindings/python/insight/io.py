"""Audio, radio recordings, tables and NumPy files, whole or block by block."""

from ._generated.io import *
