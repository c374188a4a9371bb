"""The same timing as in timing.hpp."""

import statistics
import time
from collections.abc import Callable

ONE_CALL = "0 0 0 1 0 1"
ONE_WARM_CALL = "0 1 0 1 0 1"

# A way that is so many times slower than another on a twentieth of the data is not timed on all of it.
HOPELESS = 3
SAMPLE_SHARE = 20


def median_seconds(
    work: Callable[[], object], schedule: str, prepare: Callable[[], None] = lambda: None
) -> float:
    """`prepare` runs before each call, off the clock."""

    def repeat(runs: float, seconds: float) -> list[float]:
        times: list[float] = []
        while (len(times) < runs and sum(times) < most_seconds) or sum(times) < seconds:
            prepare()
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return times

    rest_seconds, warm_up_runs, warm_up_seconds, timed_runs, timed_seconds, most_seconds = map(
        float, schedule.split()
    )
    time.sleep(rest_seconds)
    repeat(warm_up_runs, warm_up_seconds)
    return statistics.median(repeat(timed_runs, timed_seconds))


def quickest(ways: dict[str, Callable[[], None]], schedule: str) -> tuple[float, str]:
    """The least of their times, and all of them in words."""
    times = {name: median_seconds(work, schedule) for name, work in ways.items()}
    return min(times.values()), ", ".join(f"{name} {1e3 * time:.0f} ms" for name, time in times.items())
