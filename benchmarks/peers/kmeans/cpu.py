"""The peers on the CPU, each as its users would call it. Libraries are imported when a row needs them."""

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import Array
from kmeans.fit import Fit
from machine import blas_kernels
from timing import median_seconds


def inertia_of(table: Array, centroids: Array, labels: Array) -> float:
    exact = centroids.astype(np.float64)
    blocks = (slice(first, first + 2**14) for first in range(0, len(table), 2**14))
    return sum(float(np.square(table[rows] - exact[labels[rows]]).sum()) for rows in blocks)


def scikit_learn_fit(table: Array, threads: int, schedule: str, **options: object) -> Fit:
    import sklearn
    from sklearn.cluster import KMeans

    model = KMeans(algorithm="lloyd", random_state=0, **options)
    with threadpool_limits(threads):
        seconds = median_seconds(lambda: model.fit(table), schedule)
        description = f"scikit-learn {sklearn.__version__}; {blas_kernels()}"
    inertia = inertia_of(table, model.cluster_centers_, model.labels_)
    return Fit("scikit-learn", seconds, model.n_iter_, inertia, description)


def faiss_fit(table: Array, threads: int, schedule: str, start: Array, steps: int) -> Fit:
    import faiss

    # With a lower limit it would fit a sample of the rows.
    model = faiss.Kmeans(table.shape[1], len(start), niter=steps, max_points_per_centroid=len(table))
    with threadpool_limits(threads):
        seconds = median_seconds(lambda: model.train(table, init_centroids=start), schedule)
        description = f"faiss {faiss.__version__}; {blas_kernels()}"
    inertia = inertia_of(table, model.centroids, model.assign(table)[1])
    return Fit("faiss", seconds, len(model.obj), inertia, description)
