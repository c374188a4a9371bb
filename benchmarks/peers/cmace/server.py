"""The requests of the CMACE rows. Each times the quicker of two ways."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import scipy
from threadpoolctl import threadpool_limits

from arrays import Array, take_file
from cmace.filters import fit_by_cholesky, fit_by_fft, look_up_by_index, look_up_by_take
from machine import blas_handicap, blas_kernels, shortage_of_cores
from timing import quickest


def description() -> str:
    return f"NumPy {np.__version__} and SciPy {scipy.__version__}; {blas_kernels()}"


class CmaceServer:
    table = np.empty((0, 0))
    sigma = ""

    def fit(self, path: str, pixels: str, sigma: str, threads: str, schedule: str) -> list[object]:
        """Without a schedule, it only makes a model, unless there is one of that width."""
        images = take_file(path, "uint8").reshape(-1, int(pixels))
        with ThreadPoolExecutor(int(threads)) as pool:

            def by_cholesky() -> None:
                self.table = fit_by_cholesky(images, float(sigma), pool)

            def by_fft() -> None:
                with threadpool_limits(1):
                    self.table = fit_by_fft(images, float(sigma), pool)

            is_new, self.sigma = sigma != self.sigma, sigma
            if not schedule:
                if is_new:
                    by_cholesky()
                return []
            seconds, notes = quickest({"FFT": by_fft, "Cholesky": by_cholesky}, schedule)
        error = np.abs(look_up_by_take(self.table, images) - 1).max()
        return [seconds, error, description(), blas_handicap() or shortage_of_cores(int(threads)), notes]

    def scores(self, path: str) -> list[object]:
        return [float(score) for score in look_up_by_take(self.table, self._probes(path))]

    def look_up(self, path: str, threads: str, schedule: str) -> list[object]:
        shares = np.array_split(self._probes(path), int(threads))
        table = np.ascontiguousarray(self.table)
        with ThreadPoolExecutor(int(threads)) as pool:

            def on_threads(way: Callable[[Array, Array], Array]) -> None:
                list(pool.map(partial(way, table), shares))

            ways = {"indexing": look_up_by_index, "take": look_up_by_take}
            seconds, notes = quickest(
                {name: partial(on_threads, way) for name, way in ways.items()}, schedule
            )
        return [seconds, description(), shortage_of_cores(int(threads)), notes]

    def _probes(self, path: str) -> Array:
        return take_file(path, "uint8").reshape(-1, len(self.table))
