"""The peers, each as its users would call it. Libraries are imported only when a row needs them."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from arrays import GPU, Array
from machine import blas_handicap, blas_kernels
from pca.reference import Answer


class Peer(ABC):
    """Made from a table before the clock starts. Only `fit` is timed."""

    name: str

    @abstractmethod
    def __init__(self, table: Array) -> None: ...

    @abstractmethod
    def fit(self) -> None: ...

    @abstractmethod
    def answer(self) -> Answer: ...

    @abstractmethod
    def description(self) -> str: ...

    def handicap(self) -> str:
        """Why this peer runs slower here than it should, if it does."""
        return ""


class ScikitLearn(Peer):
    name = "scikit-learn"

    def __init__(self, table: Array) -> None:
        from sklearn.decomposition import PCA

        self.table = table
        self.model = PCA()

    def fit(self) -> None:
        self.model.fit(self.table)

    def answer(self) -> Answer:
        kept = len(self.table) - 1  # It also returns the axis that centring takes from a wide table.
        return Answer(
            self.model.explained_variance_[:kept].astype(np.float64),
            self.model.components_[:kept].astype(np.float64),
        )

    def description(self) -> str:
        import sklearn

        return f"scikit-learn {sklearn.__version__}; {blas_kernels()}"

    def handicap(self) -> str:
        return blas_handicap()


class Incremental(ScikitLearn):
    name = "IncrementalPCA"

    def __init__(self, table: Array) -> None:
        from sklearn.decomposition import IncrementalPCA

        self.table = table
        self.model = IncrementalPCA(batch_size=50_000)


class TorchPeer(Peer):
    """Its table is on the GPU already, and its results stay there."""

    def __init__(self, table: Array) -> None:
        import torch

        torch.manual_seed(0)
        self.torch = torch
        self.table = torch.from_numpy(table).to(GPU)

    @abstractmethod
    def solve(self) -> tuple[Any, Any]:
        """Variances in any order, and their axes as columns."""

    def fit(self) -> None:
        self.variances, self.axes = self.solve()
        self.torch.cuda.synchronize()

    def answer(self) -> Answer:
        order = self.variances.argsort(descending=True)
        return Answer(self.variances[order].double().cpu().numpy(), self.axes.T[order].double().cpu().numpy())

    def description(self) -> str:
        return f"PyTorch {self.torch.__version__} on {self.torch.cuda.get_device_name()}"


class TorchGram(TorchPeer):
    name = "PyTorch"

    def solve(self) -> tuple[Any, Any]:
        centred = self.table - self.table.mean(dim=0)
        squares, axes = self.torch.linalg.eigh(centred.T @ centred)
        return squares / (len(centred) - 1), axes


class TorchLowRank(TorchPeer):
    name = "PyTorch pca_lowrank"

    def solve(self) -> tuple[Any, Any]:
        _, singular_values, axes = self.torch.pca_lowrank(self.table, q=20, niter=4)
        return singular_values**2 / (len(self.table) - 1), axes


PEERS: dict[str, type[Peer]] = {
    "scikit_learn": ScikitLearn,
    "incremental": Incremental,
    "torch_gram": TorchGram,
    "torch_lowrank": TorchLowRank,
}
