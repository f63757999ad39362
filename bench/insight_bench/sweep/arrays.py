"""The cells of array code."""

from collections.abc import Iterator

from .cell import RNG, Cell, Make, random

MILLION = 1_000_000
DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64"
DTYPES += " float32 float64 complex64 complex128"


def each(
    codes: str, shape: int | tuple[int, ...], dtype: str = "float32"
) -> Iterator[Cell]:
    """A cell for each expression between semicolons, in `x` and `y`."""
    inputs = dict.fromkeys("xy", random(shape, dtype))
    return (Cell(code.strip(), f"{shape} {dtype}", inputs) for code in codes.split(";"))


def sizes() -> Iterator[Cell]:
    for size in [10**4, 10_007, 10**5, MILLION, 1_000_003, 10**7]:
        codes = "x + y; 2 * x + y * y; xp.exp(x); xp.sum(x); xp.argmax(x); xp.sort(x)"
        yield from each(codes + "; fft.rfft(x)", size)
    yield from each("x + y; xp.sum(x)", 10**8)


def dtypes() -> Iterator[Cell]:
    for dtype in DTYPES.split():
        codes = "x * y; x == y; xp.sum(x); xp.cumsum(x)"
        if "complex" in dtype:
            yield from each(
                codes + "; xp.abs(x); xp.exp(x); x / y; fft.fft(x)", MILLION, dtype
            )
        else:
            codes += "; xp.max(x); xp.sort(x); xp.astype(x, xp.float64) + 1"
            yield from each(codes + "; x // 7" * ("int" in dtype), MILLION, dtype)


def layouts() -> Iterator[Cell]:
    codes = """x.T + y; x[::-1, ::-1] + y; x[::2, ::2] + y[1::2, 1::2]; x + y[0]; x + y[:, :1];
        x[:, :1] * y[0]; xp.sum(x.T * y); xp.roll(x, 3, 1) + y"""
    for side in [100, 1000, 2048]:
        yield from each(codes, (side, side))
    codes = (
        "x * y[0]; x * y[:, :1]; x[:, 0] + x[:, 2]; xp.linalg.cross(x, y); x @ y[:3]"
    )
    yield from each(codes, (MILLION, 3))


def axes() -> Iterator[Cell]:
    functions = [
        "xp.sum",
        "xp.max",
        "xp.argmax",
        "xp.std",
        "xp.cumsum",
        "xp.sort",
        "fft.rfft",
    ]
    for shape in [(1000, 1000), (300_000, 3), (3, 300_000), (100, 100, 100)]:
        for axis in range(len(shape)):
            yield from each(
                ";".join(f"{name}(x, axis={axis})" for name in functions), shape
            )


def positions(size: int) -> Make:
    return lambda: RNG.integers(0, size, size)


def picks() -> Iterator[Cell]:
    codes = """x[x > 0.5]; x[x > 0.999]; xp.where(x > y, x, y); xp.concat([x, y]);
        xp.stack([x, y], axis=1); xp.nonzero(x > 0.999)[0]; xp.median(x); xp.repeat(x, 3);
        xp.searchsorted(xp.sort(x), y); xp.sort(xp.partition(x, 99)[:100])"""
    for size in [10**4, MILLION]:
        yield from each(codes, size)
        inputs = {"x": random(size), "at": positions(size)}
        yield Cell("x[at]", f"{size} float32", inputs)
        yield Cell("xp.bincount(at)", f"{size} int64", inputs)
    rows = {"x": random((10**4, 100)), "at": positions(10**4)}
    yield Cell("x[at]", "rows of (10000, 100) float32", rows)


def cells() -> Iterator[Cell]:
    for group in [sizes, dtypes, layouts, axes, picks]:
        yield from group()
