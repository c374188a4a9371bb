"""Many k-means fits at once, and the nearest of given centroids."""

from typing import Any, NamedTuple

from . import _native
from ._arguments import whole
from ._kmeans_options import kmeans_options
from ._libraries import Array
from ._sparse import compressed
from ._tables import (
    NARROW_TOO,
    READ_IN,
    REAL,
    Table,
    as_table,
    dense_array,
    dense_table,
    on_host,
    require_dense,
)
from ._warnings import raise_first, warn

__all__ = ["batched_kmeans", "nearest_centroids"]


class Nearest(NamedTuple):
    """Each has a row for each of the table's, with the nearest centroid first. Distances are Euclidean."""

    labels: Array
    distances: Array


class BatchedKMeansResult(NamedTuple):
    cluster_centers: Array  # (count, n_clusters, n_features)
    labels: Array  # (count, n_samples)
    inertia: Array  # (count,)
    n_iter: Array  # (count,)


def nearest_in(model: _native.Kmeans, table: Table, m: int) -> Nearest:
    return Nearest(*map(table.library.adopt, model.nearest(table.native, whole("m", m))))


def nearest_centroids(X: Any, centroids: Any, m: int = 1, *, device: object = None) -> Nearest:
    """Each row's `m` nearest centroids, exactly, and without a matrix of all the distances.

    `X` may be sparse. The work is in float64 if either array is. For many small queries, `KMeans.nearest` is
    quicker, since a model keeps its centroids prepared.
    """
    given = require_dense(as_table(centroids, REAL), "nearest_centroids as centroids")
    table = as_table(
        X, READ_IN["float64"] if given.library.type_of(given.array) == "float64" else NARROW_TOO, device
    )
    if table.library.type_of(table.array) == "float64":
        given = as_table(on_host(given.array), REAL)
    return nearest_in(_native.Kmeans.with_centroids(given.native), table, m)


def batched_kmeans(
    X: Any,
    n_clusters: int = 8,
    *,
    init: Any = "auto",
    n_init: int | str = "auto",
    max_iter: int = 300,
    tol: float = 1e-4,
    random_state: object = None,
    algorithm: str = "auto",
    centroid: str = "mean",
    passes: int | None = None,
    batch_size: int | None = None,
    max_cluster_size: int | None = None,
    check: bool = True,
    device: object = None,
) -> BatchedKMeansResult:
    """Fits k-means to each table of `X`, whose shape is (count, n_samples, n_features).

    The column blocks of product quantisation are `x.reshape(n, count, -1).swapaxes(0, 1)`, which is read in
    place. The parameters are those of `KMeans`; an array for `init` serves all fits, or has each one's.
    A table with fewer distinct rows than clusters gives a warning, and repeats its first centroid. If `check`
    is False, one that holds NaN raises nothing, and gets centroids of NaN and labels of -1.
    """
    if not isinstance(init, str):
        init = on_host(init)
        init = init.reshape(-1, init.shape[-1]) if init.ndim == 3 else init
    options = kmeans_options(locals())
    if compressed(X) is not None:
        raise TypeError("batched_kmeans needs dense tables, and got a sparse one")
    stack, library = dense_array(X)
    if stack.ndim != 3:
        raise ValueError(f"X must have the shape (count, n_samples, n_features), not {tuple(stack.shape)}")
    count, _, cols = stack.shape
    arrays, failures = _native.stacked_kmeans(dense_table(stack, library, NARROW_TOO, device).native, options)
    if short := [index for index, status in failures if status == "too_few_rows"]:
        warn(
            f"{len(short)} of the tables, such as [{short[0]}], have fewer distinct rows than clusters",
            "too_few_rows",
        )
    if check:
        raise_first([each for each in failures if each[1] != "too_few_rows"], (count,))
    centres, labels, inertia, steps = map(library.adopt, arrays)
    return BatchedKMeansResult(centres.reshape(count, n_clusters, cols), labels, inertia, steps)
