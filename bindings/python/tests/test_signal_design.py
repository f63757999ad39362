"""Filter design against SciPy, and at high orders against each family's definition."""

import inspect
from fractions import Fraction
from itertools import product

import insight as ins
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, to_numpy

ours, theirs = ins.signal, scipy.signal

FAMILIES = [
    ("butter", (), {}),
    ("cheby1", (0.5,), {}),
    ("cheby2", (60,), {}),
    ("ellip", (0.1, 80), {}),
    ("bessel", (), {}),
    ("bessel", (), {"norm": "delay"}),
    ("bessel", (), {"norm": "mag"}),
]
BANDS = [
    (0.23, "low"),
    (0.61, "high"),
    ([0.1, 0.37], "bandpass"),
    ([0.3, 0.92], "bandstop"),
]
families = pytest.mark.parametrize(("name", "levels", "options"), FAMILIES)


def assert_close(found, expected, tolerance=1e-13):
    """As `assert_same`, for tuples too."""
    if isinstance(expected, tuple):
        for part, theirs in zip(found, expected, strict=True):
            assert_close(part, theirs, tolerance)
    elif isinstance(found, ins.Array):
        assert_same(found, expected, tolerance / np.finfo(float).eps)
    else:
        assert found == pytest.approx(expected, rel=tolerance, abs=0)


def assert_same_sections(found, expected, tolerance):
    """Each polynomial is held to its own scale, since the first has all the gain."""
    assert (found.shape, found.dtype) == (expected.shape, ins.float64)
    found, expected = to_numpy(found).reshape(-1, 3), expected.reshape(-1, 3)
    scale = abs(expected).max(axis=1, keepdims=True)
    np.testing.assert_allclose(found / scale, expected / scale, rtol=0, atol=tolerance)


def assert_sections_of(found, z, p, k, **options):
    """SciPy's sections; or, where its pairing runs out of real zeros, some with those roots."""
    try:
        assert_same_sections(found, theirs.zpk2sos(z, p, k, **options), 1e-12)
    except IndexError:
        s, rows = 0.3 + 2j, to_numpy(found)
        gain = np.prod(np.polyval(rows.T[:3], s) / np.polyval(rows.T[3:], s))
        if options.get("pairing") == "keep_odd":
            gain *= s ** (len(z) - len(p))
        assert gain == pytest.approx(k * np.prod(s - z) / np.prod(s - p), 1e-12)


def assert_same_roots(found, expected, tolerance=1e-12):
    """The same zeros, poles and gain, with the roots in any order."""
    for roots, wanted in zip(found[:2], expected):
        roots, wanted = to_numpy(roots), np.atleast_1d(wanted)
        assert roots.shape == wanted.shape
        assert roots.dtype == wanted.dtype or not wanted.size
        for root in wanted:
            nearest = abs(roots - root).argmin()
            assert abs(roots[nearest] - root) <= tolerance * max(abs(root), 1)
            roots = np.delete(roots, nearest)
    assert_close(found[2], expected[2], tolerance)


def compare(name, *args, check=assert_close, tolerance=1e-13, **options):
    found = getattr(ours, name)(*args, **options)
    check(found, getattr(theirs, name)(*args, **options), tolerance)


def random_roots(rng, reals, pairs):
    upper = rng.uniform(0.2, 1.2, pairs) * np.exp(1j * rng.uniform(0.1, 3, pairs))
    return rng.permutation([*rng.uniform(-1, 1, reals), *upper, *upper.conj()])


