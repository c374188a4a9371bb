"""The peers. Libraries are imported only when a row needs them."""

import re
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from arrays import GPU, Array
from machine import blas_handicap, blas_kernels


class Factors(NamedTuple):
    """A = U diag(values) V', with the vectors as columns, for one matrix or a stack of them."""

    u: Array
    values: Array
    v: Array


class Peer(ABC):
    """Made from a stack of matrices before the clock starts. Only `solve` is timed."""

    @abstractmethod
    def __init__(self, matrices: Array) -> None: ...

    @abstractmethod
    def solve(self) -> None: ...

    @abstractmethod
    def answer(self) -> Factors: ...

    @abstractmethod
    def description(self) -> str: ...

    def restore(self) -> None:
        """Puts back the input, if `solve` destroys it."""
        return

    def handicap(self) -> str:
        """Why this peer runs slower here than it should, if it does."""
        return blas_handicap()


class LapackPeer(Peer):
    """Calls SciPy's bare wrapper, which then neither checks nor copies its input."""

    def __init__(self, matrices: Array) -> None:
        from scipy.linalg import lapack

        self.lapack = lapack
        (self.matrix,) = matrices
        self.scratch = np.empty_like(self.matrix, order="F")

    def restore(self) -> None:
        self.scratch[...] = self.matrix

    def description(self) -> str:
        import scipy

        return f"LAPACK of SciPy {scipy.__version__}; {blas_kernels()}"

    @staticmethod
    def require_success(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"LAPACK returned the status {status}")


class Gesdd(LapackPeer):
    def __init__(self, matrices: Array) -> None:
        super().__init__(matrices)
        best_workspace, status = self.lapack.dgesdd_lwork(*self.matrix.shape, full_matrices=False)
        self.require_success(status)
        self.workspace = int(best_workspace)

    def solve(self) -> None:
        self.u, self.values, self.vt, status = self.lapack.dgesdd(
            self.scratch, full_matrices=False, lwork=self.workspace, overwrite_a=True
        )
        self.require_success(status)

    def answer(self) -> Factors:
        return Factors(self.u, self.values, self.vt.T)


class Gejsv(LapackPeer):
    def solve(self) -> None:
        rows, cols = self.matrix.shape
        # The routine has no workspace query, and runs unblocked code in the least that it accepts.
        workspace = 2 * cols**2 + 6 * cols + 128 * (rows + cols)
        # JOBA = 'C' is the cheapest mode that keeps small singular values to relative accuracy.
        self.scaled_values, self.u, self.v, self.scales, _, status = self.lapack.dgejsv(
            self.scratch, joba=0, jobp=0, lwork=workspace, overwrite_a=True
        )
        self.require_success(status)

    def answer(self) -> Factors:
        return Factors(self.u, self.scaled_values * (self.scales[0] / self.scales[1]), self.v)


def descending(values: Array, vectors: Array) -> Factors:
    return Factors(vectors[:, ::-1], values[::-1], vectors[:, ::-1])


class Syevd(LapackPeer):
    def solve(self) -> None:
        prefix = "s" if self.matrix.dtype == np.float32 else "d"
        routine = getattr(self.lapack, f"{prefix}syevd")
        self.values, self.vectors, status = routine(self.scratch, lower=True, overwrite_a=True)
        self.require_success(status)

    def answer(self) -> Factors:
        return descending(self.values, self.vectors)


class TorchEigh(Peer):
    """On the CPU, where PyTorch's wheels for x86 call MKL."""

    def __init__(self, matrices: Array) -> None:
        import torch

        self.torch = torch
        self.matrix = torch.from_numpy(matrices[0])

    def solve(self) -> None:
        self.result = self.torch.linalg.eigh(self.matrix)

    def answer(self) -> Factors:
        values, vectors = self.result
        return descending(values.numpy(), vectors.numpy())

    def description(self) -> str:
        mkl = re.search(r"Math Kernel Library Version ([\d.]+)", self.torch.__config__.show())
        library = f"MKL {mkl[1]}" if mkl else "no MKL"
        return f"PyTorch {self.torch.__version__} with {library} on {self.torch.get_num_threads()} threads"

    def handicap(self) -> str:
        return ""


class NumPy(Peer):
    def __init__(self, matrices: Array) -> None:
        self.matrices = matrices

    def solve(self) -> None:
        self.u, self.values, self.vt = np.linalg.svd(self.matrices, full_matrices=False)

    def answer(self) -> Factors:
        return Factors(self.u, self.values, self.vt.swapaxes(-1, -2))

    def description(self) -> str:
        return f"NumPy {np.__version__}; {blas_kernels()}"


class Torch(Peer):
    """Its matrices are on the GPU already, and its results stay there."""

    def __init__(self, matrices: Array) -> None:
        import torch

        self.torch = torch
        self.matrices = torch.from_numpy(matrices).to(GPU)

    def solve(self) -> None:
        self.result = self.torch.linalg.svd(self.matrices, full_matrices=False)
        self.torch.cuda.synchronize()

    def answer(self) -> Factors:
        u, values, vt = (part.cpu().numpy() for part in self.result)
        return Factors(u, values, vt.swapaxes(-1, -2))

    def description(self) -> str:
        return f"PyTorch {self.torch.__version__} on {self.torch.cuda.get_device_name()}"

    def handicap(self) -> str:
        return ""


PEERS: dict[str, type[Peer]] = {
    "LAPACK gesdd": Gesdd,
    "LAPACK gejsv": Gejsv,
    "LAPACK syevd": Syevd,
    "PyTorch eigh": TorchEigh,
    "NumPy": NumPy,
    "PyTorch": Torch,
}
