"""Windows, against SciPy."""

import inspect

import insight as ins
import numpy as np
import pytest
import scipy.signal
import scipy.special
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, to_numpy

ours, theirs = ins.signal.windows, scipy.signal.windows

# Each window's other names, and the parameters to try.
WINDOWS = {
    "barthann": ("brthan,bth", [()]),
    "bartlett": ("bart,brt", [()]),
    "blackman": ("black,blk", [()]),
    "blackmanharris": ("blackharr,bkh", [()]),
    "bohman": ("bman,bmn", [()]),
    "boxcar": ("box,ones,rect,rectangular", [()]),
    "chebwin": ("cheb", [(45,), (-80.5,), (200,)]),
    "cosine": ("halfcosine", [()]),
    "exponential": ("poisson", [(), (None,), (None, 3.5), (None, -40)]),
    "flattop": ("flat,flt", [()]),
    "gaussian": ("gauss,gss", [(0.7,), (12,)]),
    "general_cosine": ("general cosine", [([1, 1.9, 1.3, 0.4],), (np.ones(1),), ([],)]),
    "general_gaussian": (
        "general gaussian,general_gauss,general gauss,ggs",
        [(1.5, 7)],
    ),
    "general_hamming": ("general hamming", [(0.7,), (0,)]),
    "hamming": ("hamm,ham", [()]),
    "hann": ("han", [()]),
    "kaiser": ("ksr", [(0,), (5,), (-8.6,), (19.9,), (20.1,), (60,)]),
    "lanczos": ("sinc", [()]),
    "nuttall": ("nutl,nut", [()]),
    "parzen": ("parz,par", [()]),
    "taylor": ("taylorwin", [(), (1,), (6, 45.5), (20, 100, False)]),
    "triang": ("triangle,tri", [()]),
    "tukey": ("tuk", [(), (0.13,), (0.9,), (0,), (1,), (-1,), (2,)]),
}


def assert_window(found, expected, ulps=32):
    assert_same(found, expected.astype(ins.ones(0).dtype.name), ulps)


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return [
        (p.name, p.kind, p.default) for p in listed if p.name not in ("xp", "device")
    ]


def test_the_names_and_parameters_are_those_of_scipy():
    for name in {*theirs.__all__} - {"dpss"}:
        for module in ours, ins.signal:
            assert parameters(getattr(module, name)) == parameters(
                getattr(theirs, name)
            )


@pytest.mark.parametrize("name", WINDOWS)
def test_each_window(name):
    for given_ in WINDOWS[name][1]:
        for points in [*range(7), 50, 101]:
            for sym in True, False:
                found = getattr(ours, name)(points, *given_, sym=sym)
                expected = getattr(theirs, name)(points, *given_, sym=sym)
                # SciPy's Chebyshev polynomial loses digits by the square of its degree.
                assert_window(found, expected, 32 + points**2 * (name == "chebwin"))
                assert not sym or found.tolist() == found.tolist()[::-1]


@pytest.mark.parametrize("name", WINDOWS)
def test_get_window_knows_every_name_and_form(name):
    aliases, tried = WINDOWS[name]
    suffixes = "", "_periodic", "_symmetric"
    windows = [(name, *given_) for given_ in tried]
    windows += [
        (alias + end, *tried[-1]) for alias in aliases.split(",") for end in suffixes
    ]
    windows += [name + end for end in suffixes if () in tried]
    for window in windows:
        for fftbins in True, False:
            found = ins.signal.get_window(window, 9, fftbins)
            assert_window(found, theirs.get_window(window, 9, fftbins))


@given(st.floats(0, 15), st.integers(1, 40))
def test_a_number_is_a_kaiser_window(beta, points):
    for window in beta + 1, int(beta), np.float32(beta):
        found = ins.signal.get_window(window, points + 4)
        assert_window(found, theirs.get_window(window, points + 4))


def test_an_exponential_window_off_centre():
    expected = theirs.exponential(9, 2.5, 3, False)
    assert_window(ours.exponential(9, 2.5, 3, False), expected)
    assert_window(ours.get_window(("exponential", 2.5, 3), 9), expected)


@pytest.mark.parametrize("points", [0, 2, 4, 50])
def test_kaiser_bessel_derived(points):
    expected = theirs.kaiser_bessel_derived(points, 7.5)
    assert_window(ours.kaiser_bessel_derived(points, 7.5), expected)
    for name in "kbd", "kaiser bessel derived", "kaiser_bessel_derived":
        assert_window(ours.get_window((name, 7.5), points, False), expected)


def test_kaiser_does_not_overflow():
    x = 1000 * np.sqrt(1 - np.linspace(-1, 1, 65) ** 2)
    expected = scipy.special.i0e(x) / scipy.special.i0e(1000) * np.exp(x - 1000)
    assert_window(ours.kaiser(65, 1000), expected)


def test_a_long_chebyshev_window_has_level_side_lobes():
    window = to_numpy(ours.chebwin(20_001, 100))
    gain = abs(np.fft.rfft(window, 2**18)) / window.sum()
    assert 20 * np.log10(gain[60:].max()) == pytest.approx(-100, abs=0.01)


def test_a_shallow_chebyshev_window_warns():
    with pytest.warns(RuntimeWarning, match="30 dB"):
        ours.chebwin(9, 30)


@pytest.mark.parametrize(
    ("window", "points", "error", "words"),
    [
        ("hanning", 8, ValueError, 'not "hanning"'),
        (("dpss", 3), 8, ValueError, 'not "dpss"'),
        ("kaiser", 8, ValueError, "needs its beta"),
        (("kaiser", None), 8, ValueError, "needs its beta"),
        (("hann", 1), 8, ValueError, "at most 0 parameters, not 1"),
        (("taylor", 2.5), 8, ValueError, "nbar, as an integer"),
        (("taylor", 10**9), 8, ValueError, "nbar is 1000000000"),
        (("taylor", 4, -30), 8, ValueError, "sll is -30"),
        (("chebwin", 1e4), 8, ValueError, "10000 dB"),
        (("gaussian", 0), 1, ValueError, "std is 0"),
        (("general_cosine", [1, np.inf]), 8, ValueError, "is inf"),
        (("exponential_symmetric", 2), 8, ValueError, "no center"),
        (("exponential", None, 0), 8, ValueError, "tau"),
        (("kbd", 4), 8, ValueError, "only a symmetric form"),
        (("kbd_symmetric", 4), 7, ValueError, "length is 7"),
        (np.nan, 8, ValueError, "beta is NaN"),
        ([1, 2, 1], 8, ValueError, "needs 8 weights"),
        ([1j, 1], 2, TypeError, "real"),
        (None, 8, TypeError, "`window`"),
        ("hann", -1, ValueError, "`Nx` cannot be -1"),
        ("hann", 2**60, MemoryError, "cannot allocate"),
        (("chebwin", 60), 2**64 - 1, MemoryError, "cannot allocate"),
    ],
)
def test_bad_arguments(window, points, error, words):
    with pytest.raises(error, match=words):
        ins.signal.get_window(window, points)
