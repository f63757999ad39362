"""Spectra and windows, against SciPy."""

import inspect

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import arrays, assert_same, dtypes, shapes

names = pytest.mark.parametrize("name", ["welch", "spectrogram"])


def assert_same_spectra(found, expected):
    assert len(found) == len(expected)
    for axis, theirs in zip(found[:-1], expected):
        np.testing.assert_allclose(axis.tolist(), theirs, rtol=1e-12)
    assert_same(found[-1], expected[-1], ulps=64)


@names
def test_the_parameters_and_defaults_are_those_of_scipy(name):
    ours, theirs = getattr(ins.signal, name), getattr(scipy.signal, name)
    assert [*inspect.signature(ours).parameters] == [
        *inspect.signature(theirs).parameters
    ]
    x = np.random.default_rng(0).normal(size=700).astype(np.float32)
    assert_same_spectra(ours(x), theirs(x))


@names
@given(arrays(dtypes("fc"), st.sampled_from([(40,), (17, 20)])), st.data())
def test_every_option(name, x, data):
    nperseg = data.draw(st.integers(4, 16))
    named = ["boxcar", "hann", "hamming", "blackman", ("tukey", 0.5)]
    # SciPy would scale single-precision weights in that precision, whatever the signal's.
    weights = np.arange(1, nperseg + 1, dtype=x.real.dtype)
    options = [
        st.floats(0.1, 1e5),
        st.sampled_from([*named, weights]),
        st.just(nperseg),
        st.none() | st.integers(0, nperseg - 1),
        st.none() | st.integers(nperseg, 20),
        st.sampled_from(["constant", "linear", False]),
        st.just(False) if x.dtype.kind == "c" else st.booleans(),
        st.sampled_from(["density", "spectrum"]),
        st.sampled_from([0, -1]),
    ]
    args = x, *map(data.draw, options)
    found = getattr(ins.signal, name)(*args)
    assert_same_spectra(found, getattr(scipy.signal, name)(*args))


@given(st.integers(0, 40), st.booleans())
def test_hann(points, sym):
    window = ins.signal.hann(points, sym)
    expected = scipy.signal.windows.hann(points, sym).astype(window.dtype.name)
    assert_same(window, expected, ulps=4)


def test_a_short_signal_warns():
    with pytest.warns(RuntimeWarning, match="nperseg"):
        spectrum = ins.signal.welch(ins.ones(50, "float32"), nperseg=128)
    assert spectrum.power.shape == spectrum.frequencies.shape == (26,)


@pytest.mark.parametrize(
    ("name", "error", "option", "value"),
    [
        ("welch", ValueError, "average", "median"),
        ("welch", ValueError, "window", "flattop"),
        ("welch", TypeError, "detrend", np.mean),
        ("welch", ValueError, "detrend", True),
        ("spectrogram", ValueError, "mode", "complex"),
        ("spectrogram", ValueError, "window", ("kaiser", 4.0)),
    ],
)
def test_an_unsupported_option_is_an_error(name, error, option, value):
    with pytest.raises(error, match=option):
        getattr(ins.signal, name)(ins.ones(300, "float32"), **{option: value})


@given(arrays(dtypes("ifc"), shapes(min_dims=1, min_side=1)), st.data())
def test_sosfilt_with_and_without_state(x, data):
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    sos = scipy.signal.butter(data.draw(st.sampled_from([1, 4, 11])), 0.4, output="sos")
    sos = sos.astype(data.draw(st.sampled_from(["f4", "f8"])))
    shape = list(x.shape)
    shape[axis] = 2
    zi = data.draw(arrays(sos.dtype, (len(sos), *shape)))
    assert_same(
        ins.signal.sosfilt(sos, x, axis), scipy.signal.sosfilt(sos, x, axis), 64
    )
    both = ins.signal.sosfilt(sos, x, axis, zi), scipy.signal.sosfilt(sos, x, axis, zi)
    for found, expected in zip(*both, strict=True):
        assert_same(found, expected, 64)


def test_sosfilt_checks_its_arguments_and_takes_an_empty_block():
    sos, zi = np.array([[1, 0, 0, 1, -0.5, 0]]), np.array([[3.0, 4.0]])
    y, zf = ins.signal.sosfilt(sos, [], zi=zi)
    assert (y.shape, zf.tolist()) == ((0,), zi.tolist())
    for words, arguments in [
        ("rows of 6", (sos[:, :5], [1])),
        ("must be 1", (2 * sos, [1])),
        ("zi must have shape", (sos, [1], -1, zi[0])),
    ]:
        with pytest.raises(ValueError, match=words):
            ins.signal.sosfilt(*arguments)
