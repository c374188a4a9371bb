"""A table's PCA in float64, by two passes, and the distance of an answer from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from arrays import GPU, Array


@dataclass(frozen=True)
class Answer:
    variances: Array
    axes: Array  # One a row.


@dataclass(frozen=True)
class Reference:
    variances: Array  # Descending, and without those that centring makes zero.
    times_covariance: Callable[[Array], Array]

    def worst_error(self, answer: Answer) -> float:
        """The worst of the variances' relative errors, the axes' residuals and their loss of orthogonality.

        Residuals judge axes even where close variances leave them ill determined.
        """
        exact = self.variances[: len(answer.variances)]
        residuals = self.times_covariance(answer.axes) - exact[:, None] * answer.axes
        errors = [
            np.abs(answer.variances / exact - 1).max(),
            np.linalg.norm(residuals, axis=1).max() / exact[0],
            orthogonality_loss(answer.axes),
        ]
        return float(np.max(errors))

    def missed_variance(self, answer: Answer) -> float:
        """How much less variance the axes hold than as many exact ones, as a share of the latter's.

        Infinite for axes that are not orthonormal, or variances that are not roughly theirs.
        """
        held = (self.times_covariance(answer.axes) * answer.axes).sum(axis=1)
        if not (
            orthogonality_loss(answer.axes) < 1e-3 and np.allclose(answer.variances, held, rtol=0.25, atol=0)
        ):
            return math.inf
        basis = np.linalg.qr(answer.axes.T)[0].T  # So that an axis gains nothing from rounding up its length.
        best = self.variances[: len(basis)].sum()
        return float(1 - (self.times_covariance(basis) * basis).sum() / best)


def orthogonality_loss(axes: Array) -> float:
    return float(np.abs(axes @ axes.T - np.eye(len(axes))).max())


def reference_of(table: Array, *, on_gpu: bool) -> Reference:
    rows, cols = table.shape
    if rows <= cols:
        centred = (table - table.mean(axis=0, dtype=np.float64)) / math.sqrt(rows - 1)
        variances = np.linalg.svd(centred, compute_uv=False)[:-1] ** 2
        return Reference(variances, lambda axes: axes @ centred.T @ centred)
    covariance, ascending = gpu_covariance(table) if on_gpu and find_spec("torch") else cpu_covariance(table)
    return Reference(ascending[::-1], lambda axes: axes @ covariance)


def cpu_covariance(table: Array) -> tuple[Array, Array]:
    """The covariance matrix and its eigenvalues."""
    rows, cols = table.shape
    mean = table.mean(axis=0, dtype=np.float64)
    covariance = np.zeros((cols, cols))
    for block in np.array_split(table, math.ceil(table.size / 2**20)):
        centred = block - mean
        covariance += centred.T @ centred
    covariance /= rows - 1
    return covariance, np.linalg.eigvalsh(covariance)


def gpu_covariance(table: Array) -> tuple[Array, Array]:
    """The same, for tables that would keep a CPU busy for long."""
    import torch

    rows, cols = table.shape
    blocks = torch.from_numpy(table).to(GPU).split(2**26 // cols)
    mean = torch.stack([block.double().sum(dim=0) for block in blocks]).sum(dim=0) / rows
    covariance = torch.zeros(cols, cols, dtype=torch.float64, device=GPU)
    for block in blocks:
        centred = block.double() - mean
        covariance += centred.T @ centred
    covariance /= rows - 1
    return covariance.cpu().numpy(), torch.linalg.eigvalsh(covariance).cpu().numpy()
