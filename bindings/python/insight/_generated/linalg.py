# Generated from bindings/registry by `cargo xtask codegen`. Do not edit.
# fmt: off
# ruff: noqa: F401, RUF022, RUF100
from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from .._dtype import DType
from .._native import Array, Device
from .._native import call as _call
from .._object import Closable, Object, Reader, Writer
from .._typing import ArrayLike, DeviceLike, DTypeLike, PathLike, Scalar

__all__ = [
    "EigResult", "EighResult", "LUResult", "LstsqResult", "QRResult", "SVDResult", "SlogdetResult",
    "cholesky", "cond", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv",
    "lstsq", "lu", "matmul", "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose",
    "norm", "outer", "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd", "svdvals",
    "tensordot", "trace", "vecdot", "vector_norm",
]


class EigResult(NamedTuple):
    """The eigenvalues of a matrix, and an eigenvector for each as a column."""

    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    """The eigenvalues of a Hermitian matrix, and an eigenvector for each as a column."""

    eigenvalues: Array
    eigenvectors: Array


class LUResult(NamedTuple):
    """The factors of `P @ L @ U`."""

    P: Array
    L: Array
    U: Array


class LstsqResult(NamedTuple):
    """A least-squares solution, and what is found on the way."""

    solution: Array
    residuals: Array
    rank: Array
    singular_values: Array


class QRResult(NamedTuple):
    """The factors of `Q @ R`."""

    Q: Array
    R: Array


class SVDResult(NamedTuple):
    """The factors of `U @ diag(S) @ Vh`."""

    U: Array
    S: Array
    Vh: Array


class SlogdetResult(NamedTuple):
    """A determinant as `sign * exp(logabsdet)`."""

    sign: Array
    logabsdet: Array


def cholesky(x: ArrayLike, *, upper: bool = False) -> Array:
    """The `L` of `x = L Lᴴ` for a Hermitian positive definite matrix, or the `U` of `x = Uᴴ U`. Only
    that triangle of `x` is read.
    """
    return _call("linalg.cholesky", x, upper)


def cond(x: ArrayLike, p: float | Literal["fro", "nuc"] | None = None) -> Array:
    """The norm of each matrix times that of its inverse, or infinity if it has none. `p` is as `ord`
    is in `matrix_norm`, and by default 2.
    """
    return _call("linalg.cond", x, p)


def cross(x1: ArrayLike, x2: ArrayLike, *, axis: int = -1) -> Array:
    """The cross products of vectors of three elements along an axis. The other axes broadcast."""
    return _call("linalg.cross", x1, x2, axis)


def det(x: ArrayLike) -> Array:
    """The determinant."""
    return _call("linalg.det", x)


def diagonal(x: ArrayLike, *, offset: int = 0) -> Array:
    """A diagonal of each matrix: above the main one if `offset` is positive."""
    return _call("linalg.diagonal", x, offset)


def eig(x: ArrayLike) -> EigResult:
    """The eigenvalues, in no set order, and right eigenvectors of length one. Both are complex."""
    return EigResult(*_call("linalg.eig", x))


def eigh(x: ArrayLike, UPLO: Literal["L", "U"] = "L") -> EighResult:
    """The real eigenvalues of a Hermitian matrix, from the least up, and orthonormal eigenvectors.
    Only the triangle `UPLO` is read.
    """
    return EighResult(*_call("linalg.eigh", x, UPLO))


def eigvals(x: ArrayLike) -> Array:
    """Only the eigenvalues of `eig`."""
    return _call("linalg.eigvals", x)


def eigvalsh(x: ArrayLike, UPLO: Literal["L", "U"] = "L") -> Array:
    """Only the eigenvalues of `eigh`."""
    return _call("linalg.eigvalsh", x, UPLO)


def inv(x: ArrayLike) -> Array:
    """The inverse. To apply it, `solve` is quicker and more accurate."""
    return _call("linalg.inv", x)


def lstsq(a: ArrayLike, b: ArrayLike, rcond: float | ArrayLike | None = None) -> LstsqResult:
    """The shortest `x` that brings `a @ x` nearest to `b`, the sum of squares that is left for each
    column of `b`, and the rank and singular values of `a`. `rcond` is as `rtol` is in `pinv`,
    but a negative number means the epsilon of `float64`.
    """
    return LstsqResult(*_call("linalg.lstsq", a, b, rcond))


def lu(a: ArrayLike) -> LUResult:
    """Gaussian elimination with partial pivoting, as `scipy.linalg.lu`. The matrix may be singular."""
    return LUResult(*_call("linalg.lu", a))


