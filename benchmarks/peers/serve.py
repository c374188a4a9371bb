"""Times peers and judges answers for paraxis_bench, which starts this script.

A request is a line of tab-separated fields: a method of `Server`, then its arguments.
The reply is a line with "ok" and the method's results, or with "error" and a message.
"""

import os
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np
from fits import PEERS
from reference import Answer, Array, Reference, reference_of
from threadpoolctl import threadpool_limits


def repeat(work: Callable[[], None], runs: int, seconds: float) -> list[float]:
    """The times of at least `runs` calls that together take at least `seconds`."""
    times: list[float] = []
    while len(times) < runs or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times


def take_file(path: str, dtype: str) -> Array:
    values = np.fromfile(path, dtype=dtype)
    Path(path).unlink()  # Before the system starts writing it to disk behind someone's timing.
    return values


def shortage_of_cores(threads: int) -> str:
    """A child inherits the one core that OMP_PROC_BIND ties its parent's thread to."""
    cores = len(os.sched_getaffinity(0))
    return f"the peer may use only {cores} cores" if cores < threads else ""


class Server:
    table: Array
    reference: Reference

    def load(self, path: str, rows: str, cols: str, dtype: str, order: str, place: str) -> list[object]:
        shape = int(rows), int(cols)
        self.table = take_file(path, dtype).reshape(shape, order="C" if order == "C" else "F")
        self.reference = reference_of(self.table, on_gpu=place == "gpu")
        return []

    def judge(self, path: str, axes_wanted: str, measure: str) -> list[object]:
        """The file holds, for each axis, its variance and then its entries. 0 axes wanted means all."""
        values = take_file(path, "float64").reshape(-1, 1 + self.table.shape[1])
        expected = int(axes_wanted) or len(self.reference.variances)
        if len(values) != expected:
            raise ValueError(f"the answer has {len(values)} axes, not {expected}")
        return [getattr(self.reference, measure)(Answer(values[:, 0], values[:, 1:]))]

    def time(
        self, name: str, threads: str, measure: str, rest: str, warm_up: str, seconds: str, runs: str
    ) -> list[object]:
        """The median time, the error, a description, and any reason why the time does not count."""
        peer = PEERS[name](self.table)
        with threadpool_limits(int(threads)):
            time.sleep(float(rest))
            repeat(peer.fit, 1, float(warm_up))
            median = statistics.median(repeat(peer.fit, int(runs), float(seconds)))
            description = peer.description()
        error = getattr(self.reference, measure)(peer.answer())
        return [median, error, description, peer.handicap() or shortage_of_cores(int(threads))]


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not pass for a reply.

    server = Server()
    for request in sys.stdin:
        method, *arguments = request.rstrip("\n").split("\t")
        try:
            reply = ["ok", *getattr(server, method)(*arguments)]
        except Exception as failure:
            traceback.print_exc()
            reply = ["error", " ".join(f"{type(failure).__name__}: {failure}".split())]
        print(*reply, sep="\t", file=replies, flush=True)


if __name__ == "__main__":
    main()
