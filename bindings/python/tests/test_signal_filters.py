"""Linear filters, resampling and their streams, against SciPy."""

import inspect
import itertools

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, cpu_only, run, to_numpy

MODES = ["constant", "symmetric", "reflect", "edge", "wrap", "smooth", "line"]
MODES += ["antisymmetric", "antireflect"]
LEVELS = ["mean", "median", "minimum", "maximum"]
SOS = scipy.signal.butter(5, 0.3, output="sos")
B, A = scipy.signal.butter(3, 0.3)

each_dtype = pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16", "i2"])
seeds = given(st.integers(0, 2**32))


def noise(shape, dtype="f8", seed=0):
    parts = np.random.default_rng(seed).normal(0, 4, (2, *np.atleast_1d(shape)))
    is_complex = np.dtype(dtype).kind == "c"
    return (parts[0] + 1j * parts[1] if is_complex else parts[0]).astype(dtype)


def narrowed(values, dtype):
    """Coefficients in the precision of a signal."""
    return np.asarray(values, "f4" if dtype in ("f4", "c8") else "f8")


def stable(order, seed=0):
    """A denominator that does not start with 1."""
    return np.r_[2, np.random.default_rng(seed).uniform(-1, 1, order) / max(order, 1)]


def agree(name, *args, ulps=64, **options):
    found = getattr(ins.signal, name)(*args, **options)
    expected = getattr(scipy.signal, name)(*args, **options)
    if not isinstance(expected, tuple):
        found, expected = (found,), (expected,)
    for ours, theirs in zip(found, expected, strict=True):
        assert_same(ours, theirs, ulps)


def pushed(stream, x, sizes, axis):
    blocks = np.split(x, np.cumsum(sizes), axis)
    pieces = [stream.push(block) for block in blocks]
    return pieces + ([stream.finish()] if hasattr(stream, "finish") else [])


@pytest.mark.parametrize(
    "name",
    "lfilter sosfilt filtfilt sosfiltfilt upfirdn resample_poly decimate".split(),  # noqa: SIM905
)
def test_the_parameters_and_defaults_are_those_of_scipy(name):
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [(parameter.name, parameter.default) for parameter in parameters]

    assert described(getattr(ins.signal, name)) == described(
        getattr(scipy.signal, name)
    )


# These run on every device, in single precision.


@seeds
def test_recursive_filters(seed):
    x, sos = noise((3, 50), "f4", seed), SOS.astype("f4")
    agree("sosfilt", sos, x, zi=noise((3, 3, 2), "f4", seed))
    for order in (3, 19):
        b, a = noise(order + 1, "f4", seed), stable(order, seed).astype("f4")
        agree("lfilter", b, a, x, zi=noise((3, order), "f4", seed))


@seeds
def test_a_high_order_over_many_blocks(seed):
    a = np.zeros(41, "f4")
    a[[0, 40]] = 1, -0.5
    agree("lfilter", a[:1], a, noise(2100, "f4", seed))


@seeds
def test_finite_filters(seed):
    x, h = noise((50, 2), "c8", seed), noise(9, "f4", seed)
    agree("upfirdn", h, x, 3, 2, 0, "antireflect")
    agree("lfilter", h, h[:1], x, 0, noise((8, 2), "c8", seed))
    agree("resample_poly", x.real, 7, 5, padtype="mean")
    agree("decimate", x.real, 3, ftype="fir", axis=0)


@seeds
def test_filters_without_delay(seed):
    x, b, a = noise((3, 50), "f4", seed), B.astype("f4"), A.astype("f4")
    agree("filtfilt", b, a, x)
    agree("filtfilt", b, a, x, method="gust")
    agree("sosfiltfilt", SOS.astype("f4"), x)
    agree("decimate", x, 2, 2)


@seeds
def test_streams(seed):
    x, h, sos = noise((3, 50), "f4", seed), noise(9, "f4", seed), SOS.astype("f4")
    for stream, expected in [
        (ins.signal.SosStream(sos), scipy.signal.sosfilt(sos, x)),
        (ins.signal.FirStream(h), scipy.signal.upfirdn(h, x)),
        (ins.signal.ResampleStream(3, 2, 1), scipy.signal.resample_poly(x, 3, 2, 1)),
    ]:
        pieces = [to_numpy(piece) for piece in pushed(stream, x, [20, 0], 1)]
        assert_same(ins.asarray(np.hstack(pieces)), expected, 64)


