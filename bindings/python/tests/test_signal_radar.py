"""Radar, against closed forms and naive loops."""

import inspect

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from insight import signal
from support import assert_same, noise, precisions, seeds, to_numpy

CUSIGNAL = {
    "pulse_compression": "x, template, normalize=False, window=None, nfft=None",
    "pulse_doppler": "x, window=None, nfft=None",
    "cfar_alpha": "pfa, N",
    "ca_cfar": "array, guard_cells, reference_cells, pfa=0.001",
    "mvdr": "x, sv, calc_cov=True",
    "ambgfun": "x, fs, prf, y=None, cut='2d', cutValue=0",
    "freq_shift": "x, freq, fs",
    "fm_demod": "x, axis=-1",
    "channelize_poly": "x, h, n_chans",
    "KalmanFilter": "dim_x, dim_z, dim_u=0, points=1, dtype='float32'",
    "KalmanFilter.predict": "self, u=None, B=None, F=None, Q=None",
    "KalmanFilter.update": "self, z, R=None, H=None",
}


@pytest.mark.parametrize("name", CUSIGNAL)
def test_the_parameters_and_defaults_are_those_of_cusignal(name):
    function = signal
    for part in name.split("."):
        function = getattr(function, part)
    ours = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in ours if p.kind != p.KEYWORD_ONLY]
    assert ", ".join(map(str, bare)) == CUSIGNAL[name]


def tapers(rng, n):
    """A `window` argument, and its weights."""
    weights = rng.uniform(0.5, 1, n).astype("f4")
    named = [
        (it, scipy.signal.get_window(it, n, False)) for it in ("hamming", ("kaiser", 5))
    ]
    return [(None, np.ones(n)), (weights, weights), *named][rng.integers(4)]


@given(seeds, precisions, st.booleans())
def test_pulse_compression(rng, dtype, normalize):
    n = int(rng.integers(1, 13))
    x = noise(rng, (2, 3, 2 * n), dtype)[..., ::-2]
    template = noise(rng, rng.integers(1, 16), dtype)
    nfft = int(rng.integers(len(template), 17))
    nfft = None if len(template) <= n and rng.random() < 0.5 else nfft
    window, weights = tapers(rng, len(template))
    taps = template * weights
    taps /= np.linalg.norm(taps) if normalize else 1
    padded = np.pad(x, [(0, 0), (0, 0), (0, 16)])[..., : nfft or n]
    expected = sum(np.roll(padded, -m, -1) * np.conj(t) for m, t in enumerate(taps))
    found = signal.pulse_compression(x, template, normalize, window, nfft)
    assert_same(found, expected.astype(np.result_type(dtype, "c8")), ulps=32)


@given(seeds, precisions, st.sampled_from([None, 4, 16]))
def test_pulse_doppler(rng, dtype, nfft):
    n = int(rng.integers(1, 9))
    x, (window, weights) = noise(rng, (2, n, 5), dtype), tapers(rng, n)
    bins, pulses = np.arange(nfft or n)[:, None], np.arange(n)
    transform = np.exp(-2j * np.pi * bins * pulses / len(bins)) * (pulses < len(bins))
    expected = (transform * weights) @ x
    found = signal.pulse_doppler(x, window, nfft)
    assert_same(found, expected.astype(np.result_type(dtype, "c8")), ulps=32)


def test_integers_and_doubles_promote():
    profile = signal.pulse_compression([0, 1, 1, -1], [1, 1, -1])
    assert_same(profile, np.array([0, 3, 0, -2], "c16"), ulps=4)
    assert signal.pulse_compression(np.ones(4, "f4"), np.ones(2)).dtype == "complex128"
    assert signal.pulse_compression(np.ones((0, 4)), [1.0]).shape == (0, 4)
    assert signal.ca_cfar([1, 2, 3], 0, 1).threshold.dtype == "float64"
    assert signal.ca_cfar(np.ones((0, 3)), 0, 1).detections.shape == (0, 3)


def test_cfar_alpha():
    assert signal.cfar_alpha(0.25, 2) == pytest.approx(2, rel=1e-15)
    # With endless reference cells, the noise is known.
    assert signal.cfar_alpha(1e-6, 10**15) == pytest.approx(np.log(1e6), rel=1e-13)


def naive_threshold(power, guard, reference, pfa):
    """One reference cell at a time, in double precision."""
    guard, reach = np.atleast_1d(guard), np.atleast_1d(guard) + reference
    margins = [(0, 0)] * (power.ndim - len(reach)) + [(r, r) for r in reach]
    both = np.pad([power.astype("f8"), np.ones(power.shape)], [(0, 0), *margins])
    totals = np.zeros((2, *power.shape))
    for at in np.ndindex(*(2 * reach + 1)):
        if (abs(at - reach) > guard).any():
            sides = power.shape[-len(at) :]
            totals += both[..., *(slice(a, a + n) for a, n in zip(at, sides))]
    return totals[0] * (pfa ** (-1 / totals[1]) - 1)


