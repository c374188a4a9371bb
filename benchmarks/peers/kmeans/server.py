"""The requests of the k-means rows. `start` lists the rows that are the starting centroids."""

from importlib.util import find_spec

import numpy as np

from arrays import Array, take_file
from kmeans.cpu import faiss_fit, scikit_learn_fit
from kmeans.fit import Fit
from machine import blas_handicap, shortage_of_cores


def reply_of(fit: Fit, handicap: str, notes: str) -> list[object]:
    return [fit.seconds, fit.steps, fit.inertia, fit.description, handicap, notes]


def cpu_handicap(threads: str) -> str:
    return blas_handicap() or shortage_of_cores(int(threads))


class KmeansServer:
    table: Array

    def load(self, path: str, rows: str, cols: str, dtype: str, order: str) -> list[object]:
        self.table = take_file(path, dtype).reshape(
            (int(rows), int(cols)), order="C" if order == "C" else "F"
        )
        return []

    def default_fit(self, clusters: str, threads: str, schedule: str) -> list[object]:
        fit = scikit_learn_fit(self.table, int(threads), schedule, n_clusters=int(clusters), n_init=10)
        return reply_of(fit, cpu_handicap(threads), fit.name)

    def cpu_steps(self, start: str, steps: str, threads: str, schedule: str) -> list[object]:
        """The faster, per step, of scikit-learn and faiss."""
        centroids = self._rows(start)
        options = {
            "n_clusters": len(centroids),
            "init": centroids,
            "n_init": 1,
            "max_iter": int(steps),
            "tol": 0,
        }
        fits = [scikit_learn_fit(self.table, int(threads), schedule, **options)]
        absent = []
        if self.table.dtype != np.float32:
            absent.append("faiss has no f64")
        elif find_spec("faiss") is None:
            absent.append("faiss is not installed")
        else:
            fits.append(faiss_fit(self.table, int(threads), schedule, centroids, int(steps)))

        best, *slower = sorted(fits, key=lambda fit: fit.seconds / fit.steps)
        others = [f"{fit.name} took {1e3 * fit.seconds:.1f} ms for {fit.steps} steps" for fit in slower]
        return reply_of(best, cpu_handicap(threads), "; ".join([best.name, *others, *absent]))

    def gpu_steps(self, start: str, steps: str, products: str, schedule: str) -> list[object]:
        from kmeans.gpu import torch_fit

        fit = torch_fit(self.table, self._rows(start), int(steps), schedule, tf32=products == "tf32")
        return reply_of(fit, "", fit.name)

    def _rows(self, listed: str) -> Array:
        return np.ascontiguousarray(self.table[[int(row) for row in listed.split()]])
