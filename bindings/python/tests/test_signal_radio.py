"""Tuning, demodulation and the channeliser, against closed forms and naive filters."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from insight import signal
from support import assert_same, noise, precisions, seeds, to_numpy


def exact_oscillator(samples, freq, fs):
    cycles = [float(int(n) * Fraction(freq) / Fraction(fs) % 1) for n in samples]
    return np.exp(-2j * np.pi * np.array(cycles))


@given(seeds, precisions, st.sampled_from([10**8, 0, 2**52]), st.sampled_from([-1, 0]))
def test_freq_shift_at_any_distance_from_the_start(rng, dtype, start, axis):
    x, freq = noise(rng, (2, rng.integers(1, 700)), dtype), rng.uniform(-5e6, 5e6)
    expected = x * exact_oscillator(start + np.arange(x.shape[1]), freq, 2.4e6)
    x, expected = np.moveaxis(x, -1, axis), np.moveaxis(expected, -1, axis)
    found = signal.freq_shift(x, freq, 2.4e6, axis=axis, start=start)
    assert_same(found, expected.astype(np.result_type(dtype, "c8")), ulps=16)


def test_freq_shift_runs_on_through_its_blocks():
    found = to_numpy(signal.freq_shift(np.ones((3, 200_001), "f4"), 123.456, 1e3))
    expected = exact_oscillator(range(0, 200_001, 100), 123.456, 1e3)
    np.testing.assert_allclose(found[2, ::100], expected, atol=3e-7)


@given(seeds, precisions, st.sampled_from([-1, 0]))
def test_fm_demod_gives_back_the_message(rng, dtype, axis):
    turns, dtype = rng.uniform(-3, 3, (5, 7)), np.result_type(dtype, "c8")
    x = (rng.uniform(0.1, 9, turns.shape) * np.exp(1j * turns.cumsum(axis))).astype(
        dtype
    )
    expected = np.delete(turns, 0, axis).astype(x.real.dtype)
    assert_same(signal.fm_demod(x, axis), expected, ulps=16)


@pytest.mark.parametrize("level", [1e-30, 1e30])
def test_fm_demod_does_not_depend_on_the_level(level):
    x = (level * np.exp(0.5j * np.arange(4))).astype("c8")
    assert_same(signal.fm_demod(x), np.full(3, 0.5, "f4"), ulps=16)


def test_silence_has_no_frequency():
    assert signal.fm_demod([-1 - 1j, 0j, -1 - 1j, 0j, -1 + 1j]).tolist() == [0] * 4


def naive_channels(x, h, count):
    """A band-pass filter for each channel, and then every so many samples."""
    x, turns = x.astype("c16"), np.outer(range(count), range(len(h))) % count / count
    bands = [
        scipy.signal.lfilter(taps, 1, x) for taps in h * np.exp(2j * np.pi * turns)
    ]
    return np.stack(bands, -2)[..., count - 1 :: count]


@given(seeds, precisions, st.booleans())
def test_channelize_poly(rng, dtype, has_complex_taps):
    count, complex_dtype = int(rng.integers(1, 9)), np.result_type(dtype, "c8")
    x = noise(rng, (2, rng.integers(16, 80)), dtype)[:, ::2]
    h = noise(rng, rng.integers(1, 50), complex_dtype)
    h = h if has_complex_taps else h.real
    expected = naive_channels(x, h, count).astype(complex_dtype)
    assert_same(signal.channelize_poly(x, h, count), expected, ulps=32)


@pytest.mark.parametrize(("length", "taps"), [(600_001, 15), (900, 401)])
def test_several_blocks_and_long_branches(length, taps):
    rng = np.random.default_rng(0)
    x, h = noise(rng, length, "c8"), noise(rng, taps, "f4")
    expected = naive_channels(x, h, 4).astype("c8")
    assert_same(signal.channelize_poly(x, h, 4), expected, ulps=16)


def test_a_tone_falls_in_its_channel():
    x, h = np.exp(2j * np.pi * 3 / 8 * np.arange(800)), scipy.signal.firwin(128, 1 / 8)
    levels = abs(to_numpy(signal.channelize_poly(x, h, 8)))[:, -1]
    np.testing.assert_allclose(levels, np.arange(8) == 3, atol=2e-3)


def test_short_signals_and_promotion():
    assert_same(signal.freq_shift(np.ones((2, 0), "f4"), 1, 2), np.ones((2, 0), "c8"))
    assert_same(signal.freq_shift([1, 1], 1, 4), np.array([1, -1j]), ulps=1)
    assert (
        signal.fm_demod([1j]).shape == signal.fm_demod(np.ones(0, "c8")).shape == (0,)
    )
    few = signal.channelize_poly(np.ones(3, "f4"), np.ones(8), 4)
    assert_same(few, np.ones((4, 0), "c16"))


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("freq_shift", ([1j], np.nan, 1), "`freq`"),
        ("freq_shift", ([1j], 1, 0), "`fs`"),
        ("fm_demod", ([1.0, 2.0],), "complex"),
        ("channelize_poly", (1.0, [1.0], 1), "no axes"),
        ("channelize_poly", ([1.0], [], 1), "`h`"),
        ("channelize_poly", ([1.0], [[1.0]], 1), "`h`"),
        ("channelize_poly", ([1.0], [1.0], 0), "`n_chans`"),
    ],
)
def test_bad_input(name, arguments, words):
    with pytest.raises((ValueError, TypeError), match=f"{name}.*{words}"):
        getattr(signal, name)(*arguments)
