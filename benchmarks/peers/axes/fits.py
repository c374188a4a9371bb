"""The peers for a few axes. Each copies the table off the clock, and gives a function for one whole fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version

import numpy as np
from scipy.sparse import csr_matrix, issparse

from arrays import GPU
from machine import blas_handicap, blas_kernels
from vectors.places import Matrix


@dataclass(frozen=True)
class Peer:
    fits: list[
        Callable[[], Matrix]
    ]  # Ways to call it, of which the quickest counts. Each gives the variances.
    description: str
    handicap: str = ""


def scikit_learn(table: Matrix, axes: int, solver: str) -> Peer:
    from sklearn.decomposition import PCA

    model = PCA(axes, svd_solver=solver, random_state=0)
    description = f"scikit-learn {version('scikit-learn')}; {blas_kernels()}"
    return Peer([lambda: model.fit(table).explained_variance_], description, blas_handicap())


def pca_lowrank(table: Matrix, axes: int) -> Peer:
    import torch

    if issparse(table):  # It takes no compressed rows.
        arrays = (torch.from_numpy(array).to(GPU) for array in (table.indptr, table.indices, table.data))
        table = torch.sparse_csr_tensor(*arrays, table.shape).to_sparse_coo().coalesce()
    torch.manual_seed(0)

    def fit() -> Matrix:
        return torch.pca_lowrank(table, q=axes, niter=4)[1].cpu().double().numpy() ** 2 / (len(table) - 1)

    return Peer([fit], f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")


def flashlib(table: Matrix, axes: int, tolerance: float | None) -> Peer:
    from flashlib import flash_pca

    rows = len(table)
    centred = table - table.mean(0)

    def fit() -> Matrix:
        return flash_pca(centred, axes, tol=tolerance)[0].cpu().double().numpy() * rows / (rows - 1)

    return Peer([fit], f"FlashLib {version('flashlib')}, with PyTorch {version('torch')}")


def cupy_svds(table: csr_matrix, axes: int) -> Peer:
    import cupy
    from cupyx.scipy import sparse
    from cupyx.scipy.sparse.linalg import LinearOperator, svds

    resident = sparse.csr_matrix(table)
    rows = table.shape[0]

    def fit(*, copies: bool) -> Matrix:
        turned = resident.T.tocsr() if copies else resident.T
        mean = turned @ cupy.ones(rows, np.float32) / rows

        def apply(v: Matrix) -> Matrix:
            return resident @ v - mean @ v

        def adjoint(u: Matrix) -> Matrix:
            return (turned @ u).ravel() - mean * u.sum()

        centred = LinearOperator(table.shape, apply, rmatvec=adjoint, matmat=apply, dtype=np.float32)
        return svds(centred, axes)[1].get().astype(np.float64) ** 2 / (rows - 1)

    return Peer([partial(fit, copies=copies) for copies in (False, True)], f"CuPy {cupy.__version__}")


PEERS: dict[str, Callable[[Matrix, int], Peer]] = {
    "scikit-learn": partial(scikit_learn, solver="auto"),
    "scikit-learn ARPACK": partial(scikit_learn, solver="arpack"),
    "PyTorch pca_lowrank": pca_lowrank,
    "FlashLib approximate": partial(flashlib, tolerance=1e-3),
    "FlashLib exact": partial(flashlib, tolerance=None),
    "CuPy svds": cupy_svds,
}
