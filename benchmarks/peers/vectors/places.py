"""What differs between NumPy on the host and PyTorch on a GPU. Tables and the judge are written for both."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import GPU, Array

Matrix = Any  # An array or a tensor.
Result = TypeVar("Result")

WRITTEN_ENTRIES = 2**22  # Few enough that the heap lends the same memory for each piece.


class Host:
    library: Any = np
    piece_entries = 2**21

    def array(self, values: Array) -> Matrix:
        return values

    def to_host(self, values: Matrix) -> Array:
        return np.asarray(values)

    def empty(self, rows: int, cols: int) -> Matrix:
        return np.empty((rows, cols), np.float32)

    def normal(self, rows: int, cols: int, seed: int) -> Matrix:
        return np.random.default_rng(seed).standard_normal((rows, cols), dtype=np.float32)

    def each(self, work: Callable[[slice], Result], pieces: list[slice]) -> list[Result]:
        with threadpool_limits(1), ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return list(pool.map(work, pieces))

    def release(self) -> None:
        """Gives back the memory that is no longer used."""

    def write(self, matrix: Matrix, path: str) -> None:
        values = matrix.reshape(-1)
        with Path(path).open("wb") as file:
            for first in range(0, len(values), WRITTEN_ENTRIES):
                file.write(self.to_host(values[first : first + WRITTEN_ENTRIES]).data)

    def pieces(self, rows: int, width: int) -> list[slice]:
        """Runs of rows, short enough for a temporary of that width."""
        step = max(1, self.piece_entries // width)
        return [slice(first, min(first + step, rows)) for first in range(0, rows, step)]


class Gpu(Host):
    piece_entries = 2**27

    def __init__(self) -> None:
        import torch

        self.library = torch

    def array(self, values: Array) -> Matrix:
        return self.library.from_numpy(values).to(GPU)

    def to_host(self, values: Matrix) -> Array:
        return np.asarray(values.cpu().numpy())

    def empty(self, rows: int, cols: int) -> Matrix:
        return self.library.empty(rows, cols, device=GPU)

    def normal(self, rows: int, cols: int, seed: int) -> Matrix:
        generator = self.library.Generator(GPU).manual_seed(seed)
        return self.library.randn(rows, cols, device=GPU, generator=generator)

    def each(self, work: Callable[[slice], Result], pieces: list[slice]) -> list[Result]:
        return list(map(work, pieces))

    def release(self) -> None:
        self.library.cuda.empty_cache()
