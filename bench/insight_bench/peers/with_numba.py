"""Numba, with explicit parallel loops.

Constants are spelled `f32(…)`, since a bare one would widen the arithmetic to f64.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy import float32 as f32
from numpy import ndarray

from . import Call, Peer, Prepare, plain
from .formulas import RATE, VOLATILITY

prange: Any = numba.prange
parallel: Any = numba.njit(parallel=True, error_model="numpy")
inline: Any = numba.njit(forceinline=True, error_model="numpy")


def allocating(kernel: Callable[..., None], like: str, results: int = 1) -> Prepare:
    """For a kernel that takes the inputs, then room for results like one of them.

    Each call gets new room from NumPy, which asks for huge pages where Numba does not.
    """

    def prepare(**inputs: ndarray) -> Call:
        def call() -> tuple[ndarray, ...]:
            room = tuple(np.empty_like(inputs[like]) for _ in range(results))
            kernel(*inputs.values(), *room)
            return room

        return call

    return prepare


@parallel
def copy(x: ndarray, out: ndarray) -> None:
    for i in prange(len(out)):
        out[i] = x[i]


@parallel
def multiply_add(a: ndarray, b: ndarray, c: ndarray, out: ndarray) -> None:
    for i in prange(len(out)):
        out[i] = a[i] * b[i] + c[i]


@parallel
def polynomial(xs: ndarray, out: ndarray) -> None:
    for i in prange(len(out)):
        x = xs[i]
        cubic = ((f32(0.3) * x - f32(1.1)) * x + f32(0.7)) * x - f32(0.2)
        out[i] = (cubic * x + f32(1.9)) * x + f32(0.4)


@inline
def normal_cdf(d: f32) -> f32:
    k = f32(1) / (f32(1) + f32(0.2316419) * abs(d))
    series = (f32(1.330274429) * k - f32(1.821255978)) * k + f32(1.781477937)
    series = ((series * k - f32(0.356563782)) * k + f32(0.319381530)) * k
    tail = f32((2 * math.pi) ** -0.5) * np.exp(f32(-0.5) * d * d) * series
    return f32(1) - tail if d > 0 else tail


@parallel
def black_scholes(
    price: ndarray, strike: ndarray, years: ndarray, out: ndarray
) -> None:
    for i in prange(len(out)):
        spread = f32(VOLATILITY) * np.sqrt(years[i])
        drift = f32(RATE + 0.5 * VOLATILITY**2) * years[i]
        d = (np.log(price[i] / strike[i]) + drift) / spread
        discounted = strike[i] * np.exp(f32(-RATE) * years[i])
        out[i] = price[i] * normal_cdf(d) - discounted * normal_cdf(d - spread)


@parallel
def squared_distance(a: ndarray, b: ndarray) -> float:
    # A running sum in f32 would be wrong in the second digit.
    total = 0.0
    for i in prange(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


@inline
def laplacian(u: ndarray, j: int, i: int) -> float:
    return 4 * u[j, i] - (u[j, i + 1] + u[j, i - 1] + u[j + 1, i] + u[j - 1, i])


@inline
def flux(u: ndarray, j: int, i: int, next_j: int, next_i: int) -> float:
    flux = laplacian(u, next_j, next_i) - laplacian(u, j, i)
    return 0.0 if flux * (u[next_j, next_i] - u[j, i]) > 0 else flux


@parallel
def diffusion(field: ndarray, coefficient: ndarray, out: ndarray) -> None:
    levels, rows, columns = out.shape
    for k in prange(levels):
        u = field[k]
        # Counting from zero lets the compiler see that no index is negative.
        for row in range(rows):
            for column in range(columns):
                j, i = row + 2, column + 2
                along_i = flux(u, j, i, j, i + 1) - flux(u, j, i - 1, j, i)
                along_j = flux(u, j, i, j + 1, i) - flux(u, j - 1, i, j, i)
                change = coefficient[k, row, column] * (along_i + along_j)
                out[k, row, column] = u[j, i] - change


@parallel
def tridiagonal(
    lower: ndarray, diagonal: ndarray, upper: ndarray, rhs: ndarray, x: ndarray
) -> None:
    levels, rows, columns = x.shape
    for j in prange(rows):
        # Row k + 1 is level k's. The first row starts the recurrence.
        factors, values = np.empty((2, levels + 1, columns))
        for i in range(columns):
            factors[0, i] = values[0, i] = 0
        for k in range(levels):
            for i in range(columns):
                pivot = diagonal[k, j, i] - lower[k, j, i] * factors[k, i]
                value = rhs[k, j, i] - lower[k, j, i] * values[k, i]
                factors[k + 1, i] = upper[k, j, i] / pivot
                values[k + 1, i] = value / pivot
        below = np.zeros(columns)
        for k in range(levels - 1, -1, -1):
            for i in range(columns):
                below[i] = values[k + 1, i] - factors[k + 1, i] * below[i]
                x[k, j, i] = below[i]


@parallel
def gradient(
    neighbours: ndarray,
    field: ndarray,
    weights_x: ndarray,
    weights_y: ndarray,
    volumes: ndarray,
    out_x: ndarray,
    out_y: ndarray,
) -> None:
    vertices, width = neighbours.shape
    for v in prange(vertices):
        x = y = 0.0
        for slot in range(width):
            neighbour = neighbours[v, slot]
            if neighbour >= 0:
                face = 0.5 * (field[v] + field[neighbour])
                x += face * weights_x[v, slot]
                y += face * weights_y[v, slot]
        out_x[v], out_y[v] = x / volumes[v], y / volumes[v]


@parallel
def sosfilt(sos: ndarray, x: ndarray, out: ndarray) -> None:
    """Each thread turns a tile of its channels on its side, so that they are the lanes of a vector."""
    lanes, steps = 32, 256
    for group in prange(len(x) // lanes):
        first = group * lanes
        state, tile = np.zeros((len(sos), 2, lanes), f32), np.empty((steps, lanes), f32)
        for start in range(0, x.shape[1], steps):
            for lane in range(lanes):
                for step in range(steps):
                    tile[step, lane] = x[first + lane, start + step]
            for at in range(len(sos)):
                b0, b1, b2, _, a1, a2 = sos[at]
                z0, z1 = state[at, 0], state[at, 1]
                for step in range(steps):
                    row = tile[step]
                    for lane in range(len(row)):
                        given = row[lane]
                        y = b0 * given + z0[lane]
                        z0[lane] = b1 * given - a1 * y + z1[lane]
                        z1[lane] = b2 * given - a2 * y
                        row[lane] = y
            for lane in range(lanes):
                for step in range(steps):
                    out[first + lane, start + step] = tile[step, lane]


WORKLOADS = {
    "copy": allocating(copy, like="x"),
    "multiply_add": allocating(multiply_add, like="a"),
    "polynomial": allocating(polynomial, like="x"),
    "black_scholes": allocating(black_scholes, like="price"),
    "distance": plain(lambda a, b: f32(squared_distance(a, b))),
    "diffusion": allocating(diffusion, like="coefficient"),
    "tridiagonal": allocating(tridiagonal, like="rhs"),
    "gradient": allocating(gradient, like="field", results=2),
    "sosfilt": allocating(sosfilt, like="x"),
}

PEER = Peer("Numba", numba.__version__, WORKLOADS)