def assert_is_cfar(power, guard, reference, pfa):
    threshold, detections = signal.ca_cfar(power, guard, reference, pfa)
    assert threshold.dtype == power.dtype
    expected = naive_threshold(power, guard, reference, pfa)
    leeway = 400 * np.finfo(power.dtype).eps if power.dtype == "f8" else 2e-6
    np.testing.assert_allclose(to_numpy(threshold), expected, rtol=leeway)
    assert_same(detections, power > to_numpy(threshold))


@given(seeds, precisions, st.sampled_from([2, 1, 3]))
def test_ca_cfar(rng, dtype, spanned):
    guard, reference = rng.integers(0, 3, (2, spanned))
    reference[rng.integers(spanned)] += 1
    shape = (2, *(2 * (guard + reference) + rng.integers(1, 6, spanned)))
    power = abs(noise(rng, shape, dtype)) ** 2
    assert_is_cfar(power, guard.tolist(), reference.tolist(), 0.1)


@pytest.mark.parametrize(
    ("shape", "guard", "reference"),
    [
        ((900,), 9, 203),
        ((300_000,), 1, 4),
        ((50, 60), (10, 0), (1, 19)),
        ((9, 40_000), (1, 2), (1, 1)),
    ],
)
def test_long_windows_and_several_blocks(shape, guard, reference):
    power = np.random.default_rng(0).standard_exponential(shape, "f4")
    assert_is_cfar(power, guard, reference, 1e-3)


@pytest.mark.parametrize(
    ("shape", "guard", "reference"),
    [((50_000, 24), 1, 4), ((3000, 20, 20), (1, 2), (2, 2))],
)
def test_the_false_alarm_rate_is_that_asked_for(shape, guard, reference):
    """To 5 standard deviations of a binomial count, which here is under 10%: at edges, and inside."""
    pfa, rng = 0.01, np.random.default_rng(5)
    power = 7 * rng.standard_exponential(shape, "f4")
    alarms = to_numpy(signal.ca_cfar(power, guard, reference, pfa).detections)
    for cells in alarms[..., 5:-5], alarms[..., [0, 1, 2, -3, -2, -1]]:
        assert abs(cells.mean() - pfa) < 5 * np.sqrt(pfa * (1 - pfa) / cells.size)


@given(seeds)
def test_a_target_at_100_db_does_not_blind_single_precision(rng):
    power = rng.standard_exponential((24, 64), "f4")
    power[rng.integers(24), rng.integers(64)] = 1e10
    expected = power > naive_threshold(power, (1, 1), (2, 2), 1e-2)
    assert expected.flat[power.argmax()] and 1 < expected.sum() < 50
    assert_same(signal.ca_cfar(power, (1, 1), (2, 2), 1e-2).detections, expected)


def test_a_nan_spoils_only_the_cells_that_refer_to_it():
    power = np.where(np.arange(99) == 50, np.nan, 1)
    spoilt = np.isnan(to_numpy(signal.ca_cfar(power, 1, 2).threshold))
    assert np.flatnonzero(spoilt).tolist() == [47, 48, 52, 53]


def naive_weights(covariance, sv):
    unscaled = np.linalg.solve(covariance, sv)
    return unscaled / np.sum(sv.conj() * unscaled, axis=0)


@given(seeds, precisions)
def test_mvdr(rng, dtype):
    n = int(rng.integers(1, 6))
    x, sv = noise(rng, (2, n, 40), dtype) + 3, noise(rng, (n, 3), dtype)
    covariances = np.array([np.atleast_2d(np.cov(frame)) for frame in x])
    expected = np.array([naive_weights(it, sv) for it in covariances]).astype(dtype)
    assert_same(signal.mvdr(x, sv), expected, ulps=64)
    one = signal.mvdr(covariances[0].astype(dtype), sv[:, 0], calc_cov=False)
    assert_same(one, expected[0, :, 0], ulps=64)


def test_mvdr_passes_its_look_and_nulls_a_jammer():
    rng = np.random.default_rng(1)
    look, jammer = np.exp(1j * np.pi * np.outer([0.1, 0.45], np.arange(16))).astype(
        "c8"
    )
    x = noise(rng, (16, 2000), "c8") + 100 * np.outer(jammer, noise(rng, 2000, "c8"))
    weights = to_numpy(signal.mvdr(x, look[:, None]))
    assert weights.shape == (16, 1)
    assert abs(np.vdot(weights, look) - 1) < 1e-6
    assert abs(np.vdot(weights, jammer)) < 1e-3


@pytest.mark.parametrize(
    "covariance", [np.ones((2, 2)), -np.eye(2), [[1, 2], [2, 1]], [[np.nan, 0], [0, 1]]]
)
def test_mvdr_refuses_what_is_no_covariance(covariance):
    with pytest.raises(ins.linalg.LinAlgError, match="not positive definite"):
        signal.mvdr(covariance, [1, 1], calc_cov=False)