# The rest need double precision, or would compile many kernels.


@cpu_only
@each_dtype
@pytest.mark.parametrize("order", [1, 4, 6, 11])
def test_sosfilt(dtype, order):
    sos = narrowed(scipy.signal.butter(order, 0.4, output="sos"), dtype)
    for shape, axis in [
        (1, 0),
        (300, 0),
        ((11, 300), 1),
        ((70, 2), 0),
        ((2, 9, 20), 1),
    ]:
        x, state = noise(shape, dtype), np.atleast_1d(shape)
        state[axis] = 2
        agree("sosfilt", sos, x, axis)
        agree("sosfilt", sos, x, axis, noise((len(sos), *state), dtype))


@cpu_only
@each_dtype
@pytest.mark.parametrize(
    ("taps", "order"),
    [(1, 0), (5, 0), (40, 0), (1, 1), (3, 2), (9, 8), (2, 12), (30, 1)],
)
def test_lfilter(dtype, taps, order):
    b, a = narrowed(noise(taps), dtype), narrowed(stable(order), dtype)
    states = max(taps - 1, order)
    for n in (1, 7, 300):
        agree("lfilter", b, a, noise(n, dtype))
        agree("lfilter", b, a, noise((2, n, 3), dtype), 1, noise((2, states, 1), dtype))


@cpu_only
@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_coefficients_promote_the_signal_and_may_be_complex(dtype):
    # SciPy extends a signal before it promotes it, which is exact for whole numbers.
    x, turned = noise((40, 2), dtype).round(), SOS * [1j, 1, 1, 1, 1j**0.1, 1]
    for sos in (SOS, turned, turned.astype("c8")):
        b, a = sos[1, :3], sos[1, 3:]
        agree("sosfilt", sos, x, 0)
        agree("sosfiltfilt", sos, x, 0)
        agree("lfilter", b, a * (1 + 1j), x, 0)
        agree("lfilter", b, 2, x, 0)
        agree("filtfilt", b, a, x, 0)
        agree("upfirdn", b, x, 2, 3, 0, "line")
        agree("resample_poly", x, 2, 3, window=b)


@cpu_only
def test_views_are_filtered_where_they_lie():
    x = noise((40, 600))
    for view in (np.s_[::-1, ::-1], np.s_[::3, 1::2], np.s_[5]):
        ours, theirs = ins.asarray(x)[view], x[view]
        for axis in (0, -1):
            expected = scipy.signal.sosfilt(SOS, theirs, axis)
            assert_same(ins.signal.sosfilt(SOS, ours, axis), expected, 64)
            expected = scipy.signal.resample_poly(theirs, 9, 10, axis)
            assert_same(ins.signal.resample_poly(ours, 9, 10, axis), expected, 64)


@cpu_only
@pytest.mark.parametrize("mode", MODES)
def test_upfirdn_beyond_the_ends(mode):
    for n, taps, up, down in [
        (2, 31, 1, 1),
        (3, 40, 2, 5),
        (5, 2, 7, 3),
        (300, 17, 6, 4),
    ]:
        agree("upfirdn", noise(taps), noise((n, 2)), up, down, 0, mode)


@cpu_only
@each_dtype
def test_upfirdn(dtype):
    rates = [(1, 1), (1, 3), (4, 1), (21, 20), (1, 1000)]
    for n, taps, (up, down) in itertools.product([1, 700], [1, 50], rates):
        agree("upfirdn", noise(taps, dtype), noise(n, dtype, 1), up, down)
    agree("upfirdn", noise(5, dtype), noise(9, dtype), 2, cval=1.5)


@cpu_only
def test_one_sample_goes_on_level():
    for mode in ("reflect", "antireflect", "smooth", "line"):
        assert ins.signal.upfirdn([1, 1, 1], [2.0], mode=mode).tolist() == [6, 6, 6]


