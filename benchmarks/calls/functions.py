"""The Python package's functions, beside NumPy's, SciPy's and MKL's in PyTorch."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.linalg
import torch
from scipy.stats import chi2

import paraxis
from calls import judges
from calls.call import (
    SQUARES,
    SYMMETRIC,
    TABLES,
    WIDE,
    Call,
    Input,
    Side,
    against,
    direct,
    symmetric,
    uniform,
)

STACKS = [Input(uniform, shape) for shape in ((13, 3, 3), (21_000, 7, 5), (170, 53, 53))]
SYMMETRIC_STACKS = [Input(symmetric, shape) for shape in ((13, 3, 3), (21_000, 7, 7), (170, 53, 53))]


def linalg_sides(name: str, **options: object) -> tuple[Side, dict[str, Side]]:
    def with_mkl(x: Any) -> Any:
        return partial(getattr(torch.linalg, name), torch.from_numpy(x), **options)

    libraries = {"NumPy": np.linalg, "SciPy": scipy.linalg}
    peers = {key: direct(partial(getattr(each, name), **options)) for key, each in libraries.items()}
    return direct(partial(getattr(paraxis, name), **options)), peers | {"MKL": with_mkl}


def terms_and_target(x: Any) -> tuple[Any, Any]:
    return np.ascontiguousarray(x[:, 1:]), x[:, :1].copy()


def solved_by(solver: Any, convert: Any = np.asarray) -> Side:
    def prepare(x: Any) -> Any:
        a, b = map(convert, terms_and_target(x))
        return lambda: solver(a, b)[0]

    return prepare


def least_squares_peers() -> dict[str, Side]:
    return {
        "NumPy": solved_by(np.linalg.lstsq),
        "SciPy's gelsy": solved_by(partial(scipy.linalg.lstsq, lapack_driver="gelsy")),
        "MKL": solved_by(torch.linalg.lstsq, torch.from_numpy),
    }


least_squares = against(lambda x: np.linalg.lstsq(*terms_and_target(x))[0])


def linalg_calls() -> Iterator[Call]:
    floats = Input(uniform, (610, 610), "float32")
    matrices = (*SQUARES, floats, *TABLES[1:], WIDE)
    yield Call("svd, thin", (*matrices, *STACKS), judges.svd, *linalg_sides("svd", full_matrices=False))
    yield Call("svdvals", matrices, against(np.linalg.svdvals), *linalg_sides("svdvals"))
    floats = Input(symmetric, (610, 610), "float32")
    yield Call("eigh", (*SYMMETRIC, floats, *SYMMETRIC_STACKS), judges.eigh, *linalg_sides("eigh"))
    yield Call("eigvalsh", SYMMETRIC, against(np.linalg.eigvalsh), *linalg_sides("eigvalsh"))
    yield Call("pinv", (*SQUARES, *TABLES[1:], STACKS[1]), against(np.linalg.pinv), *linalg_sides("pinv"))
    inputs = (*TABLES, Input(uniform, (1300, 610)))
    yield Call("lstsq", inputs, least_squares, solved_by(paraxis.lstsq), least_squares_peers())


def described(x: Any) -> Any:
    return [x.mean(axis=0), x.std(axis=0, ddof=1), *np.quantile(x, (0, 0.25, 0.5, 0.75, 1), axis=0)]


def odd_by_quartiles(x: Any) -> Any:
    low, high = np.quantile(x, (0.25, 0.75), axis=0)
    return np.flatnonzero(((x < low - 1.5 * (high - low)) | (x > high + 1.5 * (high - low))).any(axis=1))


def odd_by_mahalanobis(x: Any) -> Any:
    centred = x - x.mean(axis=0)
    whitened = centred @ np.linalg.inv(np.linalg.cholesky(centred.T @ centred / (len(x) - 1))).T
    return np.flatnonzero(np.einsum("ij,ij->i", whitened, whitened) > chi2.isf(0.001, x.shape[1]))


def same_rows(reference: Any) -> Any:
    return lambda x: lambda found: len(np.setxor1d(found, reference(x))) / len(x)


def statistics_calls() -> Iterator[Call]:
    ours = direct(lambda x: paraxis.describe(x)[2:9])
    yield Call("describe", (*TABLES, WIDE), against(described), ours, {"NumPy": direct(described)})
    for rule, peer in (("iqr", odd_by_quartiles), ("mahalanobis", odd_by_mahalanobis)):
        ours = direct(partial(lambda x, rule: paraxis.find_outliers(x, rule).rows, rule=rule))
        yield Call(f"find_outliers, by {rule}", TABLES, same_rows(peer), ours, {"NumPy": direct(peer)})


def calls() -> list[Call]:
    return [*linalg_calls(), *statistics_calls()]