def naive_ambiguity(x, y, delay, cycles):
    pairs = [(n, n + delay) for n in range(len(y)) if 0 <= n + delay < len(x)]
    terms = (y[n] * np.conj(x[m]) * np.exp(2j * np.pi * cycles * n) for n, m in pairs)
    return abs(sum(terms)) / np.linalg.norm(x) / np.linalg.norm(y)


@given(seeds, precisions, st.booleans())
def test_ambgfun_and_its_cuts(rng, dtype, is_alone):
    x, y = (noise(rng, rng.integers(1, 8), dtype) for _ in "xy")
    other, y = (None, x) if is_alone else (y, y)
    delays, fs, real = range(1 - len(y), len(x)), 50.0, x.real.dtype
    bins = 1 << (len(delays) - 1).bit_length()
    shifts = np.arange(bins) / bins - 0.5
    surface = np.array([naive_ambiguity(x, y, d, shifts) for d in delays], real)
    assert_same(signal.ambgfun(x, fs, 1, other), surface, ulps=32)

    row, hertz = rng.integers(len(delays)), rng.uniform(-fs, fs)
    cut = signal.ambgfun(x, fs, 1, other, "delay", delays[row] / fs)
    np.testing.assert_allclose(
        to_numpy(cut), surface[row], atol=32 * np.finfo(real).eps
    )
    column = np.array([naive_ambiguity(x, y, d, hertz / fs) for d in delays], real)
    assert_same(signal.ambgfun(x, fs, 1, other, "doppler", hertz), column, ulps=32)


def test_the_ambiguity_of_a_gaussian_pulse_between_samples():
    sigma, shifts = 6.0, np.arange(256) / 256 - 0.5
    x = np.exp(-((np.arange(128) - 64) ** 2) / (2 * sigma**2))
    expected = np.exp(-((2.5 / (2 * sigma)) ** 2) - (np.pi * sigma * shifts) ** 2)
    assert_same(signal.ambgfun(x, 10, 1, None, "delay", -0.25), expected, ulps=64)
    assert_same(signal.ambgfun(x, 10, 1, None, "delay", 25.6), 0 * expected)


def test_the_volume_under_a_large_surface_is_one():
    surface = to_numpy(
        signal.ambgfun(noise(np.random.default_rng(2), 200, "c16"), 1, 1)
    )
    assert surface.shape == (399, 512) and surface[199, 256] == pytest.approx(1)
    assert np.sum(surface**2) / 512 == pytest.approx(1)


ROW, GRID = np.ones(8), np.ones((4, 8))


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("pulse_compression", (1.0, ROW), "no axes"),
        ("pulse_compression", (ROW, GRID), "`template` must be a row"),
        ("pulse_compression", (ROW, []), "`template` must be a row"),
        ("pulse_compression", (ROW[:3], ROW), "8 samples needs that `nfft`, not 3"),
        ("pulse_compression", (ROW, ROW, False, ROW[:1]), "8 weights"),
        ("pulse_doppler", (ROW,), "pulses, samples"),
        ("pulse_doppler", (GRID, None, 0), "`nfft`"),
        ("pulse_doppler", (GRID, 1j * ROW[:4]), "real"),
        ("cfar_alpha", (0, 4), "`pfa`"),
        ("cfar_alpha", (0.1, 0), "reference cell"),
        ("ca_cfar", (ROW, 1, 1, np.nan), "`pfa`"),
        ("ca_cfar", (1j * ROW, 1, 1), "takes power"),
        ("ca_cfar", (ROW, 2, 2), "too small"),
        ("ca_cfar", (ROW, 2**63, 2**63), "too small"),
        ("ca_cfar", (ROW, 1, 0), "no cell to average"),
        ("ca_cfar", (ROW, -1, 1), "`guard_cells` cannot be -1"),
        ("ca_cfar", (ROW, (1, 1), (1, 1)), "last axes"),
        ("ca_cfar", (GRID, 0, (1, 1)), "last axes"),
        ("mvdr", (ROW, ROW), "sensors, samples"),
        ("mvdr", (GRID.T, ROW), "more samples"),
        ("mvdr", (GRID, ROW), "does not fit"),
        ("mvdr", (GRID, ROW[:4], False), "square"),
        ("ambgfun", (GRID, 1, 1), "`x` must be a row"),
        ("ambgfun", (ROW, 1, 1, []), "`y` must be a row"),
        ("ambgfun", (ROW, 0, 1), "`fs`"),
        ("ambgfun", (ROW, 1, -1), "`prf`"),
        ("ambgfun", (ROW, 1, 1, None, "3d"), "`cut`"),
        ("ambgfun", (ROW, 1, 1, None, "2d", 1), "`cutValue`"),
        ("ambgfun", (ROW, 1, 1, None, "delay", np.inf), "finite"),
    ],
)
def test_bad_input(name, arguments, words):
    with pytest.raises((ValueError, TypeError), match=f"{name}.*{words}"):
        getattr(signal, name)(*arguments)