def matmul(x1: ArrayLike, x2: ArrayLike) -> Array:
    """The matrix product, `x1 @ x2`. The last two axes hold the matrices, and any others broadcast."""
    return _call("linalg.matmul", x1, x2)


def matrix_norm(
    x: ArrayLike, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro",
) -> Array:
    """The norm of each matrix: `"fro"`, the root of the sum of squares; `"nuc"`, the sum of singular
    values; or the greatest column sum (1), row sum (`inf`) or singular value (2), and if negative
    the least.
    """
    return _call("linalg.matrix_norm", x, keepdims, ord)


def matrix_power(x: ArrayLike, n: int) -> Array:
    """The product of `n` copies of each matrix, or for a negative `n` of its inverse."""
    return _call("linalg.matrix_power", x, n)


def matrix_rank(x: ArrayLike, *, rtol: float | ArrayLike | None = None) -> Array:
    """How many singular values are above `rtol` times the greatest. By default that is the dtype's
    epsilon times the longer side.
    """
    return _call("linalg.matrix_rank", x, rtol)


def matrix_transpose(x: ArrayLike) -> Array:
    """Each matrix with its rows as columns."""
    return _call("linalg.matrix_transpose", x)


def norm(
    x: ArrayLike, ord: float | Literal["fro", "nuc"] | None = None,
    axis: int | Sequence[int] | None = None, keepdims: bool = False,
) -> Array:
    """A `vector_norm` along one axis, or a `matrix_norm` along two. With no `ord` it is the root of
    the sum of squares, along any axes.
    """
    return _call("linalg.norm", x, ord, axis, keepdims)


def outer(x1: ArrayLike, x2: ArrayLike) -> Array:
    """The matrix of the products of each element of one vector with each of another."""
    return _call("linalg.outer", x1, x2)


def pinv(x: ArrayLike, *, rtol: float | ArrayLike | None = None) -> Array:
    """The Moore-Penrose pseudo-inverse, from the singular values that `matrix_rank` counts."""
    return _call("linalg.pinv", x, rtol)


def qr(x: ArrayLike, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Orthonormal columns and an upper triangle. In the mode `"complete"`, `Q` is square."""
    return QRResult(*_call("linalg.qr", x, mode))


def slogdet(x: ArrayLike) -> SlogdetResult:
    """The sign and the logarithm of the determinant, which stay in range where `det` does not."""
    return SlogdetResult(*_call("linalg.slogdet", x))


def solve(x1: ArrayLike, x2: ArrayLike) -> Array:
    """The `x` of `x1 @ x = x2`. An `x2` with one axis is a vector, and any other holds matrices."""
    return _call("linalg.solve", x1, x2)


def solve_triangular(
    a: ArrayLike, b: ArrayLike, *, lower: bool = False, unit_diagonal: bool = False,
) -> Array:
    """As `solve`, by substitution with one triangle of `a`, whose diagonal may be taken for ones."""
    return _call("linalg.solve_triangular", a, b, lower, unit_diagonal)


def svd(x: ArrayLike, full_matrices: bool = True) -> SVDResult:
    """The singular value decomposition. With `full_matrices`, `U` and `Vh` are square; without, they
    have one vector for each singular value.
    """
    return SVDResult(*_call("linalg.svd", x, full_matrices))


def svdvals(x: ArrayLike) -> Array:
    """The singular values, from the greatest down."""
    return _call("linalg.svdvals", x)


def tensordot(
    x1: ArrayLike, x2: ArrayLike, *,
    axes: int | tuple[int | Sequence[int], int | Sequence[int]] = 2,
) -> Array:
    """The sum of products over some axes: a count, for the last of `x1` with as many of the first of
    `x2`; or the axes of each.
    """
    return _call("linalg.tensordot", x1, x2, axes)


def trace(x: ArrayLike, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of each matrix."""
    return _call("linalg.trace", x, offset, dtype)


def vecdot(x1: ArrayLike, x2: ArrayLike, *, axis: int = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis. The other axes broadcast."""
    return _call("linalg.vecdot", x1, x2, axis)


def vector_norm(
    x: ArrayLike, *, axis: int | Sequence[int] | None = None, keepdims: bool = False,
    ord: float = 2,
) -> Array:
    """`sum(abs(x) ** ord) ** (1 / ord)` along some axes. An `ord` of `inf` gives the greatest
    magnitude, `-inf` the least, and 0 the number of elements that are not zero.
    """
    return _call("linalg.vector_norm", x, axis, keepdims, ord)