@cpu_only
@each_dtype
def test_resample_poly(dtype):
    rates = [(147, 160), (2, 1), (1, 3), (6, 4), (5, 5)]
    for n, (up, down) in itertools.product([1, 6, 801], rates):
        agree("resample_poly", noise((n, 2), dtype), up, down)
    x = noise((2, 41), dtype)
    for window in ("hann", ("tukey", 0.5), 8.0, [1.0, 2.0], narrowed(noise(31), dtype)):
        agree("resample_poly", x, 3, 2, 1, window)
    agree("resample_poly", x, 3, 2, 1, cval=2)


@cpu_only
@pytest.mark.parametrize("padtype", MODES + LEVELS)
def test_resample_poly_beyond_the_ends(padtype):
    for dtype, n in [("f4", 90), ("f8", 4), ("i2", 31)]:
        agree("resample_poly", noise((n, 2), dtype), 5, 3, padtype=padtype, ulps=256)


@cpu_only
@each_dtype
@pytest.mark.parametrize("padtype", ["odd", "even", "constant", None])
def test_padding_both_ways(dtype, padtype):
    x, sos = noise((2, 60, 3), dtype), narrowed(SOS, dtype)
    for padlen in (None, 0, 59) if padtype else (None,):
        agree("sosfiltfilt", sos, x, 1, padtype, padlen)
        for b, a in [(B, A), (noise(7), [2.0])]:
            b, a = narrowed(b, dtype), narrowed(a, dtype)
            agree("filtfilt", b, a, x, 1, padtype, padlen)


@cpu_only
@pytest.mark.parametrize("irlen", [None, 20, 49, 50])
@pytest.mark.parametrize("dtype", ["f8", "c16", "i2"])
def test_gustafsson(dtype, irlen):
    for b, a in [(B, A), ([0.5], [1, -0.5]), ([2.0], [4.0]), ([1.0, 2.0, 0.5], [2.0])]:
        for shape, axis in [(99, 0), ((100, 2, 3), 0)]:
            x = noise(shape, dtype)
            agree("filtfilt", b, a, x, axis, method="gust", irlen=irlen, ulps=256)


@cpu_only
@each_dtype
@pytest.mark.parametrize("ftype", ["iir", "fir"])
def test_decimate(dtype, ftype):
    for q, n, zero_phase in itertools.product([2, 5], [None, 3], [True, False]):
        agree("decimate", noise((101, 2), dtype), q, n, ftype, 0, zero_phase, ulps=512)


@cpu_only
def test_empty_signals():
    none, zi = np.zeros((0, 2)), noise((3, 2))
    for b, a in [(B, A), (B, 1)]:
        y, zf = ins.signal.lfilter(b, a, none, 0, zi)
        assert (y.shape, zf.tolist()) == ((0, 2), zi.tolist())
        assert ins.signal.filtfilt(b, a, none, 0, method="gust").shape == (0, 2)
    assert ins.signal.sosfilt(SOS, [], zi=zi)[1].tolist() == zi.tolist()
    assert ins.signal.sosfiltfilt(SOS, np.zeros((0, 30))).shape == (0, 30)
    assert ins.signal.resample_poly(none, 3, 2, padtype="maximum").shape == (0, 2)
    assert ins.signal.decimate(none, 2, ftype="fir", axis=0).shape == (0, 2)
    agree("upfirdn", B, none, axis=0)
    agree("upfirdn", B, none, 2, 3)


@cpu_only
def test_ones_stay_ones():
    low = to_numpy(ins.signal.decimate(ins.ones(2400, "float32"), 12))
    assert low.shape == (200,) and np.abs(low - 1).max() < 0.02
    high = ins.signal.resample_poly(ins.ones(10**7, "float32"), 441, 160)
    assert high.shape == (27_562_500,)
    assert float(ins.max(ins.abs(high[100:-100] - 1))) < 0.01


