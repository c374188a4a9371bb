"""The peers on a GPU, each on a copy of the table in its quickest type, which is made off the clock."""

from collections.abc import Callable
from importlib.metadata import version

import torch

from machine import load_faiss
from timing import median_seconds
from vectors.job import Answer, Job
from vectors.places import Matrix

ONLY_TRITON = "the peer ran Triton kernels; e-means and FlashLib also have CuTe kernels, which were not run"


def timed(train: Callable[[], Matrix], job: Job, name: str) -> Answer:
    results: list[Matrix] = []

    def call() -> None:
        results[:] = [train()]
        torch.cuda.synchronize()

    call()  # Compiles the kernels.
    seconds = median_seconds(call, job.schedule)
    software = f"PyTorch {torch.__version__} and Triton {version('triton')}"
    return Answer(seconds, results[0], f"{name}, with {software}", note=ONLY_TRITON)


def e_means(job: Job) -> Answer:
    faiss = load_faiss()
    from faiss.contrib.e_means import Emeans

    table = job.table.bfloat16()

    def train() -> Matrix:
        return Emeans(table.shape[1], job.clusters, assignment_backend="triton").train(table)[0]

    return timed(train, job, f"e-means of faiss {faiss.__version__} in bf16")


def flashlib(job: Job) -> Answer:
    from flashlib import flash_kmeans

    table, start = job.table.half(), job.start.half()

    def train() -> Matrix:
        # It overwrites the centroids that it is given.
        return flash_kmeans(
            table, job.clusters, max_iters=job.steps, init_centroids=start.clone(), backend="triton"
        )[1]

    return timed(train, job, f"FlashLib {version('flashlib')} in f16")


def flash_kmeans_batch(job: Job) -> Answer:
    # The package's own name for it may stand for a slower fallback, without a warning.
    from flash_kmeans.kmeans_triton_impl import batch_kmeans_Euclid

    tables, start = job.table.half().view(job.fits, -1, job.table.shape[1]), job.start.half()

    def train() -> Matrix:
        return batch_kmeans_Euclid(tables, job.clusters, max_iters=job.steps, tol=0.0, init_centroids=start)[
            1
        ]

    return timed(train, job, f"flash-kmeans {version('flash-kmeans')} in f16")


PEERS = {
    "e-means in Triton": e_means,
    "FlashLib in Triton": flashlib,
    "flash-kmeans in Triton": flash_kmeans_batch,
}
