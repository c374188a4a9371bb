"""Decompositions, after `numpy.linalg`.

A matrix is float32, float64, complex64 or complex128. Half precision is read as float32, and integers as
float64. Leading dimensions make a stack, whose matrices are decomposed together. Results are arrays of the
input's library, on its device. `device="cuda"` sends a matrix on the host to a GPU. NaN and infinity raise
`ValueError`, and an iteration that does not converge `numpy.linalg.LinAlgError`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, overload

import numpy as np

from . import _native
from ._arguments import Options, choice, flag, real, whole
from ._libraries import Array
from ._sparse import compressed
from ._tables import COMPLEX_TOO, Table, as_type, dense_array, dense_table, sparse_table
from ._warnings import matrix_at, raise_first, warn_of

__all__ = ["eigh", "eigvalsh", "lstsq", "pinv", "svd", "svdvals"]


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class LstsqResult(NamedTuple):
    solution: Array
    residuals: Array
    rank: int | Array
    singular_values: Array


class _Matrices(NamedTuple):
    """One matrix, or a stack with its leading dimensions joined."""

    table: Table
    stack: tuple[int, ...]
    rows: int
    cols: int
    device: object

    @property
    def is_batch(self) -> bool:
        """Whether the library takes it at once. Larger matrices gain nothing by that."""
        shorter, longer = sorted((self.rows, self.cols))
        return bool(self.stack) and (0 in self.stack or (shorter <= 1024 and longer <= 16384))

    def one_by_one(self, solve: Callable[[Array], Sequence[Array]], check: bool = True) -> list[Array]:
        """A bad matrix is named, or gets NaN, as in a batch."""
        library = self.table.library

        def guarded(index: int, matrix: Array) -> Sequence[Array]:
            try:
                return solve(matrix)
            except ValueError as fault:
                # What fails for a good matrix too is the call's fault.
                good = solve(library.from_numpy(np.eye(self.rows, self.cols, dtype=library.type_of(matrix))))
                if check:
                    raise type(fault)(f"{matrix_at(index, self.stack)}: {fault}") from None
                return [each * math.nan for each in good]

        found = [guarded(*each) for each in enumerate(self.table.array)]
        stacks = [library.stack(list(parts)) for parts in zip(*found, strict=True)]
        return [each.reshape(self.stack + tuple(each.shape[1:])) for each in stacks]

    def take(self, findings: _native.Findings, check: bool = True) -> list[Array]:
        arrays, warnings, failures = findings
        warn_of(warnings)
        if check:
            raise_first(failures, self.stack)
        return [self.table.library.adopt(each) for each in arrays]

    def shaped(self, array: Array, *shape: int) -> Array:
        return array if array.shape == self.stack + shape else array.reshape(self.stack + shape)

    def turned(self, by_rows: Array, rows: int, cols: int) -> Array:
        """The library gives a matrix's columns as rows."""
        return self.shaped(by_rows, cols, rows).swapaxes(-1, -2)


def _matrices(a: Any, device: object, may_be_sparse: bool = False) -> _Matrices:
    if (sparse := compressed(a)) is not None:
        if not may_be_sparse:
            raise TypeError("this needs a dense matrix, and got a sparse one")
        table = sparse_table(sparse, COMPLEX_TOO, device)
        return _Matrices(table, (), table.shape[0], table.shape[1], device)
    a, library = dense_array(a)
    if a.ndim < 2:
        raise np.linalg.LinAlgError(f"a matrix needs at least 2 dimensions, and this array has {a.ndim}")
    *stack, rows, cols = a.shape
    if len(stack) > 1:
        a = a.reshape(math.prod(stack), rows, cols)
    return _Matrices(dense_table(a, library, COMPLEX_TOO, device), tuple(stack), rows, cols, device)


def _truncation(a: _Matrices, k: int | None) -> Options:
    if k is None:
        return {}
    if whole("k", k) > min(a.rows, a.cols):
        raise ValueError(f"k is {k}, but a {a.rows} x {a.cols} matrix has {min(a.rows, a.cols)} values")
    return {"components": int(k)}


def _svd(a: _Matrices, vectors: str, k: int | None, check: bool) -> list[Array]:
    """S, and any U and Vh."""
    options = {"vectors": vectors, **_truncation(a, k)}
    if a.stack and not (a.is_batch and k is None):
        return a.one_by_one(lambda matrix: _svd(_matrices(matrix, a.device), vectors, k, check), check)
    values, u, v = a.take((_native.stacked_svd if a.stack else _native.svd)(a.table.native, options), check)
    count = k or min(a.rows, a.cols)
    if vectors == "none":
        return [a.shaped(values, count)]
    lefts, rights = (a.rows, a.cols) if vectors == "full" else (count, count)
    vh = a.table.library.conjugate(a.shaped(v, rights, a.cols))
    return [a.shaped(values, count), a.turned(u, a.rows, lefts), vh]


