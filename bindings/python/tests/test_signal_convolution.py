"""Convolution and correlation, against SciPy."""

import inspect
import itertools

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, to_numpy

MODES = ["full", "same", "valid"]
modes = pytest.mark.parametrize("mode", MODES)


def noise(shape, dtype="f4", seed=0):
    rng = np.random.default_rng([seed, *np.atleast_1d(shape).astype(int)])
    if np.dtype(dtype).kind in "biu":
        return rng.integers(0, 2 if dtype == "?" else 100, shape).astype(dtype)
    x = rng.normal(size=shape)
    return (x + 1j * rng.normal(size=shape) if "c" in dtype else x).astype(dtype)


def check(name, *args, ulps=32, **options):
    expected = getattr(scipy.signal, name)(*args, **options)
    assert_same(getattr(ins.signal, name)(*args, **options), expected, ulps)


@pytest.mark.parametrize(
    "name",
    [
        "convolve",
        "correlate",
        "convolve2d",
        "correlate2d",
        "fftconvolve",
        "oaconvolve",
        "choose_conv_method",
        "correlation_lags",
    ],
)
def test_the_parameters_and_defaults_are_those_of_scipy(name):
    def defaults(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.default) for p in parameters if p.name != "device"]

    assert defaults(ins.signal) == defaults(scipy.signal)


@given(st.integers(0, 99))
def test_each_method_on_any_device(seed):
    x, taps = noise(3000, seed=seed), noise(17)
    image, kernel = noise((12, 10), seed=seed), noise((3, 4))
    check("convolve", x, taps, "same", "direct")
    check("correlate", image, kernel, "full", "direct")
    check("convolve2d", image, kernel, "same", "symm")
    check("correlate2d", image, kernel, "same", "symm")
    check("fftconvolve", x, taps)
    check("oaconvolve", x, taps)
    assert ins.signal.choose_conv_method(x, x) == "fft"


@modes
@pytest.mark.parametrize("method", ["direct", "fft"])
@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_shapes_and_dtypes(name, method, mode):
    lines = itertools.product([(1,), (2,), (7,), (10,)], repeat=2)
    others = [
        ((6, 7), (3, 2)),
        ((2, 3), (5, 6)),
        ((4, 5), (1, 3)),
        ((4, 3, 5), (2, 3, 2)),
    ]
    crossed = [] if mode == "valid" else [((6, 2), (3, 5)), ((1, 5), (4, 1))]
    dtypes = itertools.cycle(
        [("f4", "f4"), ("f8", "f8"), ("c8", "c8"), ("i4", "i4"), ("f8", "c16")]
    )
    for (a, b), (s, t) in zip([*lines, *others, *crossed], dtypes):
        check(name, noise(a, s), noise(b, t, seed=1), mode, method)


def test_a_kernel_longer_than_the_signal():
    a, b = [1, 2], [1, 2, 3, 4, 5]
    assert ins.signal.convolve(a, b).tolist() == [1, 4, 7, 10, 13, 10]
    assert ins.signal.convolve(a, b, "same").tolist() == [7, 10]


def test_promotion_scalars_and_views():
    for s, t in [
        ("f4", "f8"),
        ("c8", "f8"),
        ("i2", "f4"),
        ("u1", "i1"),
        ("?", "?"),
        ("u1", "u1"),
    ]:
        check("convolve", noise(9, s), noise(4, t))
    check("fftconvolve", noise(9, "i4"), noise(4, "i2"))
    for name in ["convolve", "correlate", "fftconvolve"]:
        check(name, np.array(2 + 1j), np.array(3 - 2j))
    x, kernel = noise((20, 30)), noise((3, 4))
    for method in ["direct", "fft"]:
        found = ins.signal.convolve(ins.asarray(x).T[::-2, 1::3], kernel, method=method)
        assert_same(found, scipy.signal.convolve(x.T[::-2, 1::3], kernel), 32)


def test_integers_stay_exact():
    a, b = noise(3000, "i8"), noise(2000, "i8")
    large = a * 2**24 + 1, b * 2**16 + 1
    narrow = a.astype("i1"), b.astype("i1")
    for pair, method in [((a, b), "fft"), (large, "direct"), (narrow, "fft")]:
        assert ins.signal.choose_conv_method(*pair) == method
        assert_same(ins.signal.convolve(*pair), np.convolve(*pair))


@pytest.mark.parametrize("odd", [np.nan, np.inf])
@pytest.mark.parametrize("spoilt", [0, 1])
def test_what_is_not_finite_does_not_spread(odd, spoilt):
    pair = [noise(5000, "f8"), noise(700, "f8")]
    assert ins.signal.choose_conv_method(*pair) == "fft"
    pair[spoilt][300] = odd
    assert ins.signal.choose_conv_method(*pair) == "direct"
    assert_same(ins.signal.convolve(*pair), np.convolve(*pair), 32)


def test_where_direct_sums_would_take_too_long_there_is_a_warning():
    x = noise(200_000)
    x[5] = np.nan
    with pytest.warns(RuntimeWarning, match="NaN"):
        assert ins.signal.choose_conv_method(x, x) == "fft"


