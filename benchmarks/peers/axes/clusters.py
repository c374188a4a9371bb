"""k-means of a sparse table."""

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from arrays import Array
from machine import blas_kernels, shortage_of_cores
from timing import median_seconds


def squared_distances(table: csr_matrix, centroids: Array) -> Array:
    """In double. Counts lie near 0, so the expansion loses few digits."""
    rows, points = table.astype(np.float64), centroids.astype(np.float64)
    return np.asarray(rows.power(2).sum(axis=1) + np.square(points).sum(axis=1) - 2 * (rows @ points.T))


def judge(table: csr_matrix, labels: Array, centroids: Array) -> list[object]:
    """The inertia of the centroids, and how many labels are not the nearest."""
    squares = squared_distances(table, centroids)
    least = squares.min(axis=1)
    return [
        least.sum(),
        np.count_nonzero(squares[np.arange(len(labels)), labels] > least * (1 + 1e-11) + 1e-9),
    ]


def scikit_learn_default(table: csr_matrix, clusters: int, threads: int, schedule: str) -> list[object]:
    """Its time, description and handicap, the inertia of its centroids, and its steps."""
    import sklearn
    from sklearn.cluster import KMeans

    model = KMeans(clusters, random_state=0)
    with threadpool_limits(threads):
        seconds = median_seconds(lambda: model.fit(table), schedule)
        description = f"scikit-learn {sklearn.__version__}; {blas_kernels()}"
    inertia = judge(table, model.labels_, model.cluster_centers_)[0]
    return [seconds, description, shortage_of_cores(threads), inertia, model.n_iter_]
