"""A .npy file of overlapping groups, made and judged a block at a time, in float64."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import Array
from pca.reference import Reference

COLS = 100
GROUPS = 8
BLOCK_ROWS = 50_000


class BigTable:
    def __init__(self, path: Path, rows: int, threads: int) -> None:
        self.path, self.rows, self.threads = path, rows, threads
        draws = np.random.default_rng(1)
        self.centres = 5 + 0.2 * draws.standard_normal((GROUPS, COLS))
        self.start = (self.centres + 0.3 * draws.standard_normal((GROUPS, COLS))).astype(np.float32)
        self.values = np.lib.format.open_memmap(path, "w+", np.float32, (rows, COLS))
        totals = self.add_up(self.fill)
        self.values.flush()

        mean = totals[0] / rows
        covariance = (totals[1:] - rows * np.outer(mean, mean)) / (rows - 1)
        self.pca = Reference(np.linalg.eigvalsh(covariance)[::-1], lambda axes: axes @ covariance)

    def add_up(self, of_block: Callable[[int], Array]) -> Array:
        with threadpool_limits(1), ThreadPoolExecutor(self.threads) as pool:
            total: Array = np.sum(list(pool.map(of_block, range(0, self.rows, BLOCK_ROWS))), axis=0)
        return total

    def fill(self, first: int) -> Array:
        """The rows drift, so that reading the wrong ones shows. Gives their sums, and then their products."""
        draws = np.random.default_rng(first + 2)
        block = self.values[first : first + BLOCK_ROWS]
        noise = draws.standard_normal(block.shape, np.float32) * np.linspace(1.5, 0.5, COLS, dtype=np.float32)
        block[:] = noise + self.centres[draws.integers(GROUPS, size=len(block))] + 0.1 * first / self.rows
        shifted = block.astype(np.float64) - 5
        return np.vstack([shifted.sum(axis=0), shifted.T @ shifted])

    def lloyd(self, steps: int) -> Array:
        """The centroids after so many steps from `start`."""
        centroids = self.start.astype(np.float64)

        def sums_of(first: int) -> Array:
            block = self.values[first : first + BLOCK_ROWS].astype(np.float64)
            labels = (block @ centroids.T - (centroids**2).sum(axis=1) / 2).argmax(axis=1)
            members = labels == np.arange(GROUPS)[:, None]
            return np.column_stack([members @ block, members.sum(axis=1)])

        for _ in range(steps):
            sums = self.add_up(sums_of)
            centroids = (sums[:, :-1] / sums[:, -1:]).astype(np.float32).astype(np.float64)
        return centroids

    @staticmethod
    def rows_in(gigabytes: float) -> int:
        return math.ceil(gigabytes * 1e9 / (4 * COLS))
