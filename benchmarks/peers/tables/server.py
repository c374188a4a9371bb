"""The requests of the rows on statistics and CSV files."""

from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np

from arrays import take_file
from machine import blas_handicap, blas_kernels, shortage_of_cores
from tables.statistics import by_plain_calls, by_sorting_on_threads
from timing import median_seconds, quickest


class TablesServer:
    def describe(self, path: str, cols: str, threads: str, schedule: str) -> list[object]:
        """The plain calls are timed once, as they are slow. The figures follow the four usual fields."""
        x = take_file(path, "float64").reshape(-1, int(cols))
        results = []
        with ThreadPoolExecutor(int(threads)) as pool:
            seconds, notes = quickest(
                {"sorting on threads": lambda: results.append(by_sorting_on_threads(x, pool))}, schedule
            )
        plain = median_seconds(lambda: results.append(by_plain_calls(x)), "0 0 0 1 0")
        np.testing.assert_allclose(results[0], results[-1], rtol=1e-9, atol=1e-9)
        return [
            min(seconds, plain),
            f"NumPy {np.__version__}; {blas_kernels()}",
            blas_handicap() or shortage_of_cores(int(threads)),
            f"{notes}, plain calls {1e3 * plain:.0f} ms",
            *results[0].ravel().tolist(),
        ]

    def read_csv(self, path: str, schedule: str) -> list[object]:
        """Nothing where pandas is absent. Otherwise its quicker engine's time, and the sum that it read."""
        if not find_spec("pandas"):
            return []
        import pandas as pd

        def time_and_sum(engine: str) -> tuple[float, float]:
            frames: list[pd.DataFrame] = []
            seconds = median_seconds(
                lambda: frames.append(pd.read_csv(path, engine=engine)), schedule, frames.clear
            )
            return seconds, float(frames[0].sum(numeric_only=True).sum())

        runs = {
            engine: time_and_sum(engine) for engine in ["c", "pyarrow"] if engine == "c" or find_spec(engine)
        }
        notes = "".join(f"; its {engine} engine {1e3 * run[0]:.0f} ms" for engine, run in runs.items())
        return [*min(runs.values()), f"pandas {pd.__version__}", notes]
