"""The requests of the rows under axes/. Each is about the last table that was drawn."""

import sys
from collections.abc import Callable

import numpy as np
from scipy.sparse import issparse
from threadpoolctl import threadpool_limits

from arrays import Array, take_file
from axes import clusters
from axes.fits import PEERS
from axes.reference import dense_covariance, reference_of, sparse_covariance
from counts import counts
from machine import shortage_of_cores
from pca.reference import Answer, Reference
from timing import median_seconds
from vectors.places import Gpu, Host, Matrix
from vectors.tables import embeddings


def release_gpu_memory() -> None:
    """The peers' pools would keep what the next row needs."""
    if "torch" in sys.modules:
        sys.modules["torch"].cuda.empty_cache()
    if "cupy" in sys.modules:
        sys.modules["cupy"].get_default_memory_pool().free_all_blocks()


class AxesServer:
    place: Host
    table: Matrix
    reference: Reference | None

    def dense(self, rows: str, cols: str, where: str) -> list[object]:
        self.table = self.reference = None
        self.place = Gpu() if where == "gpu" else Host()
        self.table = embeddings(self.place, int(rows), int(cols))[0]
        release_gpu_memory()
        return []

    def counts(self, rows: str, cols: str, fill: str) -> list[object]:
        """The number of entries."""
        self.table = self.reference = None
        self.place = Host()
        self.table = counts(int(rows), int(cols), float(fill), seed=0)
        release_gpu_memory()
        return [self.table.nnz]

    def write(self, array: str, path: str) -> list[object]:
        """A dense table, or one of a sparse one's three arrays."""
        self.place.write(self.table if array == "dense" else getattr(self.table, array), path)
        return []

    def judge_axes(self, path: str, axes: str) -> list[object]:
        """The worst variance's error, and the worst of any kind. The file has variances, and then axes."""
        variances, entries = np.split(take_file(path, "float64"), [int(axes)])
        answer = Answer(variances, entries.reshape(int(axes), self.table.shape[1]))
        return [self._variance_error(variances), self._reference(int(axes)).worst_error(answer)]

    def pca(self, name: str, axes: str, threads: str, schedule: str) -> list[object]:
        """A peer's time, its worst variance's error, its description, and any reason why the time is void."""
        answers: list[Array] = []

        def seconds_and_error(fit: Callable[[], Array]) -> tuple[float, float]:
            seconds = median_seconds(lambda: answers.append(fit()), schedule)
            return seconds, self._variance_error(np.sort(answers[-1])[::-1])

        with threadpool_limits(int(threads)):
            peer = PEERS[name](self.table, int(axes))
            best = min(map(seconds_and_error, peer.fits))
        reply: list[object] = [*best, peer.description, peer.handicap or shortage_of_cores(int(threads))]
        del peer
        release_gpu_memory()
        return reply

    def judge_clusters(self, path: str) -> list[object]:
        """The file has the labels and then the centroids, as doubles."""
        rows, cols = self.table.shape
        labels, centroids = np.split(take_file(path, "float64"), [rows])
        return clusters.judge(self.table, labels.astype(int), centroids.reshape(-1, cols))

    def kmeans(self, count: str, threads: str, schedule: str) -> list[object]:
        return clusters.scikit_learn_default(self.table, int(count), int(threads), schedule)

    def _reference(self, axes: int) -> Reference:
        if self.reference is None or len(self.reference.variances) != axes:
            table = self.table
            covariance = sparse_covariance(table) if issparse(table) else dense_covariance(self.place, table)
            self.reference = reference_of(covariance, table.shape[1], axes)
        return self.reference

    def _variance_error(self, variances: Array) -> float:
        return float(np.abs(variances / self._reference(len(variances)).variances - 1).max())
