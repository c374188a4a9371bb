"""PCA, SVD, k-means and correntropy filters, on CPUs and NVIDIA GPUs.

The estimators follow scikit-learn, which is imported when the first of them is. The functions follow
`numpy.linalg`, and need only NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import linalg
from ._devices import cuda_available
from ._native import version as __version__
from ._progress import progress
from ._warnings import ParaxisWarning
from .centroids import batched_kmeans, nearest_centroids
from .linalg import eigh, eigvalsh, lstsq, pinv, svd, svdvals
from .stats import describe, find_outliers

if TYPE_CHECKING:
    from .cluster import KMeans
    from .decomposition import PCA, TruncatedSVD
    from .filters import CMACE, MACE
    from .models import load, save
    from .preprocessing import MinMaxScaler, StandardScaler

__all__ = [
    "CMACE",
    "MACE",
    "PCA",
    "KMeans",
    "MinMaxScaler",
    "ParaxisWarning",
    "StandardScaler",
    "TruncatedSVD",
    "__version__",
    "batched_kmeans",
    "cuda_available",
    "describe",
    "eigh",
    "eigvalsh",
    "find_outliers",
    "linalg",
    "load",
    "lstsq",
    "nearest_centroids",
    "pinv",
    "progress",
    "save",
    "svd",
    "svdvals",
]

_ON_DEMAND = {
    "cluster": ["KMeans"],
    "decomposition": ["PCA", "TruncatedSVD"],
    "filters": ["CMACE", "MACE"],
    "models": ["load", "save"],
    "preprocessing": ["MinMaxScaler", "StandardScaler"],
}


def _import_on_demand(name: str) -> object:
    for module, names in _ON_DEMAND.items():
        if name == module:
            return import_module(f".{module}", __name__)
        if name in names:
            globals()[name] = getattr(import_module(f".{module}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module 'paraxis' has no attribute {name!r}")


if not TYPE_CHECKING:  # A type checker would take any name for one of ours.
    __getattr__ = _import_on_demand


def __dir__() -> list[str]:
    return [*__all__, *_ON_DEMAND]
