"""The requests of the rows on statistics and CSV files."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module

import numpy as np

from arrays import Array, take_file
from machine import blas_handicap, blas_kernels, shortage_of_cores
from tables.reading import slowdown_on_sample, time_and_sum
from tables.statistics import by_plain_calls, by_sorting_on_threads
from timing import HOPELESS, ONE_CALL, SAMPLE_SHARE, median_seconds


def time_plain_calls(x: Array, pool: ThreadPoolExecutor) -> tuple[float, str]:
    """Their time, or infinity if a sample shows that they cannot be the quicker way; and that in words."""
    sample = x[: len(x) // SAMPLE_SHARE]
    np.testing.assert_allclose(
        by_sorting_on_threads(sample, pool), by_plain_calls(sample), rtol=1e-9, atol=1e-9
    )
    sorting = median_seconds(partial(by_sorting_on_threads, sample, pool), ONE_CALL)
    slowdown = median_seconds(partial(by_plain_calls, sample), ONE_CALL) / sorting
    if slowdown > HOPELESS:
        return np.inf, f"its plain calls are {slowdown:.0f} times slower on a sample"
    seconds = median_seconds(partial(by_plain_calls, x), ONE_CALL)
    return seconds, f"its plain calls take {1e3 * seconds:.0f} ms"


class TablesServer:
    def describe(self, path: str, cols: str, dtype: str, threads: str, schedule: str) -> list[object]:
        """The figures follow the four usual fields. Without a schedule, only they count."""
        x = take_file(path, dtype).astype(np.float64, copy=False).reshape(-1, int(cols))
        results = []
        with ThreadPoolExecutor(int(threads)) as pool:
            plain, notes = time_plain_calls(x, pool) if schedule else (np.inf, "")
            seconds = median_seconds(
                lambda: results.append(by_sorting_on_threads(x, pool)), schedule or ONE_CALL
            )
        return [
            min(seconds, plain),
            f"NumPy {np.__version__}; {blas_kernels()}",
            blas_handicap() or shortage_of_cores(int(threads)),
            f"NumPy sorts on threads in {1e3 * seconds:.0f} ms, and {notes}",
            *results[0].ravel().tolist(),
        ]

    def read_csv(self, path: str, engine: str, schedule: str) -> list[object]:
        """The time, the sum that pandas read, and its version; or only why this engine was not timed."""
        description = f"pandas {import_module('pandas').__version__}"
        if engine == "pyarrow":
            description += f" with pyarrow {import_module('pyarrow').__version__}"
        elif (slowdown := slowdown_on_sample(path)) > HOPELESS:
            return [f"pandas' c engine is {slowdown:.0f} times slower than its pyarrow engine on a sample"]
        return [*time_and_sum(path, engine, schedule), description]
