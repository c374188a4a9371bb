"""The peers on the CPU, at their defaults. None is asked for the labels of its final centroids."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import Array
from machine import blas_handicap, blas_kernels, load_faiss, shortage_of_cores
from timing import median_seconds
from vectors.job import Answer, Job

WARM_UP_ROWS = 10_000


def timed(train: Callable[[Array], Array], job: Job, name: str, blas_owner: str = "") -> Answer:
    results = []
    with threadpool_limits(job.threads):
        train(job.table[:WARM_UP_ROWS])
        seconds = median_seconds(lambda: results.append(train(job.table)), job.schedule)
        description = f"{name}; {blas_kernels(blas_owner)}"
    return Answer(
        seconds, results[-1], description, blas_handicap(blas_owner) or shortage_of_cores(job.threads)
    )


def e_means(job: Job) -> Answer:
    faiss = load_faiss()
    from faiss.contrib.e_means import NumpyEmeans

    def train(table: Array) -> Array:
        return np.asarray(NumpyEmeans(table.shape[1], job.clusters).train(table)[0])

    return timed(train, job, f"faiss {faiss.__version__}", "faiss")


def super_kmeans(job: Job) -> Answer:
    """For exact steps it is flat and takes every row. It cannot be given a start."""
    from superkmeans import SuperKMeans

    flat = {"hierarchical": False, "sampling_fraction": 1.0, "iters": job.steps} if job.steps else {}

    def train(table: Array) -> Array:
        return np.asarray(SuperKMeans(job.clusters, table.shape[1], **flat).train(table))

    return timed(train, job, f"SuperKMeans {version('superkmeans')}", "superkmeans")


def product_quantizer(job: Job) -> Answer:
    faiss = load_faiss()

    def train(table: Array) -> Array:
        quantizer = faiss.ProductQuantizer(table.shape[1], job.fits, job.clusters.bit_length() - 1)
        quantizer.train(table)
        return np.asarray(faiss.vector_to_array(quantizer.centroids))

    return timed(train, job, f"faiss {faiss.__version__}", "faiss")


def scikit_learn(job: Job) -> Answer:
    from sklearn.cluster import KMeans

    model = KMeans(job.clusters, init=job.start[0], n_init=1, max_iter=job.steps, tol=0, algorithm="lloyd")
    answer = timed(
        lambda table: model.fit(table).cluster_centers_, job, f"scikit-learn {version('scikit-learn')}"
    )
    return replace(answer, note=f"it took {model.n_iter_} steps")


def flat_search(centroids: Array, queries: Array, m: int, threads: int, schedule: str) -> Answer:
    """`queries` holds each call's rows. The time is the lesser on one thread and on all."""
    faiss = load_faiss()
    index = faiss.IndexFlatL2(centroids.shape[1])
    index.add(centroids)
    rows = queries.shape[1]
    distances, labels = np.empty((rows, m), np.float32), np.empty((rows, m), np.int64)
    # The wrapper's checks and allocations would be much of so brief a call.
    outputs = faiss.swig_ptr(distances), faiss.swig_ptr(labels)
    calls = [partial(index.search_c, rows, faiss.swig_ptr(each), m, *outputs) for each in queries]

    def seconds_on(count: int) -> float:
        with threadpool_limits(count):
            return median_seconds(lambda: [call() for call in calls], schedule)

    description = f"faiss {faiss.__version__}; {blas_kernels('faiss')}"
    return Answer(min(map(seconds_on, {1, threads})), centroids, description, shortage_of_cores(threads))


PEERS = {
    "e-means": e_means,
    "SuperKMeans": super_kmeans,
    "SuperKMeans, flat": super_kmeans,
    "faiss ProductQuantizer": product_quantizer,
    "scikit-learn": scikit_learn,
}
