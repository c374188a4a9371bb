"""Calls from C++: those that Python lacks, and small ones beside Eigen."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import scipy.linalg
from scipy.linalg import lapack
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.random_projection import GaussianRandomProjection

from calls import functions, judges
from calls.call import (
    PICTURES,
    SMALL,
    SQUARES,
    SYMMETRIC,
    TABLES,
    TINY,
    Call,
    Clocked,
    Input,
    Judge,
    Side,
    against,
    direct,
    gap,
    groups,
    pictures,
)
from calls.filters import silverman_width
from calls.judges import CLUSTERS


class Request(ctypes.Structure):
    """As in library.cpp."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        *((name, ctypes.c_void_p) for name in ("values", "labels")),
        *((name, ctypes.c_int64) for name in ("rows", "cols")),
        ("result", ctypes.c_void_p),
        ("size", ctypes.c_int64),
    )


def labels_of(x: Any) -> Any:
    return np.digitize(x[:, 0], np.quantile(x[:, 0], (0.1, 0.3, 0.6, 0.8))).astype(np.int32)


def in_cpp(entry: Any, name: str) -> Side:
    def prepare(x: Any) -> Callable[[], Clocked]:
        labels, result = labels_of(x), np.ones(max(x.size, 40 * len(x)))

        def run() -> Clocked:
            job = Request(
                name.encode(), x.ctypes.data, labels.ctypes.data, *x.shape, result.ctypes.data, result.size
            )
            if (seconds := entry(ctypes.byref(job))) < 0:
                raise RuntimeError(f"{name} failed")
            return Clocked(seconds, result[: job.size])

        return run

    return prepare


def with_labels(score: Callable[[Any, Any], Any]) -> Side:
    return lambda x: partial(score, x, labels_of(x))


def matched_accuracy(_: Any, labels: Any) -> float:
    counts = np.bincount(5 * labels[:-1] + labels[1:], minlength=25).reshape(5, 5)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())


def area_under_curve(x: Any) -> Any:
    half = x.size // 2
    return metrics.roc_auc_score(np.arange(2 * half) < half, x.ravel()[: 2 * half])


def approximation(x: Any) -> Any:
    u, values, vh = np.linalg.svd(x, full_matrices=False)
    return u[:, :3] * values[:3] @ vh[:3]


def squared_cosines(x: Any) -> Any:
    scores = PCA(min(5, x.shape[1])).fit_transform(x)
    return scores**2 / np.square(x - x.mean(axis=0)).sum(axis=1, keepdims=True)


def with_gaps(shape: tuple[int, ...]) -> Any:
    x = groups(shape)
    x.ravel()[7::11] = np.nan
    x[:, 0] = np.nan_to_num(x[:, 0])
    return x


def filled(x: Any) -> Any:
    return np.where(np.isnan(x), np.nanmean(x, axis=0), x)