def test_the_parameters_are_those_of_scipy():
    def parameters(function):
        listed = inspect.signature(function).parameters.values()
        return [
            (p.name, p.default)
            for p in listed
            if p.name not in ("xp", "device", "plot")
        ]

    names = """firwin firwin2 kaiser_beta kaiser_atten kaiserord butter cheby1 cheby2 ellip
        bessel iirnotch iirpeak tf2zpk tf2sos zpk2tf zpk2sos sos2tf sos2zpk freqz freqz_sos
        group_delay lfilter_zi sosfilt_zi"""
    for name in names.split():
        assert parameters(getattr(ours, name)) == parameters(getattr(theirs, name))
    assert parameters(ours.sosfreqz) == parameters(theirs.freqz_sos)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"pass_zero": False},
        {"scale": False},
        {"width": 0.07},
        {"window": ("kaiser", 5.0)},
        {"window": "hann_periodic"},
        {"window": 8, "fs": 10},
        {"width": 0.9, "fs": 10, "pass_zero": False},
    ],
)
def test_firwin(options):
    for numtaps, cutoff in product([1, 7, 101], [0.3, [0.2, 0.5], np.arange(1, 6) / 7]):
        compare("firwin", numtaps, cutoff, **options)


def test_firwin_by_type_and_of_even_length():
    compare("firwin", 20, 0.3, pass_zero="lowpass")
    compare("firwin", 21, [0.3], pass_zero="highpass")
    compare("firwin", 20, (0.3, 0.4), pass_zero="bandpass")
    compare("firwin", 20, (0.3, 0.4, 0.7), pass_zero="bandstop")
    weights = theirs.windows.hann(9)
    assert_close(
        ours.firwin(9, 0.3, window=weights), theirs.firwin(9, 0.3, window="hann")
    )


@pytest.mark.parametrize(
    "options", [{}, {"nfreqs": 151}, {"window": None}, {"window": 6.5}]
)
def test_firwin2(options):
    for numtaps, antisymmetric in product([1, 2, 15, 64], [False, True]):
        ends = float(not antisymmetric), float(antisymmetric != numtaps % 2)
        for freq in [0, 0.3, 0.6, 1], [0, 0.5, 0.5, 1]:
            gain = [ends[0], 2, 0.5, ends[1]]
            compare(
                "firwin2", numtaps, freq, gain, antisymmetric=antisymmetric, **options
            )
    compare(
        "firwin2", 31, [0, 1e3, 1e3, 4e3], np.array([1, 1, 0, 0]), fs=8e3, **options
    )


def test_kaisers_rules():
    for attenuation in 8, 21, 21.5, 50, 50.5, -65, 120:
        compare("kaiser_beta", attenuation)
        compare("kaiserord", attenuation, 0.037)
    compare("kaiser_atten", 211, 0.0375)


@families
@pytest.mark.parametrize("analog", [False, True])
def test_each_family_in_each_form(name, levels, options, analog):
    for order, band in product([0, 1, 4, 7], BANDS):
        args = order, *levels, *band, analog
        design = getattr(ours, name)
        zpk = getattr(theirs, name)(*args, "zpk", **options)
        assert_same_roots(design(*args, "zpk", **options), zpk)
        assert_close(design(*args, **options), theirs.zpk2tf(*zpk), 1e-12)
        z, p, k = zpk
        assert_sections_of(
            design(*args, "sos", **options), z, np.ravel(p), k, analog=analog
        )


@families
def test_high_orders(name, levels, options):
    # SciPy's elliptic functions lose digits as the transition narrows.
    tolerance = 1e-10 if name == "ellip" else 1e-12
    for order, band in zip([20, 21, 25, 32], BANDS):
        args = name, order, *levels, *band, False, "sos"
        compare(*args, check=assert_same_sections, tolerance=tolerance, **options)


def test_sample_rates_and_the_names_of_bands():
    for btype in "lowpass", "lp", "l", "highpass", "hp", "h":
        compare("butter", 3, np.array(440), btype, fs=8000)
    for btype in "band", "pass", "bp", "bands", "stop", "bs":
        compare("butter", 3, (440, 1000.5), btype, fs=8000)


