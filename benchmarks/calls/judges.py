"""The errors of results, in double, whichever side gave them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from calls.call import gap

CLUSTERS = 9


def doubles(*arrays: Any) -> list[Any]:
    return [np.asarray(each, np.float64) for each in arrays]


def spectrum(x: Any, is_centred: bool = True) -> Any:
    """The squared singular values, descending."""
    x = x.toarray() if sparse.issparse(x) else x
    x = x.astype(np.float64) - (x.mean(axis=0, dtype=np.float64) if is_centred else 0)
    return np.linalg.eigvalsh(x.T @ x if len(x) > x.shape[1] else x @ x.T)[::-1]


def worst_share(found: Any, right: Any) -> float:
    """Each value is held to its own size, but for those that are zero by rank."""
    kept = min(len(found), np.count_nonzero(right > 1e-12 * right[0]))
    return float(np.abs(np.asarray(found)[:kept] / right[:kept] - 1).max())


def variances(x: Any) -> Callable[[Any], float]:
    right = spectrum(x) / (x.shape[0] - 1)
    return lambda found: worst_share(np.ravel(found), right)


def singular_values(x: Any) -> Callable[[Any], float]:
    right = np.sqrt(np.abs(spectrum(x, False)))
    return lambda found: worst_share(np.ravel(found), right)


def scores(x: Any) -> Callable[[Any], float]:
    """Those of the leading axes are uncorrelated, and have the leading variances."""
    right = spectrum(x) / len(x)
    return lambda found: gap(found.T @ doubles(found)[0] / len(x), np.diag(right[: found.shape[1]]))


def rebuilt(a: Any, left: Any, values: Any, right: Any) -> float:
    left, values, right = doubles(left, values, right)
    skews = (left.swapaxes(-1, -2) @ left, right @ right.swapaxes(-1, -2))
    identity = np.eye(values.shape[-1])
    return max(
        gap(left * values[..., None, :] @ right, a), *(np.abs(each - identity).max() for each in skews)
    )


def svd(a: Any) -> Callable[[Any], float]:
    return lambda found: rebuilt(a, *found)


def eigh(a: Any) -> Callable[[Any], float]:
    return lambda found: rebuilt(a, found[1], found[0], found[1].swapaxes(-1, -2))


def inertia(x: Any) -> Callable[[Any], float]:
    """Of the centroids of one table, or of each in a stack."""
    tables = x.reshape(-1, *x.shape[-2:])

    def of(centroids: Any) -> float:
        pairs = zip(tables, np.reshape(centroids, (len(tables), -1, x.shape[-1])), strict=True)
        return float(sum(cdist(*pair, "sqeuclidean").min(axis=1).sum() for pair in pairs))

    return of


def nearest(x: Any) -> Callable[[Any], float]:
    """The first rows are the centroids. A wrong label's error is how much further its centroid is."""
    distances = cdist(x, x[:CLUSTERS])
    return lambda labels: gap(
        distances[np.arange(len(x)), np.ravel(labels).astype(int)], distances.min(axis=1)
    )
