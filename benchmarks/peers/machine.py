"""What a peer runs on, and what may hold it back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_info


def blas_libraries(of_faiss: bool = False) -> list[dict[str, Any]]:
    """faiss may bring a BLAS of its own, which no other peer calls."""
    loaded = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return [library for library in loaded if ("faiss" in library["filepath"]) == of_faiss] or loaded


def blas_kernels(of_faiss: bool = False) -> str:
    kernels = {
        f"{blas['internal_api']} {blas['version']} {blas.get('architecture', '')}"
        f" on {blas['num_threads']} threads"
        for blas in blas_libraries(of_faiss)
    }
    return ", ".join(sorted(kernels))


def blas_handicap(of_faiss: bool = False) -> str:
    # OpenBLAS's fallback kernels go by any of these names, by its build and the processor's maker.
    kernels = {blas.get("architecture") for blas in blas_libraries(of_faiss)}
    fallback = kernels & {"Prescott", "Katmai", "Barcelona"}
    return f"the peer's OpenBLAS fell back to {fallback.pop()}" if fallback else ""


@contextmanager
def same_blas_kernels() -> Iterator[None]:
    """An OpenBLAS loaded meanwhile takes the kernels that NumPy's chose, even if it is older than the CPU."""
    chosen = [blas["architecture"] for blas in blas_libraries() if blas["internal_api"] == "openblas"]
    if chosen:
        os.environ["OPENBLAS_CORETYPE"] = chosen[0]
    try:
        yield
    finally:
        os.environ.pop("OPENBLAS_CORETYPE", None)


def shortage_of_cores(threads: int) -> str:
    """A child inherits the one core that OMP_PROC_BIND ties its parent's thread to."""
    cores = len(os.sched_getaffinity(0))
    return f"the peer may use only {cores} cores" if cores < threads else ""
