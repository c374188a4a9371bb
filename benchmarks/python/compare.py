"""Times the Python package beside C++ and scikit-learn, in one process, and prints the tables as Markdown."""

import argparse
import ctypes
import math
import re
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import cluster, decomposition

import paraxis
from jobs import JOBS, Job, python_call, table_for

Timed = Callable[[], float]


class Request(ctypes.Structure):
    """As in cpp_calls.cpp."""

    _fields_ = (
        ("task", ctypes.c_char_p),
        *((name, ctypes.c_void_p) for name in ("values", "indices", "offsets")),
        *((name, ctypes.c_int64) for name in ("entries", "count", "rows", "cols", "k", "bytes", "is_on_gpu")),
        ("answer", ctypes.c_double),
    )


def placed(job: Job, table: Any, is_on_gpu: bool) -> tuple[Any, Request]:
    """The table for Python, and the same memory for C++."""
    is_sparse = job.table == "counts"
    arrays = [table.data, table.indices, table.indptr] if is_sparse else [table]
    addresses = [each.ctypes.data for each in arrays]
    if is_on_gpu:
        import torch

        arrays = [torch.from_numpy(each).cuda() for each in arrays]
        addresses = [each.data_ptr() for each in arrays]
        table = torch.sparse_csr_tensor(*arrays[::-1], job.shape) if is_sparse else arrays[0]
    shape = (0, *job.shape)[-3:]
    size = np.dtype(job.dtype).itemsize
    return table, Request(
        job.task.encode(), *[*addresses, 0, 0][:3], len(arrays[0]), *shape, job.k, size, is_on_gpu
    )


def timed(call: Callable[[], object]) -> Timed:
    def seconds() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return seconds


def medians(sides: list[Timed], seconds: float) -> list[float]:
    """The sides take turns. A turn's first call is not counted, since each side has its own threads."""
    times: list[list[float]] = [[] for _ in sides]
    end = time.perf_counter() + seconds
    while time.perf_counter() < end or len(times[0]) < 7:
        for side, found in zip(sides, times, strict=True):
            calls = min(math.ceil(0.02 / side()), 200)
            found += [side() for _ in range(calls)]
    return [statistics.median(found) for found in times]


def status_bytes(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def peak_bytes(call: Timed) -> int:
    """The least rise in peak resident memory, of three calls."""
    rises = []
    for _ in range(3):
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = status_bytes("VmRSS")
        call()
        rises.append(status_bytes("VmHWM") - before)
    return min(rises)


def duration(seconds: float) -> str:
    return f"{1e6 * seconds:.3g} µs" if seconds < 999e-6 else f"{1e3 * seconds:.4g} ms"


def verdict(is_met: bool) -> str:
    return "yes" if is_met else "**NO**"


def beside_cpp(job: Job, table: Any, place: str, cpp: Any, seconds: float) -> str:
    x, request = placed(job, table, place == "gpu")
    call, figure = python_call(job, x)
    sides: list[Timed] = [timed(call), lambda: float(cpp(ctypes.byref(request)))]
    if sides[1]() < 0 or not math.isclose(figure(call()), request.answer, rel_tol=1e-6):
        raise SystemExit(f"{job.name()}: C++ gave {request.answer}, which Python did not")
    ours, theirs = medians(sides, seconds)
    peaks = " / ".join(f"{peak_bytes(side) / 1e6:.1f}" for side in sides)
    is_met = ours <= max(1.05 * theirs, theirs + 20e-6)
    cells = (
        job.name(),
        place,
        duration(ours),
        duration(theirs),
        f"{ours / theirs:.2f}",
        verdict(is_met),
        peaks,
    )
    return f"| {' | '.join(cells)} |"


def beside_sklearn(seconds: float) -> list[str]:
    iris = table_for(JOBS[0])
    rows = np.random.default_rng(0).standard_normal((1024, 128), np.float32)
    ours, theirs = (module.KMeans(1024, init=rows).fit(rows) for module in (paraxis, cluster))
    row = rows[7:8] + np.float32(0.1)
    pairs = {
        "Iris's PCA, and its variances": [
            lambda: paraxis.PCA().fit(iris).explained_variance_,
            lambda: decomposition.PCA().fit(iris).explained_variance_,
        ],
        "`predict` of one row, among 1024 centroids of 128": [
            lambda: ours.predict(row),
            lambda: theirs.predict(row),
        ],
    }
    lines = []
    for name, calls in pairs.items():
        np.testing.assert_allclose(calls[0](), calls[1](), rtol=1e-10)
        own, peer = medians([timed(call) for call in calls], seconds)
        lines.append(
            f"| {name} | {duration(own)} | {duration(peer)} | {peer / own:.0f} | {verdict(peer >= 5 * own)} |"
        )
    return lines


def import_seconds(statement: str) -> float:
    code = f"import time, numpy; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libparaxis_cpp_calls.so")
    parser.add_argument("--filter", default="", help="a regular expression for the jobs' names and places")
    parser.add_argument("--seconds", type=float, default=1.5, help="to spend on each row")
    arguments = parser.parse_args()
    cpp = ctypes.CDLL(arguments.library).paraxis_time
    cpp.restype = ctypes.c_double
    warnings.simplefilter("ignore")

    print(
        "| Job | On | Python | C++ | Python over C++ | Within 5% or 20 µs | Host MB: Python / C++ |\n"
        + "|---" * 7
        + "|"
    )
    for job in JOBS:
        places = [place for place in job.places if place == "cpu" or paraxis.cuda_available()]
        places = [place for place in places if re.search(arguments.filter, f"{job.name()} {place}")]
        table = table_for(job) if places else None
        for place in places:
            print(beside_cpp(job, table, place, cpp, arguments.seconds), flush=True)

    print("\n| Call | paraxis | scikit-learn | Times as fast | At least 5 |\n" + "|---" * 5 + "|")
    print(*beside_sklearn(arguments.seconds), sep="\n")
    print("\n| After `import numpy` | Takes |\n|---|---|")
    for statement in ("import paraxis", "from paraxis import PCA", "from sklearn.decomposition import PCA"):
        print(f"| `{statement}` | {duration(import_seconds(statement))} |")


if __name__ == "__main__":
    main()
