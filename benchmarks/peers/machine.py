"""What a peer runs on, and what may hold it back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_info


def owner_of(library: dict[str, Any]) -> str:
    """These peers may bring a BLAS of their own, which no other calls."""
    return next((peer for peer in ("faiss", "superkmeans") if peer in library["filepath"]), "")


def blas_libraries(owner: str = "") -> list[dict[str, Any]]:
    loaded = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return [library for library in loaded if owner_of(library) == owner] or loaded


def blas_kernels(owner: str = "") -> str:
    kernels = {
        f"{blas['internal_api']} {blas['version']} {blas.get('architecture', '')}"
        f" on {blas['num_threads']} threads"
        for blas in blas_libraries(owner)
    }
    return ", ".join(sorted(kernels))


def blas_handicap(owner: str = "") -> str:
    # OpenBLAS's fallback kernels go by any of these names, by its build and the processor's maker.
    kernels = {blas.get("architecture") for blas in blas_libraries(owner)}
    fallback = kernels & {"Prescott", "Katmai", "Barcelona"}
    return f"the peer's OpenBLAS fell back to {fallback.pop()}" if fallback else ""


@contextmanager
def same_blas_kernels() -> Iterator[None]:
    """An OpenBLAS loaded meanwhile takes the kernels that NumPy's chose, even if it is older than the CPU."""
    chosen = [blas["architecture"] for blas in blas_libraries() if blas["internal_api"] == "openblas"]
    if chosen:
        # An older one does not know these names. They add only bf16 kernels to SkylakeX's.
        is_newer = chosen[0] in ("Cooperlake", "SapphireRapids")
        os.environ["OPENBLAS_CORETYPE"] = "SkylakeX" if is_newer else chosen[0]
    try:
        yield
    finally:
        os.environ.pop("OPENBLAS_CORETYPE", None)


def load_faiss() -> Any:  # noqa: ANN401
    """The first import settles its OpenBLAS's kernels, so every use comes through here."""
    with same_blas_kernels():
        import faiss

    return faiss


def shortage_of_cores(threads: int) -> str:
    """A child inherits the one core that OMP_PROC_BIND ties its parent's thread to."""
    cores = len(os.sched_getaffinity(0))
    return f"the peer may use only {cores} cores" if cores < threads else ""
