"""Waveforms against SciPy, and wavelets and splines against their definitions."""

import inspect

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import BSpline
from support import assert_same, to_numpy

SEEDS = st.integers(0, 2**32)
METHODS = [
    "linear",
    "lin",
    "li",
    "quadratic",
    "quad",
    "q",
    "logarithmic",
    "log",
    "lo",
    "hyperbolic",
    "hyp",
]
WIDEST = ins.ones(0).dtype.name


def times(seed, reach=1):
    return np.random.default_rng(seed).uniform(-reach, reach, (3, 11)).astype("float32")


def assert_like_scipy(name, t, *args, ulps=256, **options):
    found = getattr(ins.signal, name)(ins.asarray(t), *args, **options)
    expected = getattr(scipy.signal, name)(np.asarray(t, float), *args, **options)
    if not isinstance(expected, tuple):
        found, expected = [found], [expected]
    for ours, theirs in zip(found, expected, strict=True):
        dtype = (
            np.result_type(WIDEST, "complex64") if theirs.dtype.kind == "c" else WIDEST
        )
        assert_same(ours, theirs.astype(dtype), ulps)


@pytest.mark.parametrize(
    "name",
    ["chirp", "gausspulse", "sawtooth", "square", "unit_impulse", "gauss_spline"],
)
def test_the_parameters_are_those_of_scipy(name):
    def parameters(module):
        listed = inspect.signature(getattr(module, name)).parameters.values()
        # The usual dtype is None here, since it depends on the device.
        return [
            (p.name, p.kind, None if p.default is float else p.default)
            for p in listed
            if p.name != "device"
        ]

    assert parameters(ins.signal) == parameters(scipy.signal)


@pytest.mark.parametrize("method", ["linear", "quadratic", "logarithmic", "hyperbolic"])
@given(SEEDS, st.floats(-180, 180), st.booleans())
def test_chirp(method, seed, phi, vertex_zero):
    assert_like_scipy("chirp", times(seed), 3, 2, 1.5, method, phi, vertex_zero)


@pytest.mark.parametrize("method", METHODS)
def test_chirps_that_rise_fall_or_stay(method):
    # A rising hyperbolic sweep has its pole among these times.
    t = np.arange(-8, 16)[::-2] / 4 + 0.1
    for f0, f1 in (1, 2), (-2, -1), (3, 3):
        assert_like_scipy("chirp", t, f0, 1, f1, method, complex=True, ulps=1024)


@given(SEEDS)
def test_gausspulse(seed):
    assert_like_scipy("gausspulse", times(seed), 2, 0.7, -3, retquad=True, retenv=True)


def test_the_parts_and_the_cutoff_of_a_pulse():
    for options in {}, {"retquad": True}, {"retenv": True}, {"fc": 0}:
        assert_like_scipy("gausspulse", times(0, 0.002), **options)
    for args in (), (5, 0.2, -3, -40):
        expected = scipy.signal.gausspulse("cutoff", *args)
        assert ins.signal.gausspulse("cutoff", *args) == pytest.approx(expected, 1e-14)


@pytest.mark.parametrize("name", ["sawtooth", "square"])
@given(SEEDS)
def test_periodic_waves(name, seed):
    fractions = np.float32([-0.1, 0, 0.25, 0.5, 1, 1.5]).reshape(-1, 1, 1)
    assert_like_scipy(name, times(seed, 20), fractions.astype(WIDEST))


@pytest.mark.parametrize("name", ["sawtooth", "square"])
def test_periodic_waves_at_their_corners(name):
    t = np.append(np.arange(-8, 9) * np.pi / 2, np.nan)
    for args in (), (0,), (0.25,), (0.5,), (1,):
        assert_like_scipy(name, t, *args, ulps=4)


def test_a_sawtooth_just_before_zero_is_at_its_top():
    assert ins.signal.sawtooth(-1e-20).item() == 1


@pytest.mark.parametrize("t", [[], 0.5, [1, 2], np.float32([0.25])])
def test_times_of_any_shape_and_dtype_give_doubles(t):
    assert_like_scipy("chirp", t, 1, 2, 3)
    assert_like_scipy("gausspulse", t, 1)
    assert_like_scipy("sawtooth", t)
    assert_like_scipy("square", t)


