"""The requests of the k-means rows. `start` lists the rows that are the starting centroids."""

import numpy as np

from arrays import Array, take_file
from kmeans.cpu import faiss_steps, scikit_learn_default, scikit_learn_steps
from kmeans.fit import Fit
from machine import blas_handicap, shortage_of_cores


def reply_of(fit: Fit, error: float, handicap: str) -> list[object]:
    return [fit.seconds, error, fit.description, handicap, fit.steps, fit.inertia, fit.method]


def cpu_handicap(threads: str, blas_owner: str = "") -> str:
    return blas_handicap(blas_owner) or shortage_of_cores(int(threads))


class KmeansServer:
    table: Array

    def load(self, path: str, rows: str, cols: str, dtype: str, order: str) -> list[object]:
        self.table = take_file(path, dtype).reshape(
            (int(rows), int(cols)), order="C" if order == "C" else "F"
        )
        return []

    def default_fit(self, clusters: str, threads: str, schedule: str) -> list[object]:
        reported, fit = scikit_learn_default(self.table, int(clusters), int(threads), schedule)
        return reply_of(fit, abs(reported / fit.inertia - 1), cpu_handicap(threads))

    def steps(
        self, peer: str, start: str, means: str, steps: str, threads: str, schedule: str
    ) -> list[object]:
        """The file `means` holds the exact centroids after one step."""
        exact = take_file(means, "float64")
        job = self.table, self._rows(start), int(steps), schedule
        if peer.startswith("PyTorch"):
            from kmeans.gpu import torch_fit

            first, fit = torch_fit(*job, tf32=peer.endswith("tf32"))
            handicap = ""
        else:
            first, fit = {"scikit-learn": scikit_learn_steps, "faiss": faiss_steps}[peer](*job, int(threads))
            handicap = cpu_handicap(threads, "faiss" if peer == "faiss" else "")
        return reply_of(fit, float(np.abs(first.ravel() - exact).max()), handicap)

    def _rows(self, listed: str) -> Array:
        return np.ascontiguousarray(self.table[[int(row) for row in listed.split()]])
