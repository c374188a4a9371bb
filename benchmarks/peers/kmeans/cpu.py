"""The peers on the CPU, each as its users would call it. Libraries are imported when a row needs them."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import Array
from kmeans.fit import Fit
from machine import blas_kernels, load_faiss
from timing import median_seconds

Estimator = Any


def inertia_of(table: Array, centroids: Array, labels: Array) -> float:
    exact = centroids.astype(np.float64)
    blocks = (slice(first, first + 2**14) for first in range(0, len(table), 2**14))
    return sum(float(np.square(table[rows] - exact[labels[rows]]).sum()) for rows in blocks)


def scikit_learn_fit(model: Estimator, table: Array, threads: int, schedule: str) -> Fit:
    import sklearn

    with threadpool_limits(threads):
        seconds = median_seconds(lambda: model.fit(table), schedule)
        description = f"scikit-learn {sklearn.__version__}; {blas_kernels()}"
    return Fit(seconds, model.n_iter_, inertia_of(table, model.cluster_centers_, model.labels_), description)


def scikit_learn_default(table: Array, clusters: int, threads: int, schedule: str) -> tuple[float, Fit]:
    """The inertia that it reports itself, and the timed fit."""
    from sklearn.cluster import KMeans

    model = KMeans(clusters, n_init=10, algorithm="lloyd", random_state=0)
    fit = scikit_learn_fit(model, table, threads, schedule)
    return model.inertia_, fit


def scikit_learn_steps(
    table: Array, start: Array, steps: int, schedule: str, threads: int
) -> tuple[Array, Fit]:
    """The centroids after one step, and the timed fit."""
    from sklearn.cluster import KMeans

    first, model = (
        KMeans(len(start), init=start, n_init=1, max_iter=count, tol=0, algorithm="lloyd")
        for count in (1, steps)
    )
    return first.fit(table).cluster_centers_, scikit_learn_fit(model, table, threads, schedule)


def faiss_steps(table: Array, start: Array, steps: int, schedule: str, threads: int) -> tuple[Array, Fit]:
    """The same."""
    faiss = load_faiss()

    # With a lower limit it would fit a sample of the rows.
    limits = {"min_points_per_centroid": 1, "max_points_per_centroid": len(table)}
    first, model = (faiss.Kmeans(table.shape[1], len(start), niter=count, **limits) for count in (1, steps))
    with threadpool_limits(threads):
        first.train(table, init_centroids=start)
        seconds = median_seconds(lambda: model.train(table, init_centroids=start), schedule)
        description = f"faiss {faiss.__version__}; {blas_kernels('faiss')}"
    inertia = inertia_of(table, model.centroids, model.assign(table)[1])
    return first.centroids, Fit(seconds, len(model.obj), inertia, description)