def test_the_methods_can_be_measured():
    assert ins.signal.choose_conv_method(noise(100), noise(3)) == "direct"
    method, times = ins.signal.choose_conv_method(noise(100), noise(3), measure=True)
    assert sorted(times) == ["direct", "fft"]
    assert 0 < times[method] == min(times.values())


@modes
@pytest.mark.parametrize(
    ("a", "b", "axes", "dtype"),
    [
        ((700_001,), (130,), None, "f4"),
        ((33,), (5000,), None, "c8"),
        ((70, 4096), (1, 512), -1, "c8"),
        ((9, 2, 3000), (9, 1, 20), 2, "f8"),
        ((1, 4000), (9, 10), 1, "f4"),
        ((4000, 3), (11, 3), 0, "f4"),
        ((900, 40), (5, 6), None, "f4"),
        ((30, 2, 900), (4, 2, 5), (2, 0), "f8"),
        ((4, 5), (4, 1), 1, "f4"),
    ],
)
def test_frames_batches_and_broadcasting(a, b, axes, dtype, mode):
    args = noise(a, dtype), noise(b, dtype), mode, axes
    expected = scipy.signal.fftconvolve(*args)
    assert_same(ins.signal.fftconvolve(*args), expected, 32)
    assert_same(ins.signal.oaconvolve(*args), expected, 32)


@pytest.mark.parametrize(
    ("a", "b", "method"),
    [((1 << 22,), (999,), "fft"), ((2048, 2048), (3, 3), "direct")],
)
def test_a_long_input_takes_little_memory_beyond_the_result(a, b, method):
    x, kernel = ins.asarray(np.ones(a, "f4")), ins.asarray(np.ones(b, "f4"))
    before = ins.profile.memory().held
    ins.profile.reset_peak_memory()
    ins.eval(ins.signal.convolve(x, kernel, "same", method))
    assert ins.profile.memory().peak - before < 4 * x.size + (8 << 20)


def test_direct_sums_across_blocks():
    for a, b in [((300_001,), (6,)), ((600, 500), (3, 4)), ((2, 150_000), (2, 3))]:
        x, kernel = noise(a), noise(b)
        found = ins.signal.convolve(x, kernel, "same", "direct")
        assert_same(found, scipy.signal.fftconvolve(x, kernel, "same"), 32)


@modes
@pytest.mark.parametrize("boundary", ["fill", "wrap", "symm"])
@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_every_boundary(name, boundary, mode):
    for a, b, dtype in [
        ((6, 7), (3, 3), "f4"),
        ((6, 7), (2, 4), "c16"),
        ((5, 4), (1, 1), "f8"),
        ((5, 20), (3, 14), "f4"),
        ((9, 4), (4, 1), "c8"),
        ((2, 3), (7, 8), "i4"),
    ]:
        check(name, noise(a, dtype), noise(b, dtype), mode, boundary, 3)


def test_a_valid_correlation_conjugates_the_second_input_even_if_it_is_larger():
    a, b = noise((2, 3), "c16"), noise((5, 5), "c16")
    expected = scipy.signal.correlate(a, b, "valid")
    assert_same(ins.signal.correlate2d(a, b, "valid"), expected, 32)


@modes
def test_each_lag_is_that_of_its_value(mode):
    for n, m in itertools.product([1, 2, 5, 8], repeat=2):
        a, b = noise(n, "i8"), noise(m, "i8", seed=1)
        lags = to_numpy(ins.signal.correlation_lags(n, m, mode))
        sums = [sum(a[i + k] * b[i] for i in range(m) if 0 <= i + k < n) for k in lags]
        assert scipy.signal.correlate(a, b, mode).tolist() == sums
        if mode != "same" or n % 2 == 0 or m % 2 == 1:
            check("correlation_lags", n, m, mode)


def test_empty_inputs():
    check("fftconvolve", [], [1.0])
    check("oaconvolve", np.ones((2, 3)), np.ones((0, 2)))


@pytest.mark.parametrize(
    ("name", "args", "words"),
    [
        ("convolve", ([], [1]), "empty"),
        ("convolve", ([1], [[1]]), "numbers of axes"),
        ("convolve", ([1], [1], "middle"), "mode"),
        ("correlate", ([1], [1], "full", "fast"), "method"),
        ("correlate", (np.ones((1, 3)), np.ones((3, 2)), "valid"), "must fit"),
        ("fftconvolve", (np.ones((2, 3)), np.ones((3, 2)), "valid"), "must fit"),
        ("fftconvolve", (np.ones((2, 3)), np.ones((3, 3)), "full", 1), "broadcast"),
        ("oaconvolve", ([1], [1], "full", ()), "axes"),
        ("convolve2d", ([1], [1]), "two axes"),
        ("convolve2d", ([[1]], [[1]], "full", "reflect"), "boundary"),
        ("convolve2d", ([[1]], [[1]], "full", "fill", 0.5), "fill value"),
        ("correlate2d", ([[1.0]], [[1]], "full", "fill", 1j), "fill value"),
        ("correlation_lags", (0, 3), "lengths"),
    ],
)
def test_bad_arguments(name, args, words):
    with pytest.raises(ValueError, match=words):
        getattr(ins.signal, name)(*args)
