"""PCA and the truncated SVD, after `sklearn.decomposition`."""

from ._pca import PCA
from ._truncated_svd import TruncatedSVD

__all__ = ["PCA", "TruncatedSVD"]

PCA.__module__ = TruncatedSVD.__module__ = __name__  # Pickles name this module, whose name is promised.
