"""k-means, after `sklearn.cluster`."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin
from sklearn.utils import check_random_state

from . import _native
from ._arguments import flag, whole
from ._estimator import Transformer, fitted_array
from ._kmeans_options import kmeans_options, kmeans_parameters
from ._libraries import Array
from ._progress import progress
from ._tables import Table, weigh
from .centroids import Nearest, nearest_in

__all__ = ["KMeans"]


class KMeans(ClassNamePrefixFeaturesOutMixin, ClusterMixin, Transformer[_native.Kmeans]):
    """k-means of a dense or sparse table. Labels are exactly the nearest centroids, and no cluster is empty.

    Parameters
    ----------
    n_clusters : int
        At most the number of distinct rows.
    init : "auto", "k-means++", "k-means||", "random", a callable or an array of centroids
        "auto" suits the size of the job.
    n_init : int or "auto"
        "auto" takes ten starts for a small job, and one for a large one or for given centroids.
    max_iter, tol, random_state
        As in scikit-learn.
    verbose : int
        Show progress, and the result.
    copy_x : bool
        X is neither copied nor changed, whichever this is.
    algorithm : "auto", "lloyd", "elkan" or "moving_average"
        "auto" takes moving averages for a large job. "lloyd" and "elkan" both take exact steps.
    centroid : "mean", "spherical" or "geometric"
        "spherical" clusters by cosine.
    passes, batch_size : int, optional
        For moving averages: how often the table is read, and the rows in a step.
    max_cluster_size : int, optional
        No cluster of `labels_` gets more rows than this.
    device : str, optional
        "cuda" or "cuda:N" sends tables on the host to a GPU. By default the work is done where a table lies.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As in scikit-learn. The centres are read-only.
    """

    _compiled = _native.Kmeans

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "auto",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: object = None,
        copy_x: bool = True,
        algorithm: str = "auto",
        centroid: str = "mean",
        passes: int | None = None,
        batch_size: int | None = None,
        max_cluster_size: int | None = None,
        device: object = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.centroid = centroid
        self.passes = passes
        self.batch_size = batch_size
        self.max_cluster_size = max_cluster_size
        self.device = device

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> "KMeans":
        """Clusters the rows of X. Weights count as frequencies."""
        self._fit(X, sample_weight)
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Array:
        """Fits, and returns `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Array:
        """Fits, and returns each row's distance to each centroid."""
        table = self._fit(X, sample_weight)
        return table.library.adopt(self._model.transform(table.native))

    def predict(self, X: Any) -> Array:
        """Each row's nearest centroid."""
        model = self._fitted()
        table = self._later_table(X, model)
        return table.library.adopt(model.predict(table.native))

    def transform(self, X: Any) -> Array:
        """Each row's Euclidean distance to each centroid."""
        model = self._fitted()
        table = self._later_table(X, model)
        return table.library.adopt(model.transform(table.native))

    def nearest(self, X: Any, m: int = 1) -> Nearest:
        """The labels and distances of each row's `m` nearest centroids, without a matrix of all distances."""
        model = self._fitted()
        return nearest_in(model, self._later_table(X, model), m)

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """Minus the inertia of X."""
        model = self._fitted()
        return -model.inertia_of(weigh(self._later_table(X, model), sample_weight).native)

    @fitted_array
    def cluster_centers_(self) -> Any:
        return self._fitted().centroids

    @property
    def inertia_(self) -> float:
        return self._fitted().inertia

    @property
    def n_iter_(self) -> int:
        return self._fitted().iterations

    @property
    def _n_features_out(self) -> int:
        return self._fitted().clusters

    def _fit(self, X: Any, sample_weight: Any) -> Table:
        table = self._training_table(X, sample_weight)
        flag("copy_x", self.copy_x)
        verbose = self.verbose if isinstance(self.verbose, bool) else whole("verbose", self.verbose, 0)
        if table.shape[0] < whole("n_clusters", self.n_clusters):
            raise ValueError(f"n_samples={table.shape[0]} should be >= n_clusters={self.n_clusters}.")
        with progress() if verbose else nullcontext():
            fits = (_native.Kmeans.fit(table.native, kmeans_options(each)) for each in self._starts(table))
            model, labels = min(fits, key=lambda fit: fit[0].inertia)
        self._adopt(model, X, table)
        self.labels_ = table.library.adopt(labels)
        if verbose:
            print(f"Inertia {model.inertia:.6g} after {model.iterations} iterations.")
        self._warn(model)
        return table

    def _starts(self, table: Table) -> list[Mapping[str, Any]]:
        """The parameters of each fit. Only a callable `init` needs more than one."""
        if not callable(self.init):
            return [self.__dict__]
        rows = table.array if table.sparse is None else table.sparse.matrix
        state = check_random_state(self.random_state)
        count = 10 if self.n_init == "auto" else whole("n_init", self.n_init)
        return [
            {**self.__dict__, "init": self.init(rows, self.n_clusters, random_state=state)}
            for _ in range(count)
        ]

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return kmeans_parameters(options)
