"""The scoreboard's default fits, as Python's users call them, and their tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.datasets import load_iris

import paraxis


@dataclass
class Job:
    task: str
    table: str
    shape: tuple[int, ...]
    k: int = 0
    dtype: str = "float32"
    places: tuple[str, ...] = ("cpu", "gpu")

    def name(self) -> str:
        size = " x ".join(map(str, self.shape)) + (f", k = {self.k}" if self.k else "")
        return f"`{self.task}`, {self.table} {size}, f{self.dtype[-2:]}"


JOBS = [
    Job("pca", "Iris", (150, 4), dtype="float64", places=("cpu",)),
    Job("pca", "groups", (86, 7129), dtype="float64"),
    Job("pca", "groups", (14_000_000, 3)),
    Job("pca", "groups", (5_000_000, 100)),
    Job("pca", "groups", (20_000, 5000), 20),
    Job("pca", "counts", (100_000, 20_000), 50),
    Job("kmeans", "groups", (129_596, 50), 2),
    Job("kmeans", "groups", (4_588_552, 8), 3),
    Job("kmeans", "groups", (400_000, 128), 2048, places=("cpu",)),
    Job("kmeans", "groups", (1_000_000, 128), 1024, places=("gpu",)),
    Job("kmeans", "counts", (100_000, 20_000), 20),
    Job("batched_kmeans", "groups", (16, 50_000, 8), 256),
    Job("cmace", "pixels", (200, 4096)),
    Job("describe", "groups", (1_000_000, 100)),
    Job("svd", "groups", (1024, 1024), dtype="float64"),
    Job("svd", "groups", (100_000, 8, 8)),
    Job("eigh", "symmetric", (1024, 1024), dtype="float64"),
    Job("eigh", "symmetric", (2048, 64, 64)),
]


def table_for(job: Job) -> Any:
    rng = np.random.default_rng(0)
    if job.table == "Iris":
        return load_iris().data
    if job.table == "pixels":
        return rng.integers(0, 256, job.shape).astype(job.dtype)
    if job.table == "counts":
        # Each row has a word from each band of 100, and the common ones lean towards its topic's.
        (rows, cols), band = job.shape, 100
        within = (rng.geometric(0.2, (rows, cols // band)) + rng.geometric(0.05, (rows, 1))) % band
        columns = (within + np.arange(0, cols, band)).astype(np.int32)
        offsets = np.arange(rows + 1, dtype=np.int32) * columns.shape[1]
        return sparse.csr_array((np.ones(columns.size, job.dtype), columns.ravel(), offsets), job.shape)
    x = rng.random(job.shape, np.float32).astype(job.dtype, copy=False)
    if job.table == "symmetric":
        return x + x.swapaxes(-1, -2)
    # Noise about 64 centres, whose variances fall from column to column.
    centres = 9 * rng.standard_normal((64, job.shape[-1])) / np.sqrt(np.arange(1, job.shape[-1] + 1))
    for group, centre in enumerate(centres.astype(job.dtype)):
        x[..., group::64, :] += centre
    return x


def python_call(job: Job, x: Any) -> tuple[Callable[[], Any], Callable[[Any], float]]:
    """The call, and what reads from its result the figure that C++ gives."""
    is_stack = len(job.shape) == 3
    calls: dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]] = {
        "pca": (lambda: paraxis.PCA(job.k or None).fit(x), lambda pca: pca.explained_variance_[0]),
        "kmeans": (lambda: paraxis.KMeans(job.k, random_state=0).fit(x), lambda kmeans: kmeans.inertia_),
        "batched_kmeans": (
            lambda: paraxis.batched_kmeans(x, job.k, random_state=0),
            lambda fits: fits.inertia[0],
        ),
        "cmace": (lambda: paraxis.CMACE().fit(x), lambda cmace: cmace.sigma_),
        "describe": (lambda: paraxis.describe(x, correlation=True), lambda figures: figures.median[0]),
        "svd": (lambda: paraxis.svd(x, False), lambda svd: (svd.S != svd.S).sum() if is_stack else svd.S[0]),
        "eigh": (
            lambda: paraxis.eigh(x),
            lambda eigh: (eigh[0] != eigh[0]).sum() if is_stack else eigh[0][-1],
        ),
    }
    call, figure = calls[job.task]
    return call, lambda result: float(figure(result))