@pytest.mark.parametrize("order", [3, 20, 31, 40])
def test_an_elliptic_filter_just_meets_its_levels(order):
    z, p, k = ours.ellip(order, 0.01, 120, 1, analog=True, output="zpk")
    z, p = to_numpy(z), to_numpy(p)

    def loss(w):
        return -20 * np.log10(abs(theirs.freqs_zpk(z, p, k, w)[1]))

    assert loss([1]) == pytest.approx(0.01, abs=1e-9)
    passed = loss(np.sin(np.linspace(0, np.pi / 2, 4000)))
    assert -1e-9 < passed.min() < 1e-6 and passed.max() < 0.01 + 1e-9
    stopped = loss(abs(z).min() / np.sin(np.linspace(1e-3, 1.57, 4000)))
    assert 120 - 1e-8 < stopped.min() < 120.001


def test_a_bessel_filter_beyond_the_reach_of_scipy():
    order = 100
    a = to_numpy(ours.bessel(order, 1, analog=True, norm="delay")[1])
    exact = [1]
    for k in range(order):
        exact.append(exact[-1] * (order + k + 1) * (order - k) // (2 * k + 2))
    np.testing.assert_allclose(a, np.array(exact, float), rtol=1e-12)


@pytest.mark.parametrize("name", ["iirnotch", "iirpeak"])
def test_notch_and_peak(name):
    for args in (0.3, 30), (60, 2.5, 200), (0, 1), (1, 4):
        compare(name, *args)


@pytest.mark.parametrize("pairing", ["nearest", "keep_odd", "minimal", "analog"])
def test_zpk2sos(pairing):
    rng = np.random.default_rng(0)
    options = {"analog": True} if pairing == "analog" else {"pairing": pairing}
    for counts in product(range(4), range(3), range(4), range(3)):
        z, p = random_roots(rng, *counts[:2]), random_roots(rng, *counts[2:])
        if pairing in ("minimal", "analog") and len(z) > len(p):
            with pytest.raises(ValueError, match="zeros over"):
                ours.zpk2sos(z, p, 2, **options)
        else:
            assert_sections_of(
                ours.zpk2sos(z, p, -2.5, **options), z, p, -2.5, **options
            )


@pytest.mark.parametrize("seed", range(12))
def test_the_other_conversions(seed):
    rng = np.random.default_rng(seed)
    z, p = random_roots(rng, seed % 3, seed % 4), random_roots(rng, seed % 2, seed // 3)
    compare("zpk2tf", z, p, 3)
    b, a = theirs.zpk2tf(z, p, 3)
    compare("tf2zpk", b, 2 * a, check=assert_same_roots, tolerance=1e-11)
    compare("tf2sos", b, 2 * a, tolerance=1e-11)
    sos = theirs.zpk2sos(z, p, 3)
    compare("sos2tf", sos)
    compare("sos2zpk", sos, check=assert_same_roots)


def test_conversions_of_complex_and_whole_numbers():
    compare("zpk2tf", [1j, 2], [0.5, 0.5j, -0.5j], 2)
    compare("zpk2tf", [1, 2], [0.5j], 2j)
    for b in [1j, 2], [2, 1j, 3], [1 + 1j, 2, 3, 4j]:
        compare("tf2zpk", b, [1, 2j, 0.5], check=assert_same_roots)
    compare("tf2zpk", [2, 4, 0, 0], [0, 1, 3, 2], check=assert_same_roots)
    compare("tf2zpk", 3, 2, check=assert_same_roots)
    compare("tf2sos", [1, 2], [1, 3, 5, 2], analog=True)
    compare("tf2sos", [1, 2], [2, 1], "keep_odd")
    compare("sos2tf", np.array([[1, 2, 1, 1, 0, 3], [1, 1, 0, 1, 2, 0]]))


def test_only_a_negligible_start_of_a_numerator_is_dropped():
    with pytest.warns(RuntimeWarning, match="begins with zeros"):
        assert ours.tf2zpk([0, 1e-17, 2, 1], [1, 3]).z.tolist() == [-0.5]
    assert ours.tf2zpk([1e-20, 2e-20], [1, 3]).z.tolist() == [-2]


def test_sos2tf_keeps_a_delay():
    b, a = ours.sos2tf([[0, 1, 0, 1, -0.5, 0], [0, 1, 1, 0, 1, 0]])
    assert (b.tolist(), a.tolist()) == ([0, 1, 1, 0], [1, -0.5, 0, 0])


GRIDS = [
    {},
    {"worN": None},
    {"worN": 0},
    {"worN": 1},
    {"worN": 7, "whole": True},
    {"worN": 100, "fs": 8000},
    {"worN": 0.5},
    {"worN": [0, 10, -35], "fs": 100},
    {"worN": np.arange(6.0).reshape(2, 3)},
]


@pytest.mark.parametrize("grid", GRIDS)
def test_responses(grid):
    rng = np.random.default_rng(0)
    sos = theirs.cheby1(5, 1, 0.4, output="sos")
    compare("freqz_sos", sos, **grid)
    compare("sosfreqz", sos[0], **grid)
    for taps, a in product([1, 5, 80], [1, [2, 0.5, 0.3], [1, 0.5j]]):
        b = rng.normal(size=taps)
        for nyquist in False, True:
            w, h = theirs.freqz(b, a, **grid, include_nyquist=nyquist)
            assert_close(
                ours.freqz(b, a, **grid, include_nyquist=nyquist), (w.real, h + 0j)
            )
        renamed = {key.replace("worN", "w"): value for key, value in grid.items()}
        if taps > 1:
            compare(
                "group_delay", (b + 1j * b[::-1] ** 2, a), **renamed, tolerance=1e-11
            )


@pytest.mark.parametrize("taps", [4, 50])
def test_freqz_broadcasts(taps):
    rng = np.random.default_rng(0)
    b, a = rng.normal(size=(taps, 2, 3, 1)), np.array([[1, 1], [-0.25, 0.5]])
    compare("freqz", b, worN=64)
    compare("freqz", b, a[..., None, None], 16)
    compare("freqz", b[:, 0, :, 0], worN=3)


def test_a_singular_group_delay_warns():
    with pytest.warns(RuntimeWarning, match="singular at 2 of"):
        delay = ours.group_delay(([1, 0, -1], 1), 4, whole=True)
    assert delay.gd.tolist() == pytest.approx([0, 1, 0, 1])


def test_steady_states():
    for b, a in [
        theirs.butter(5, 0.3),
        ([1, 2, 3, 4], 2),
        (1, [0, 4, 1, 1]),
        ([1j, 2], [1, 0.5j, 0.1]),
    ]:
        compare("lfilter_zi", b, a)
    assert ours.lfilter_zi(2, 1).shape == (0,)
    for btype in "low", "high":
        compare("sosfilt_zi", theirs.ellip(7, 1, 50, 0.2, btype, output="sos"))


def test_the_steady_state_of_a_denominator_that_all_but_cancels():
    b, a = theirs.butter(8, 0.01)
    level = sum(map(Fraction, b)) / sum(map(Fraction, a))
    assert ours.lfilter_zi(b, a)[0].item() == pytest.approx(float(level) - b[0], 1e-12)


def test_an_order_may_be_a_whole_float_and_names_have_any_case():
    compare("butter", 4.0, [0.2, 0.3], "BandPass", output="BA")


@given(st.floats(0.2, 0.8))
def test_a_design_filters_single_precision_on_the_device(edge):
    sos = ours.butter(4, edge, output="sos").astype("float32")
    y, _ = ours.sosfilt(sos, ins.ones(20, "float32"), zi=ours.sosfilt_zi(sos))
    assert_same(y, np.ones(20, "float32"), 64)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("firwin(0, 0.5)", "numtaps is 0"),
        ("firwin(9, [])", "cutoff is"),
        ("firwin(9, 1)", "cutoff is"),
        ("firwin(9, [0.5, 0.2])", "not rising"),
        ("firwin(9, nan)", "NaN"),
        ("firwin(9, 0.5, fs=0)", "fs is 0"),
        ("firwin(9, 0.5, width=-1)", "width is -1"),
        ("firwin(8, 0.5, pass_zero=False)", "odd numtaps, not 8"),
        ("firwin(9, 0.5, pass_zero='bandpass')", "two frequencies"),
        ("firwin(9, [0.2, 0.5], pass_zero='lowpass')", "one frequency"),
        ("firwin(2, 0.5, window='hann')", "no gain to scale"),
        ("firwin2(9, [0, 1], [1])", "2 frequencies but 1 gains"),
        ("firwin2(9, [], [])", "one 0 first"),
        ("firwin2(9, [0, 0, 1], [1, 1, 1])", "one 0 first"),
        ("firwin2(9, [0, 0.5], [1, 1])", "one 1 last"),
        ("firwin2(9, [0, .5, .5, .5, 1], [1] * 5)", "more than twice"),
        ("firwin2(9, [0, .6, .5, 1], [1] * 4)", "must rise"),
        ("firwin2(8, [0, 1], [1, 1])", "no gain at fs/2"),
        ("firwin2(9, [0, 1], [0, 1], antisymmetric=True)", "no gain at fs/2"),
        ("firwin2(8, [0, 1], [1, 1], antisymmetric=True)", "no gain at 0"),
        ("firwin2(9, [0, 1], [1, 1], nfreqs=9)", "nfreqs"),
        ("kaiserord(7, 0.1)", "ripple is 7"),
        ("kaiserord(60, 0)", "width is 0"),
        ("kaiserord(60, 1e-300)", "taps"),
        ("butter(-1, 0.5)", "`N` cannot be -1"),
        ("butter(10**12, 0.5)", "the most is 1000"),
        ("butter(2, 0)", "frequency is 0"),
        ("butter(2, 50, fs=100)", "not below fs/2 = 50"),
        ("butter(2, 5, analog=True, fs=100)", "no fs"),
        ("butter(2, [0.1, 0.2])", "one frequency"),
        ("butter(2, [0.2, 0.1], 'band')", "do not rise"),
        ("butter(2, 0.1, output='ss')", "`output`"),
        ("butter(200, 0.001)", "beyond double precision"),
        ("ellip(100, 3, 20, 0.2)", "beyond double precision"),
        ("cheby1(2, 0, 0.1)", "rp is 0"),
        ("cheby2(2, 1e4, 0.1)", "rs is 10000"),
        ("ellip(2, 3, 3, 0.1)", "greater than rp"),
        ("iirnotch(1.5, 30)", "w0 is 1.5"),
        ("iirpeak(0.5, 0)", "Q is 0"),
        ("iirpeak(0.5, 0.1)", "bandwidth"),
        ("tf2zpk([1], [0, 0])", "no coefficient but zero"),
        ("tf2zpk([], [1])", "b is empty"),
        ("tf2zpk([1, nan], [1])", "b holds NaN"),
        ("tf2zpk([[1], [2]], [1])", "one axis"),
        ("tf2zpk([1], [1e-300, 1e300])", "beyond the range"),
        ("zpk2sos([1j], [0.5], 1)", "zero has no conjugate"),
        ("zpk2sos([], [0.5], 1j)", "gain is"),
        ("zpk2sos([], [-1], 1, 'nearest', analog=True)", "minimal pairing"),
        ("sos2tf([[1, 2, 3]])", "rows of 6"),
        ("freqz([])", "b is empty"),
        ("freqz([1], worN=-1)", "cannot be -1"),
        ("freqz([1], fs=nan)", "fs is NaN"),
        ("group_delay(([1], []))", "a is empty"),
        ("lfilter_zi([1], [1, -1])", "never settles"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(ValueError, match=words):
        eval(call, {**vars(ours), "nan": np.nan})


@pytest.mark.parametrize(
    "call",
    [
        lambda n: ours.firwin(n + 1, 0.5),
        lambda n: ours.firwin2(9, [0, 1], [1, 1], nfreqs=n),
        lambda n: ours.freqz([1], worN=n),
    ],
)
def test_a_huge_size_is_an_error(call):
    with pytest.raises(MemoryError):
        call(2**62)
