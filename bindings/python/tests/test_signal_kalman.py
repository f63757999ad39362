"""The Kalman filter, against the textbook's equations and closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from insight.signal import KalmanFilter
from support import assert_same, noise, precisions, seeds, to_numpy


def textbook_step(x, P, z, F, Q, B, u, H, R):
    x, P = F @ x + B @ u, F @ P @ F.mT + Q
    gain = P @ H.mT @ np.linalg.inv(H @ P @ H.mT + R)
    return x + gain @ (z - H @ x), P - gain @ H @ P


@given(seeds, precisions, st.sampled_from([(3, 2), (1, 1), (2, 3)]), st.booleans())
def test_some_steps(rng, dtype, sizes, is_shared):
    dtype, (n, m), points = np.finfo(dtype).dtype, sizes, 5
    each = () if is_shared else (points,)

    def covariance(side, rank, floor):
        root = noise(rng, (*each, side, rank), dtype)
        return root @ root.mT + floor * np.eye(side, dtype=dtype)

    model = {
        "F": noise(rng, (*each, n, n), dtype) / 2,
        "Q": covariance(n, 1, 0),
        "B": noise(rng, (*each, n, 2), dtype),
        "H": noise(rng, (*each, m, n), dtype),
        "R": covariance(m, m, 1),
    }
    x, P = noise(rng, (points, n, 1), dtype), covariance(n, n, 1)
    kf = KalmanFilter(n, m, 2, points, dtype)
    for name, value in (model | {"x": x, "P": P}).items():
        setattr(kf, name, value)
    exact = {name: value.astype("f8") for name, value in model.items()}
    for _ in range(3):
        z, u = noise(rng, (points, m, 1), dtype), noise(rng, (points, 2, 1), dtype)
        kf.predict(u)
        kf.update(z)
        x, P = textbook_step(x, P, z, u=u, **exact)
    assert_same(kf.x, x.astype(dtype), ulps=1000)
    assert_same(kf.P, np.broadcast_to(P, (points, n, n)).astype(dtype), ulps=1000)


def test_single_precision_survives_a_vague_start_and_a_sharp_sensor():
    """With no process noise, the filter is a least-squares line through its measurements. In the
    textbook's form, 1e8 + 1e-2 is 1e8, and the variances come out as zero."""
    steps, variance, rng = 30, 1e-2, np.random.default_rng(0)
    kf = KalmanFilter(2, 1, points=4)
    kf.F, kf.H, kf.P, kf.Q, kf.R = [[1, 1], [0, 1]], [[1, 0]], 1e8, 0, variance
    z = 3 * np.arange(steps)[:, None] + rng.normal(0, variance**0.5, (steps, 4))
    for row in z:
        kf.predict()
        kf.update(row)
    design = np.stack([np.ones(steps), np.arange(1 - steps, 1)], 1)
    line = np.linalg.lstsq(design, z)[0].T
    np.testing.assert_allclose(to_numpy(kf.x)[..., 0], line, rtol=1e-5)
    P = to_numpy(kf.P)[0]
    np.testing.assert_allclose(
        P, variance * np.linalg.inv(design.T @ design), rtol=1e-3
    )
    assert (P == P.T).all()


def test_what_is_given_to_a_call_serves_for_it_alone():
    kf = KalmanFilter(1, 1, 1, dtype="float64")
    kf.x = 1
    kf.predict(u=2, B=3, F=4, Q=9)
    assert (kf.x.item(), kf.P.item()) == (10, 25)
    kf.update(20, R=25, H=1)
    kf.update(None)
    assert (kf.x.item(), kf.P.item()) == pytest.approx((15, 12.5))
    assert [kf.get(name).item() for name in "FQBHR"] == [1, 1, 0, 0, 1]


def test_tracks_that_are_not_measured_keep_their_estimates():
    kf = KalmanFilter(1, 1, points=3)
    kf.update([4, np.nan, 8], H=1, mask=[True, False, True])
    assert_same(kf.x.reshape(3), np.float32([2, 0, 4]))
    assert_same(kf.P.reshape(3), np.float32([0.5, 1, 0.5]), ulps=2)


def test_a_perfect_sensor_may_measure_twice():
    kf = KalmanFilter(2, 1)
    kf.H, kf.R = [[1, 0]], 0
    for _ in range(2):
        kf.update(7)
    assert kf.x.tolist() == [[[7], [0]]] and kf.P.tolist() == [[[0, 0], [0, 1]]]


def test_covariances_of_low_rank_and_mixed_scales_are_taken():
    rng = np.random.default_rng(3)
    root = rng.normal(size=(2000, 6, 3)) * 10.0 ** rng.integers(-6, 7, (2000, 6, 1))
    kf, Q = KalmanFilter(6, 1, points=2000), root @ root.mT
    kf.Q, deviations = Q, np.linalg.norm(root, axis=2, keepdims=True)
    assert abs((to_numpy(kf.Q) - Q) / deviations / deviations.mT).max() < 1e-5


def test_no_write_to_a_matrix_is_lost():
    kf = KalmanFilter(2, 1)
    kf.P *= 4
    assert kf.P.tolist() == [[[4, 0], [0, 4]]]
    with pytest.warns(RuntimeWarning, match="Arrays are values"):
        kf.F[0, 0, 1] = 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda kf: KalmanFilter(0, 1), "`dim_x`"),
        (lambda kf: KalmanFilter(1, 1, dtype="int32"), "`dtype`"),
        (
            lambda kf: kf.set("F", np.ones((4, 2, 2))),
            r"`F`.*\[3, 2, 2\], not \[4, 2, 2\]",
        ),
        (lambda kf: kf.set("F", 1), "`F` must have the shape"),
        (lambda kf: kf.set("x", [1j, 0]), "real"),
        (lambda kf: kf.set("P", [[1, 2], [2, 1]]), "`P` is not"),
        (lambda kf: kf.set("P", [[2, 1], [0, 2]]), "`P` is not"),
        (lambda kf: kf.set("P", [[0, 1], [1, 0]]), "`P` is not"),
        (lambda kf: kf.predict(Q=-1), "`Q` is not"),
        (lambda kf: kf.predict(u=[1.0]), "`u`"),
        (lambda kf: kf.predict(B=np.ones((2, 0))), "no `u`"),
        (lambda kf: kf.update([1, 2]), "`z`"),
        (lambda kf: kf.update(1, R=np.nan), "`R` is not"),
        (lambda kf: kf.update(1, R=np.inf), "`R` is not"),
        (lambda kf: kf.update(1, mask=[1, 0, 1]), "`mask`"),
    ],
)
def test_bad_input_changes_nothing(call, words):
    kf = KalmanFilter(2, 1, points=3)
    kf.x, kf.F, kf.H = [1, 2], [[1, 1], [0, 1]], [[1, 0]]
    with pytest.raises((ValueError, TypeError), match=f"KalmanFilter.*{words}"):
        call(kf)
    assert kf.x.tolist() == [[[1], [2]]] * 3 and kf.P.tolist() == [[[1, 0], [0, 1]]] * 3
