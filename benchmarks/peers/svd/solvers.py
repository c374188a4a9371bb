"""The peers. Libraries are imported only when a row needs them."""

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
    "NumPy": NumPy,
    "PyTorch": Torch,
}