@cpu_only
def test_a_nan_reaches_only_the_outputs_that_its_taps_touch():
    x = np.ones(10**5, "f4")
    x[500] = np.nan
    y = to_numpy(ins.signal.lfilter(np.ones(4097, "f4"), np.ones(1, "f4"), x))
    assert np.flatnonzero(np.isnan(y)).tolist() == [*range(500, 500 + 4097)]
    y = to_numpy(ins.signal.upfirdn(np.ones(10), x, 7, 2))
    assert np.flatnonzero(np.isnan(y)).tolist() == [*range(1750, 1755)]
    y = to_numpy(ins.signal.upfirdn([1, 1, np.inf, 1], np.ones(100)))
    assert np.flatnonzero(~np.isfinite(y)).tolist() == [*range(2, 102)]


@cpu_only
@pytest.mark.parametrize("dtype", ["f4", "c16"])
@pytest.mark.parametrize("sizes", [[0, 1, 1, 0, 5, 700, 2], [64] * 20, [2000]])
def test_the_pieces_of_a_stream_are_the_whole_to_the_bit(dtype, sizes):
    x, signal = noise((2000, 2), dtype), ins.signal
    h, sos, zi = noise(33, "f4"), SOS.astype("f4"), noise((3, 2, 2), dtype)
    cases = [
        (signal.SosStream(sos, 0), signal.sosfilt(sos, x, 0)),
        (signal.SosStream(sos, 0, zi), signal.sosfilt(sos, x, 0, zi)[0]),
        (signal.FirStream(h, 0), signal.upfirdn(h, x, axis=0)),
        (signal.FirStream(h[0], 0), h[0] * x),
    ]
    for up, down, window in [(147, 160, 5.0), (1, 90, h), (50, 3, h), (2, 2, "hann")]:
        whole = signal.resample_poly(x, up, down, window=window)
        cases.append((signal.ResampleStream(up, down, window=window), whole))
    for stream, whole in cases:
        stream.push(x[:9])
        stream.reset()
        assert_same(ins.concat(pushed(stream, x, sizes, 0)), np.asarray(whole))


@cpu_only
@pytest.mark.parametrize(
    "make",
    [
        lambda: ins.signal.SosStream(SOS.astype("f4")),
        lambda: ins.signal.FirStream(B.astype("f4")),
        lambda: ins.signal.ResampleStream(3, 2, axis=-1),
    ],
)
def test_a_refused_block_changes_nothing(make):
    x, stream, untroubled = noise((2, 40), "f4"), make(), make()
    with pytest.raises(ValueError, match="at least one axis"):
        stream.push(1.0)
    assert_same(stream.push(x), np.asarray(untroubled.push(x)))
    for error, words, block in [
        (ValueError, r"shape \(2, n\), not \(40,\)", x[0]),
        (ValueError, r"not \(40, 2\)", x.T),
        (TypeError, "float32, which cannot hold float64", x.astype("f8")),
    ]:
        with pytest.raises(error, match=words):
            stream.push(block)
    assert_same(stream.push(x), np.asarray(untroubled.push(x)))


@cpu_only
def test_a_finished_stream_starts_anew():
    stream = ins.signal.FirStream([1.0, 2.0])
    assert stream.finish().shape == (0,)
    for _ in range(2):
        assert stream.push([1.0, 1.0]).tolist() == [1, 3]
        assert stream.finish().tolist() == [2]


@cpu_only
def test_results_do_not_depend_on_the_threads():
    script = """
        import zlib
        import insight as ins

        x = ins.random.default_rng(0).normal(size=(3, 30_000), dtype="float32")
        sos = ins.signal.butter(6, 0.2, output="sos").astype("float32")
        for y in ins.signal.sosfilt(sos, x), ins.signal.resample_poly(x, 21, 20, 1):
            print(zlib.crc32(y.tobytes()))
    """
    assert run(script, INSIGHT_NUM_THREADS="1") == run(script, INSIGHT_NUM_THREADS="3")


@cpu_only
def test_filters_trace_for_every_length():
    def chain(signal, x):
        y = signal.lfilter(B, 1.0, signal.lfilter(B, A, signal.sosfilt(SOS, x)))
        return signal.resample_poly(y, 3, 2)

    line = ins.tracing.field("float64", "n")
    program = ins.tracing.program(lambda x: chain(ins.signal, x), line)
    for x in (noise(9), noise(50)):
        assert_same(program(x), chain(scipy.signal, x), 64)


