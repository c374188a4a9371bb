"""What a peer runs on, and what may hold it back."""

import os
from typing import Any

from threadpoolctl import threadpool_info


def blas_libraries() -> list[dict[str, Any]]:
    return [library for library in threadpool_info() if library["user_api"] == "blas"]


def blas_kernels() -> str:
    kernels = {
        f"{blas['internal_api']} {blas['version']} {blas.get('architecture', '')}"
        f" on {blas['num_threads']} threads"
        for blas in blas_libraries()
    }
    return ", ".join(sorted(kernels))


def blas_handicap() -> str:
    # OpenBLAS gives its fallback kernels either name, by how it was built.
    fell_back = any(blas.get("architecture") in ("Prescott", "Katmai") for blas in blas_libraries())
    return "the peer's OpenBLAS fell back to Prescott" if fell_back else ""


def shortage_of_cores(threads: int) -> str:
    """A child inherits the one core that OMP_PROC_BIND ties its parent's thread to."""
    cores = len(os.sched_getaffinity(0))
    return f"the peer may use only {cores} cores" if cores < threads else ""