def null_space(x: Any) -> Callable[[Any], float]:
    def error(found: Any) -> float:
        basis = found.reshape(len(x), len(x) - len(x) // 2)
        return max(np.abs(x[: len(x) // 2] @ basis).max(), gap(basis.T @ basis, np.eye(basis.shape[1])))

    return error


def is_likely(statistic: Callable[[Any, Any], Any]) -> Judge:
    """For random results: 0 if the statistic, whose mean is 1, is near that."""
    return lambda x: lambda found: float(abs(statistic(x, found.reshape(len(x), -1)) - 1) > 0.5)


def noisy(x: Any) -> Any:
    return x + np.random.default_rng(0).standard_normal(x.shape) * x.std(axis=1, keepdims=True) / 10


def bidiagonal(x: Any) -> Any:
    """SciPy wraps gebrd only for Cython."""
    from scipy.linalg import cython_lapack

    capsule, api = cython_lapack.__pyx_capi__["dgebrd"], ctypes.pythonapi
    api.PyCapsule_GetName.restype, api.PyCapsule_GetPointer.restype = ctypes.c_char_p, ctypes.c_void_p
    address = api.PyCapsule_GetPointer(
        ctypes.py_object(capsule), api.PyCapsule_GetName(ctypes.py_object(capsule))
    )
    a, out, work = np.array(x, order="F"), np.empty((4, len(x))), np.empty(128 * len(x))
    side, length, status = (np.array(each, np.int32) for each in (len(x), work.size, 0))
    arguments = [side, side, a, side, *out, work, length, status]
    ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 11)(address)(*(each.ctypes.data for each in arguments))
    return out[0]


def tridiagonal(x: Any) -> Any:
    return lapack.dsytrd(x, lower=True, lwork=64 * len(x))[1]


def rows(entry: Any) -> Iterator[Call]:
    def call(name: str, inputs: Sequence[Input], judge: Judge, peers: dict[str, Side]) -> Call:
        return Call(name, inputs, judge, in_cpp(entry, name), peers)

    def beside_eigen(name: str, inputs: Sequence[Input], judge: Judge) -> Call:
        return call(name, inputs, judge, {"Eigen": in_cpp(entry, f"Eigen {name}")})

    def like(name: str, inputs: Sequence[Input], peer: str, function: Callable[[Any], Any]) -> Call:
        return call(name, inputs, against(function), {peer: direct(function)})

    def scored(
        name: str, inputs: Sequence[Input], score: Callable[[Any, Any], Any], peer: str = "scikit-learn"
    ) -> Call:
        return call(name, inputs, against(lambda x: score(x, labels_of(x))), {peer: with_labels(score)})

    iris = Input(lambda _: load_iris().data, (150, 4))
    yield beside_eigen("pca", (TINY, iris, Input(groups, (410, 11)), SMALL), judges.variances)
    yield beside_eigen("eigh", SYMMETRIC[:2], against(lambda x: np.linalg.eigvalsh(x)[::-1]))
    yield beside_eigen("svd", (*SQUARES[:2], TINY), against(np.linalg.svdvals))
    yield beside_eigen("least_squares", TABLES[:2], functions.least_squares)
    covariance = beside_eigen("covariance", TABLES, against(lambda x: np.cov(x.T)))
    yield replace(covariance, peers=covariance.peers | {"NumPy": direct(lambda x: np.cov(x.T))})
    yield like("correlation", TABLES, "NumPy", lambda x: np.corrcoef(x.T))
    yield like("reduce_columns", TABLES, "NumPy", lambda x: x.var(axis=0, ddof=1))
    yield like("center", TABLES, "NumPy", lambda x: x - x[0])
    yield like("quantiles", TABLES, "NumPy", lambda x: np.quantile(x, (0.1, 0.5, 0.9), axis=0))
    peers = {"NumPy": direct(filled), "scikit-learn": direct(lambda x: SimpleImputer().fit_transform(x))}
    yield call("fill_missing", [Input(with_gaps, each.shape) for each in TABLES], against(filled), peers)

    yield call(
        "bidiagonalize",
        SQUARES,
        against(lambda x: np.abs(bidiagonal(x)[:5]), lambda found: np.abs(found[:5])),
        {"LAPACK": direct(bidiagonal)},
    )
    yield call(
        "tridiagonalize",
        SYMMETRIC,
        against(lambda x: tridiagonal(x)[:5], lambda found: found[:5]),
        {"LAPACK": direct(tridiagonal)},
    )
    yield call(
        "null_space",
        SQUARES,
        null_space,
        {"SciPy": direct(lambda x: scipy.linalg.null_space(x[: len(x) // 2]))},
    )
    yield like("approximation", TABLES, "NumPy", approximation)
    yield like("interpret", TABLES, "scikit-learn", squared_cosines)

    yield like(
        "assign_and_update",
        TABLES,
        "scikit-learn",
        lambda x: KMeans(CLUSTERS, init=x[:CLUSTERS], max_iter=1).fit(x).cluster_centers_,
    )
    yield scored("silhouette", (TINY, SMALL, Input(groups, (9700, 57))), metrics.silhouette_score)
    yield scored("calinski_harabasz", TABLES, metrics.calinski_harabasz_score)
    yield scored("davies_bouldin", TABLES, metrics.davies_bouldin_score)
    yield scored(
        "adjusted_rand", TABLES, lambda _, labels: metrics.adjusted_rand_score(labels[:-1], labels[1:])
    )
    yield scored("matched_accuracy", TABLES, matched_accuracy, "SciPy")

    yield like("roc_curve", (TINY, SMALL, Input(groups, (61_000, 23))), "scikit-learn", area_under_curve)
    flat = [
        Input(lambda shape: pictures((*shape, 1))[..., 0], (each.shape[0], each.shape[1] * each.shape[2]))
        for each in PICTURES
    ]
    keeps_lengths = is_likely(lambda x, found: np.square(found).sum() / np.square(x).sum())
    peers = {"scikit-learn": direct(lambda x: GaussianRandomProjection(40, random_state=0).fit_transform(x))}
    yield call("random_projection", flat, keeps_lengths, peers)
    has_power = is_likely(lambda x, found: 100 * ((found - x).var(axis=1) / x.var(axis=1)).mean())
    yield call("add_noise", flat, has_power, {"NumPy": direct(noisy)})
    yield like("silverman_width", flat, "NumPy", silverman_width)
    yield like(
        "correntropy",
        flat,
        "NumPy",
        lambda x: np.exp(np.square(x[0] - x[1]) / -200).mean() / np.sqrt(200 * np.pi),
    )


def calls(library: str) -> list[Call]:
    entry = ctypes.CDLL(library).paraxis_survey
    entry.restype = ctypes.c_double
    return list(rows(entry))