@overload
def svd(
    a: Any,
    full_matrices: bool | None = None,
    compute_uv: Literal[True] = True,
    hermitian: bool = False,
    *,
    k: int | None = None,
    check: bool = True,
    device: object = None,
) -> SVDResult: ...
@overload
def svd(
    a: Any,
    full_matrices: bool | None = None,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    k: int | None = None,
    check: bool = True,
    device: object = None,
) -> Any: ...
def svd(
    a: Any,
    full_matrices: bool | None = None,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    k: int | None = None,
    check: bool = True,
    device: object = None,
) -> Any:
    """The singular value decomposition `a = U @ diag(S) @ Vh`, with S descending.

    Parameters
    ----------
    a : array of shape (..., m, n), or a sparse matrix
    full_matrices : bool, optional
        Whether U and Vh are square. By default they are, unless `k` is given or `a` is sparse.
    compute_uv : bool
        If False, only S is returned.
    hermitian : bool
        NumPy's promise that `a` is Hermitian. The result is the same either way, since all of `a` is read.
    k : int, optional
        Find only this many of the largest values, which is much quicker for a large matrix.
    check : bool
        If False, a stack's bad matrices raise nothing, and their results are NaN.
    """
    matrices = _matrices(a, device, may_be_sparse=True)
    if not flag("compute_uv", compute_uv):
        return _svd(matrices, "none", k, check)[0]
    if full_matrices is None:
        full_matrices = k is None and matrices.table.sparse is None
    elif full_matrices and k is not None:
        raise ValueError("full_matrices cannot be True where k is given")
    values, u, vh = _svd(matrices, "full" if full_matrices else "thin", k, check)
    return SVDResult(u, values, vh)


def svdvals(a: Any, *, k: int | None = None, check: bool = True, device: object = None) -> Array:
    """The singular values alone, descending. The arguments are those of `svd`."""
    return svd(a, compute_uv=False, k=k, check=check, device=device)


def _eigh(a: _Matrices, uplo: str | None, vectors: bool, k: int | None, check: bool) -> list[Array]:
    if a.rows != a.cols:
        raise np.linalg.LinAlgError(f"the matrix must be square, and is {a.rows} x {a.cols}")
    options = {"vectors": vectors, **_truncation(a, k)}
    if uplo is not None:
        if a.table.sparse is not None:
            raise ValueError("a sparse matrix needs both of its triangles, so UPLO must be None")
        options["triangle"] = choice("UPLO", str(uplo).upper(), {"L": "lower", "U": "upper"})
    if a.stack and not (a.is_batch and k is None):
        return a.one_by_one(lambda matrix: _eigh(_matrices(matrix, a.device), uplo, vectors, k, check), check)
    values, v = a.take((_native.stacked_eigh if a.stack else _native.eigh)(a.table.native, options), check)
    count = k or a.rows
    return [a.shaped(values, count), a.turned(v, a.rows, count)] if vectors else [a.shaped(values, count)]


def eigh(
    a: Any, UPLO: str | None = None, *, k: int | None = None, check: bool = True, device: object = None
) -> EighResult:
    """The ascending eigenvalues of a symmetric or Hermitian matrix, and its eigenvectors as columns.

    Parameters
    ----------
    a : array of shape (..., n, n), or a sparse matrix
    UPLO : "L" or "U", optional
        Read only that triangle. Unlike NumPy, by default both are read, and must agree within rounding.
    k : int, optional
        Find only this many of the largest eigenvalues (not of the largest in magnitude).
    check : bool
        If False, a stack's bad matrices raise nothing, and their results are NaN.
    """
    return EighResult(*_eigh(_matrices(a, device, may_be_sparse=True), UPLO, True, k, check))


def eigvalsh(
    a: Any, UPLO: str | None = None, *, k: int | None = None, check: bool = True, device: object = None
) -> Array:
    """The eigenvalues alone, ascending. The arguments are those of `eigh`."""
    return _eigh(_matrices(a, device, may_be_sparse=True), UPLO, False, k, check)[0]


def _tolerance(rcond: float | None) -> float | None:
    """A negative one asks NumPy for the default too."""
    if rcond is None or real("rcond", rcond) < 0:
        return None
    if not rcond < 1:
        raise ValueError(f"rcond must be below 1, not {rcond}")
    return float(rcond)


