"""Spectra of signals that come in blocks, against SciPy's of the whole."""

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CUTS = [0, 1, 1, 7, 15, 16, 17, 60, 60, 99]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(0.5, 1, shape)


def check_stft(stream, x, cuts, **options):
    blocks = np.split(x, cuts, options.get("axis", -1))
    frequencies, times, spectra = zip(*map(stream.push, blocks), stream.finish())
    expected = scipy.signal.stft(x, **options)
    for each in frequencies:
        np.testing.assert_allclose(each.tolist(), expected[0])
    np.testing.assert_allclose(ins.concat(times).tolist(), expected[1], atol=1e-13)
    assert_same(ins.concat(spectra, axis=-1), expected[2], 64)


def check_welch(stream, x, cuts, **options):
    for block in np.split(x, cuts, options.get("axis", -1)):
        stream.push(block)
    frequencies, power = stream.finish()
    expected = scipy.signal.welch(x, **options)
    np.testing.assert_allclose(frequencies.tolist(), expected[0])
    assert_same(power, expected[1], 64)


STREAMS = [(ins.signal.StftStream, check_stft), (ins.signal.WelchStream, check_welch)]
both = pytest.mark.parametrize(("make", "check"), STREAMS, ids=["stft", "welch"])


@both
@given(seed=st.integers(0, 1))
def test_streams_on_the_device(make, check, seed):
    check(make(), noise(1024, seed=seed).astype("f4"), [512])


@both
def test_blocks_of_any_size_and_a_second_signal(make, check):
    for options, x in [
        ({"nperseg": 16, "fs": 50}, noise(100)),
        ({"nperseg": 15, "noverlap": 0, "detrend": "linear"}, noise(2, 101)),
        ({"nperseg": 8, "noverlap": 7, "nfft": 11, "axis": 0}, noise(100, 3) * 1j),
        ({"nperseg": 1, "detrend": False}, (9 * noise(100)).astype("i2")),
    ]:
        stream = make(**options)
        check(stream, x, CUTS, **options)
        check(stream, 2 * x, [], **options)


@pytest.mark.parametrize("boundary", [None, "zeros", "constant", "even", "odd"])
@pytest.mark.parametrize("padded", [False, True])
def test_the_ends_of_an_stft(boundary, padded):
    for noverlap, length in [(0, 32), (3, 16), (11, 41)]:
        options = {"nperseg": 16, "noverlap": noverlap}
        options |= {"boundary": boundary, "padded": padded}
        check_stft(ins.signal.StftStream(**options), noise(length), [9, 30], **options)


@both
def test_a_refused_block_changes_nothing_and_reset_forgets_all(make, check):
    x, stream = noise(2, 80).astype("f4"), make(nperseg=16)
    stream.push(noise(3, 40))
    stream.reset()
    stream.push(x[:, :5])
    with pytest.raises(ValueError, match="shape"):
        stream.push(x[0])
    with pytest.raises(TypeError, match="cannot take float64"):
        stream.push(noise(2, 20))
    stream.push(x[:, 5:])
    whole = make(nperseg=16)
    whole.push(x)
    assert stream.finish()[-1].tolist() == whole.finish()[-1].tolist()


def test_a_signal_shorter_than_a_segment():
    x, stft, welch = noise(300), ins.signal.StftStream(), ins.signal.WelchStream()
    with pytest.raises(ValueError, match="no samples"):
        welch.estimate()
    stft.push(x[:50])
    welch.push(x[:50])
    with pytest.raises(ValueError, match="50 samples is too short"):
        stft.finish()
    with pytest.warns(RuntimeWarning, match="too short"):
        assert_same(welch.estimate().power, scipy.signal.welch(x[:50])[1], 64)
    welch.push(x[50:])
    assert_same(welch.estimate().power, scipy.signal.welch(x)[1], 64)
    assert_same(stft.push(x[50:]).spectra, scipy.signal.stft(x)[2][:, :2], 64)


def test_faint_blocks_count_after_a_loud_one():
    options = {"window": "boxcar", "nperseg": 1, "detrend": False}
    stream = ins.signal.WelchStream(**options)
    stream.push(np.float32([2**13]))
    for _ in range(127):
        stream.push(np.float32([1]))
    assert float(stream.finish().power[0]) == pytest.approx(2**19 + 127 / 128, abs=0.07)


@both
def test_a_stream_lets_go_of_its_blocks(make, check):
    stream, before = make(), ins.profile.memory().held
    for _ in range(3):
        stream.push(ins.asarray(noise(20_000)))
        assert ins.profile.memory().held - before < 20_000


@both
def test_bad_options_are_refused_at_once(make, check):
    with pytest.raises(ValueError, match="Stream: noverlap"):
        make(noverlap=256)