@pytest.mark.parametrize(
    "args",
    [
        (1,),
        (8, 3),
        (8, [1, -2]),
        (8, -1, "int16"),
        (8, "mid", "bool"),
        ((3, 4), "mid", "complex64"),
        ((3, 4), 2),
        ((3, 4), (1, -2)),
        ((3, 4), (1,)),
        ((2, 3, 2),),
    ],
)
def test_unit_impulse(args):
    assert_same(ins.signal.unit_impulse(*args), scipy.signal.unit_impulse(*args))


@given(st.integers(0, 8))
def test_unit_impulse_in_single_precision(at):
    args = 9, at, "float32"
    assert_same(ins.signal.unit_impulse(*args), scipy.signal.unit_impulse(*args))


@pytest.mark.parametrize("points", [0, 1, 2, 100, 101])
def test_wavelets(points):
    x = (np.arange(points) - (points - 1) / 2) / 4.5
    bell = np.exp(-(x**2) / 2) / np.pi**0.25
    assert_same(ins.signal.ricker(points, 4.5), 2 / 13.5**0.5 * (1 - x**2) * bell, 8)
    assert_same(ins.signal.morlet2(points, 4.5), np.exp(5j * x) * bell / 4.5**0.5, 8)
    assert_same(
        ins.signal.morlet2(points, 4.5, -2), np.exp(-2j * x) * bell / 4.5**0.5, 8
    )


def test_wavelets_have_unit_energy():
    for wavelet in ins.signal.ricker(200, 6), ins.signal.morlet2(200, 6):
        assert np.linalg.norm(to_numpy(wavelet)) == pytest.approx(1, 1e-12)


@pytest.mark.parametrize(("name", "degree"), [("quadratic", 2), ("cubic", 3)])
@given(SEEDS)
def test_splines(name, degree, seed):
    basis = BSpline.basis_element(np.arange(degree + 2) - (degree + 1) / 2, False)
    x = np.append(times(seed, 3), np.arange(-5, 6, dtype="float32") / 2)
    expected = np.nan_to_num(basis(x)).astype("float32")
    assert_same(getattr(ins.signal, name)(x), expected, 8)


@given(SEEDS, st.integers(0, 7))
def test_gauss_spline(seed, n):
    x = times(seed, 2)
    assert_same(ins.signal.gauss_spline(x, n), scipy.signal.gauss_spline(x, n), 8)


def test_splines_of_integers():
    assert_same(ins.signal.cubic([-2, -1, 0]), [0, 1 / 6, 2 / 3], 2)
    assert_same(ins.signal.quadratic(np.int8([-128, 1, 0])), [0, 0.125, 0.75])


@pytest.mark.parametrize(
    ("name", "args", "error", "words"),
    [
        ("chirp", ([1], 1, 0, 2), ValueError, "t1 cannot be 0"),
        ("chirp", ([1], np.nan, 1, 2), ValueError, "f0 is NaN"),
        ("chirp", ([1], 1, 1, 2, "cubic"), ValueError, "cubic"),
        ("chirp", ([1], -1, 1, 2, "log"), ValueError, "keeps its sign"),
        ("chirp", ([1], 0, 1, 2, "hyp"), ValueError, "frequency of 0"),
        ("chirp", ([1j], 1, 1, 2), TypeError, "t must be real"),
        ("gausspulse", ([1], -1), ValueError, "fc is -1"),
        ("gausspulse", ([1], 1, 0), ValueError, "bw is 0"),
        ("gausspulse", ([1], 1, 1, 3), ValueError, "bwr is 3"),
        ("gausspulse", ("cutoff", 1, 1, -3, 0), ValueError, "tpr is 0"),
        ("gausspulse", ("end",), ValueError, "cutoff"),
        ("square", ([1], 1j), TypeError, "duty must be real"),
        ("unit_impulse", (4, 4), IndexError, "4"),
        ("unit_impulse", (0,), IndexError, "0"),
        ("ricker", (5, 0), ValueError, "a is 0"),
        ("morlet2", (2**60, 1), MemoryError, "cannot allocate"),
        ("cubic", ([1j],), TypeError, "x must be real"),
    ],
)
def test_bad_arguments(name, args, error, words):
    with pytest.raises(error, match=words):
        getattr(ins.signal, name)(*args)