def pinv(
    a: Any,
    rcond: float | None = None,
    hermitian: bool = False,
    *,
    rtol: float | None = None,
    device: object = None,
) -> Array:
    """The Moore-Penrose pseudo-inverse of `a`, whose shape is (..., m, n).

    Singular values count as zero up to `rcond`, or by its other name `rtol`, times the largest. The default
    is what the rounding of a's type could leave. `hermitian` is as for `svd`.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("give rcond or rtol, not both")
    tolerance = _tolerance(rtol if rcond is None else rcond)
    matrices = _matrices(a, device)
    if 0 in matrices.stack:
        return matrices.shaped(matrices.table.array, matrices.cols, matrices.rows)
    if matrices.stack and not matrices.is_batch:
        return matrices.one_by_one(lambda matrix: [pinv(matrix, tolerance, device=device)])[0]
    invert = _native.stacked_inverse if matrices.stack else _native.inverse
    inverses = matrices.take(invert(matrices.table.native, None, tolerance))[0]
    return matrices.turned(inverses, matrices.cols, matrices.rows)


def _in_common(a: Any, b: Any) -> tuple[Array, Array]:
    """In one library and type."""
    if compressed(a) is not None or compressed(b) is not None:
        raise TypeError("this needs dense matrices, and got a sparse one")
    (a, library), (b, other) = dense_array(a), dense_array(b)
    if type(other) is not type(library) or other.gpu != library.gpu:
        b = library.from_numpy(other.to_numpy(b))
    a, b = as_type(a, library, COMPLEX_TOO), as_type(b, library, COMPLEX_TOO)
    common = np.result_type(library.type_of(a), library.type_of(b)).name
    a, b = (each if library.type_of(each) == common else library.cast(each, common) for each in (a, b))
    return a, b


def _solve_one(a: _Matrices, b: Array, tolerance: float | None) -> LstsqResult:
    library = a.table.library
    targets = dense_table(b, library, COMPLEX_TOO, a.device).native
    values = _svd(a, "none", None, True)[0]
    rank = min(a.rows, a.cols)
    if tolerance is not None and rank > 0 and not values[-1] > tolerance * values[0]:
        solution = a.take(_native.inverse(a.table.native, targets, tolerance))[0]
        rank, norms = int((values > tolerance * values[0]).sum()), values[:0]
    else:
        arrays, warnings, _ = _native.least_squares(a.table.native, targets)
        warn_of([each for each in warnings if each[0] != "rank_deficient"])  # The result says so.
        solution, norms, rank = (
            library.adopt(arrays[0]),
            library.adopt(arrays[1]),
            int(np.asarray(arrays[2])[0]),
        )
    squares = norms * norms if a.rows > a.cols == rank else norms[:0]
    return LstsqResult(a.turned(solution, a.cols, b.shape[1]), squares, rank, values)


def _solve_stack(a: _Matrices, b: Array, tolerance: float | None) -> LstsqResult:
    count, width = math.prod(a.stack), b.shape[-1]
    if count * width == 0 or not a.is_batch:
        raise ValueError(
            "lstsq takes a stack of one or more matrices of up to 16384 x 1024; solve others singly"
        )
    by_rows = b.swapaxes(-1, -2).reshape(count * width, a.rows)
    targets = dense_table(by_rows, a.table.library, COMPLEX_TOO, a.device).native
    solution, norms, ranks, values = a.take(_native.stacked_inverse(a.table.native, targets, tolerance))
    return LstsqResult(
        a.turned(solution, a.cols, width),
        a.shaped(norms * norms, width),
        a.shaped(ranks),
        a.shaped(values, min(a.rows, a.cols)),
    )


def lstsq(a: Any, b: Any, rcond: float | None = None, *, device: object = None) -> LstsqResult:
    """The x of least norm among those that minimise `|a @ x - b|`.

    Parameters
    ----------
    a : array of shape (..., m, n)
    b : array of shape (..., m) or (..., m, r)
    rcond : float, optional
        Singular values count as zero up to this times the largest. By default, one matrix is found to have
        full rank whatever units its columns are in; a stack's ranks are those of `pinv`.

    Returns
    -------
    solution, residuals, rank, singular_values
        As in NumPy: the residuals are sums of squares, and for one matrix empty unless m > n = rank.
    """
    a, b = _in_common(a, b)
    matrices = _matrices(a, device)
    is_vector = b.ndim == a.ndim - 1
    if b.ndim > a.ndim or tuple(b.shape[: a.ndim - 1]) != tuple(a.shape[:-1]):
        raise np.linalg.LinAlgError(
            f"a has the shape {tuple(a.shape)}, which b's {tuple(b.shape)} does not match"
        )
    solve = _solve_stack if matrices.stack else _solve_one
    found = solve(matrices, b[..., None] if is_vector else b, _tolerance(rcond))
    return found._replace(solution=found.solution[..., 0]) if is_vector else found
