"""Looks for cliffs: the sizes, dtypes and layouts at which Insight is slower than NumPy or SciPy."""