@cpu_only
@pytest.mark.parametrize(
    ("name", "args", "options", "idle"),
    [
        ("filtfilt", (B, A), {"irlen": 5}, "irlen"),
        ("filtfilt", (B, A), {"method": "gust", "padlen": 5}, "padlen"),
        ("sosfiltfilt", (SOS,), {"padtype": None, "padlen": 3}, "padlen"),
        ("upfirdn", (B,), {"mode": "edge", "cval": 1}, "cval"),
    ],
)
def test_an_option_with_no_effect_warns(name, args, options, idle):
    with pytest.warns(RuntimeWarning, match=f"{name}.*`{idle}`.*no effect"):
        agree(name, *args, noise(40), **options)


@cpu_only
def test_rates_may_be_whole_floats():
    agree("resample_poly", noise(40), 44_100.0, np.float64(48_000))
    agree("upfirdn", B, noise(40), 2.0, 3.0, mode="Wrap")


@cpu_only
def test_integers_do_not_wrap_round_as_they_are_extended():
    x = np.tile(np.array([0, 200], "u1"), 20)
    expected = scipy.signal.sosfiltfilt(SOS, x.astype("f8"))
    assert_same(ins.signal.sosfiltfilt(SOS, x), expected, 64)


X = np.ones(40)


@cpu_only
@pytest.mark.parametrize(
    ("name", "args", "options", "words"),
    [
        ("sosfilt", (SOS[:, :5], X), {}, "rows of 6"),
        ("sosfilt", (2 * SOS, X), {}, "must be 1, not 2"),
        ("sosfilt", (SOS, X), {"zi": X}, r"zi must have shape \(3, 2\)"),
        ("sosfilt", (SOS, 1.0), {}, "at least one axis"),
        ("lfilter", ([], A, X), {}, "`b` must be 1-D and not empty"),
        ("lfilter", (B, SOS, X), {}, "`a` must be 1-D"),
        ("lfilter", (B, [0, 1], X), {}, "must not be zero"),
        ("lfilter", (B, A, X), {"zi": [0.0]}, r"zi must have shape \(3,\)"),
        (
            "filtfilt",
            (B, A, X[:12]),
            {},
            "12 samples, but needs more than `padlen`, 12",
        ),
        ("filtfilt", (B, A, X), {"method": "gust", "irlen": 0}, "irlen"),
        ("filtfilt", (B, A, X), {"padtype": "wrap"}, "padtype"),
        ("sosfiltfilt", (SOS, X[:18]), {}, "`padlen`, 18"),
        ("upfirdn", (B, X, 0), {}, "at least 1"),
        ("upfirdn", (B, X, 2**61), {}, "below"),
        ("upfirdn", (B, X, 2.5), {}, "`up` cannot be 2.5"),
        ("upfirdn", (B, X, 1, -1.0), {}, "`down` cannot be -1"),
        ("resample_poly", (X, 1, 0), {}, "at least 1"),
        ("resample_poly", (X, 2, 3), {"window": SOS}, "`window` must be 1-D"),
        ("resample_poly", (X, 2, 3), {"padtype": "mean", "cval": 1}, "cval"),
        ("decimate", (X, 0), {}, "at least 1"),
        ("decimate", (X, 1), {"ftype": "fir"}, "at least 2"),
        ("decimate", (X[:20], 2), {}, "20 samples"),
        ("FirStream", ([],), {}, "taps"),
        ("SosStream", (B,), {}, "rows of 6"),
        ("ResampleStream", (0, 1), {}, "at least 1"),
    ],
)
def test_bad_arguments(name, args, options, words):
    with pytest.raises(ValueError, match=f"{name}.*{words}"):
        getattr(ins.signal, name)(*args, **options)


@cpu_only
def test_absurd_sizes_are_errors():
    for up, down in [(2**55, 1), (2**55 + 1, 2**55)]:
        with pytest.raises((MemoryError, ValueError)):
            ins.signal.resample_poly(X, up, down).tolist()
    with pytest.raises((MemoryError, ValueError)):
        ins.signal.upfirdn(B, X, 2**55).tolist()
