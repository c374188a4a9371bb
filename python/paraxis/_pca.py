"""Principal component analysis."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin

from . import _native
from ._arguments import Options, choice, flag, name_for, real, whole
from ._estimator import UNWEIGHTED, Transformer, fitted_array
from ._libraries import Array
from ._projection import SOLVERS, reconstruct, solver_options
from ._report import Report, pca_report
from ._tables import READ_IN, Table, as_table, on_host, require_dense

Self = TypeVar("Self", bound="PCA")


def _by_name(parameter: str, given: Any, X: Any) -> Any:
    """Puts pandas' labelled entries in the order of X's columns. Default labels say nothing of that."""
    if not hasattr(given, "axes") or not hasattr(X, "columns"):
        return given
    wanted = list(X.columns)

    def order_of(labels: list[Any]) -> list[int] | None:
        if labels == wanted:
            return list(range(len(labels)))
        if labels == list(range(len(labels))) and set(labels) != set(wanted):
            return None
        for name in wanted:
            if (count := labels.count(name)) != 1:
                raise ValueError(f"{parameter} has {count} entries named {name!r}, which is a column of X")
        return [labels.index(name) for name in wanted]

    orders = [order_of(list(labels)) for labels in given.axes]
    named = next(filter(None, orders), None)
    if named is None or len(set(given.shape)) > 1:
        return given
    return np.asarray(given)[np.ix_(*(order or named for order in orders))]  # A square's sides agree.


class PCA(ClassNamePrefixFeaturesOutMixin, Transformer[_native.Pca]):
    """Principal component analysis of a dense or sparse table.

    Parameters
    ----------
    n_components : int or float, optional
        How many axes to keep, or between 0 and 1 the share of the variance. By default, all.
    copy : bool
        X is neither copied nor overwritten, whichever this is.
    whiten : bool
        Scale the scores to unit variance.
    svd_solver : "auto", "full", "covariance_eigh", "arpack" or "randomized"
        "auto" takes the quickest route that is exact. "arpack" is block Lanczos.
    tol : float
        For Lanczos: the largest residual, relative to its variance. 0 asks for full accuracy.
    iterated_power, n_oversamples, power_iteration_normalizer
        For "randomized". The normalizer is "auto" or "QR".
    random_state : int, RandomState or Generator, optional
        For "randomized", and Lanczos' start.
    standardize : bool
        Divide each column by its deviation, which spares a scaled copy of X.
    column_weights : array of shape (n_features,), optional
        How many times each column's variance counts. A Series is matched to X's columns by name.
    metric : array of shape (n_features, n_features), optional
        Or a symmetric positive definite M. The components are then orthonormal in M, and the scores are
        `(X - mean_) / scale_ @ M @ components_.T`. It takes a dense X, and neither "arpack" nor "randomized".
        A DataFrame is matched by name.
    ddof : float
        Variances divide by the rows' total weight less this.
    device : str, optional
        "cuda" or "cuda:N" sends tables on the host to a GPU. By default the work is done where a table lies.

    Attributes
    ----------
    components_, explained_variance_, explained_variance_ratio_, singular_values_, mean_, noise_variance_
        As in scikit-learn, but read-only.
    n_components_, n_samples_, n_features_in_, feature_names_in_
        Likewise.
    scale_ : array of shape (n_features,)
        What each centred column is divided by.
    """

    _compiled = _native.Pca
    __metadata_request__fit = __metadata_request__partial_fit = UNWEIGHTED
    _built_in = ("whiten",)
    _awaits_solution = False

    def __init__(
        self,
        n_components: float | None = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: object = None,
        standardize: bool = False,
        column_weights: Any = None,
        metric: Any = None,
        ddof: float = 1,
        device: object = None,
    ) -> None:
        self.n_components = n_components
        self.copy = copy
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state
        self.standardize = standardize
        self.column_weights = column_weights
        self.metric = metric
        self.ddof = ddof
        self.device = device

    def fit(self: Self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Finds the axes of X. Weights count as frequencies."""
        self._fit(X, sample_weight)
        return self

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Array:
        """Fits, and returns the rows' scores."""
        table = self._fit(X, sample_weight)
        return table.library.adopt(self._model.transform(table.native))

    def partial_fit(self: Self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Adds any number of dense rows. The model is that of all the rows so far. It cannot follow `fit`."""
        if self.svd_solver in ("arpack", "randomized"):
            raise ValueError(
                f"partial_fit cannot use svd_solver={self.svd_solver!r}, which reads all rows again"
            )
        table, earlier = self._next_table(X, sample_weight)
        model = _native.Pca.partial_fit(
            require_dense(table, "partial_fit").native, self._options(table, X), earlier
        )
        if earlier is None:
            self._adopt(model, X, table)
        self._model, self._awaits_solution = model, True
        self._settle()
        return self

    def transform(self, X: Any) -> Array:
        """The rows' scores on the axes."""
        model = self._fitted()
        self._require_settled()
        table = self._later_table(X, model)
        return table.library.adopt(model.transform(table.native))

    def inverse_transform(self, X: Any) -> Array:
        """The rows that have these scores, in the table's own units."""
        self._require_settled()
        return reconstruct(self._fitted(), X, self.device)

    def report(self, X: Any, *, groups: Any = None, sample_weight: Any = None, title: str = "PCA") -> Report:
        """An interactive page on the axes, which shows itself in a notebook.

        X and any weights are those of the fit, and X is dense. `groups` has a label for each row.
        """
        model = self._fitted()
        self._check_names(X)
        return pca_report(model, X, groups, sample_weight, title)

    # The probabilistic model's few formulas are scikit-learn's own, on NumPy's arrays.

    def get_covariance(self) -> Array:
        """The covariance matrix of the probabilistic model."""
        return self._in_sklearn().get_covariance()

    def get_precision(self) -> Array:
        """Its inverse."""
        return self._in_sklearn().get_precision()

    def score_samples(self, X: Any) -> Array:
        """Each row's log-likelihood under the probabilistic model."""
        table = require_dense(self._later_table(X, self._fitted()), "score_samples")
        return table.library.from_numpy(
            self._in_sklearn().score_samples(on_host(table.array, self._model.dtype))
        )

    def score(self, X: Any, y: object = None) -> float:
        """Their mean."""
        return float(self.score_samples(X).mean())

    @fitted_array
    def components_(self) -> Any:
        return self._fitted().components

    @fitted_array
    def explained_variance_(self) -> Any:
        return self._fitted().variances

    @fitted_array
    def explained_variance_ratio_(self) -> Any:
        return self._fitted().variance_ratio

    @fitted_array
    def singular_values_(self) -> Any:
        model = self._counted()
        return np.asarray(model.deviations) * (model.weight - model.options["ddof"]) ** 0.5

    @fitted_array
    def mean_(self) -> Any:
        return self._fitted().mean

    @fitted_array
    def scale_(self) -> Any:
        return self._fitted().scale

    @property
    def n_components_(self) -> int:
        return self._fitted().axes

    @property
    def n_samples_(self) -> int:
        return self._counted().rows

    @property
    def noise_variance_(self) -> float:
        model = self._counted()
        variances, shares = on_host(model.variances), on_host(model.variance_ratio)
        dropped = min(model.rows, model.inputs) - model.axes
        if dropped <= 0 or shares[0] == 0:
            return 0.0
        return max(float(variances[0] / shares[0] - variances.sum()), 0.0) / dropped

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _fit(self, X: Any, sample_weight: Any) -> Table:
        table = self._training_table(X, sample_weight)
        rows, cols = table.shape
        if rows == 1:
            raise ValueError("PCA needs at least 2 rows, and X has 1 sample")
        options = self._options(table, X)
        if options.get("components") == rows <= cols and sample_weight is None:
            # The last of so many axes has no variance, and the library gives it only among all.
            del options["components"]
            if options.get("method") in ("randomized", "lanczos"):
                del options["method"]
        model = _native.Pca.fit(table.native, options)
        self._adopt(model, X, table)
        self._awaits_solution = False
        self._settle()
        self._warn(model)
        return table

    def _options(self, table: Table, X: Any) -> Options:
        method = choice("svd_solver", self.svd_solver, SOLVERS)
        options = solver_options(self, method, table)
        flag("copy", self.copy)
        options["whiten"] = flag("whiten", self.whiten)
        options["standardize"] = flag("standardize", self.standardize)
        options["ddof"] = real("ddof", self.ddof)
        options["null_axis"] = True
        count = self.n_components
        if isinstance(count, (int, Integral)):
            options["components"] = whole("n_components", count)
        elif count is not None:
            if isinstance(count, str) or not 0 < real("n_components", count) < 1:
                raise ValueError(
                    f"n_components must be None, a count, or a share between 0 and 1, not {count!r}"
                )
            options["variance_share"] = float(count)
        elif method in ("randomized", "lanczos"):
            options["components"] = min(table.shape) - (method == "lanczos")
        if self.iterated_power != "auto":
            options["power_steps"] = whole("iterated_power", self.iterated_power, 0)
        elif method == "randomized" and (count or np.inf) < 0.1 * min(table.shape):
            options["power_steps"] = 7
        if self.column_weights is not None:
            options["column_weights"] = (
                on_host(_by_name("column_weights", self.column_weights, X)).ravel().tolist()
            )
        if self.metric is not None:
            options["metric"] = as_table(
                on_host(_by_name("metric", self.metric, X)), READ_IN["float64"]
            ).native
        return options

    def _fitted(self) -> _native.Pca:
        model = super()._fitted()
        if self._awaits_solution:
            model.solve()
            self._awaits_solution = False
            self._warn(model)
        return model

    def _counted(self) -> _native.Pca:
        if (model := self._fitted()).rows == 0:
            raise AttributeError("this model's file does not say how many rows it was fitted to")
        return model

    def _in_sklearn(self) -> Any:
        from sklearn.decomposition import PCA

        model = self._fitted()
        if (on_host(model.scale) != 1).any() or model.options["metric"] is not None:
            raise ValueError(
                "the probabilistic model is not defined with standardize or column_weights, or with a metric"
            )
        twin = PCA(whiten=model.options["whiten"])
        twin.components_, twin.mean_ = np.asarray(model.components), np.asarray(model.mean)
        twin.explained_variance_, twin.noise_variance_ = np.asarray(model.variances), self.noise_variance_
        twin.n_components_ = model.axes
        return twin

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        share = options["variance_share"]
        return {
            "n_components": options["components"] or (None if share == 1 else share),
            "svd_solver": name_for(options["method"], SOLVERS),
            "tol": options["tol"] or 0.0,
            "iterated_power": options["power_steps"] if options["method"] == "randomized" else "auto",
            "n_oversamples": max(options["oversampling"], 1),
            "random_state": options["seed"] % 2**63 or None,
            "column_weights": options["column_weights"] or None,
            "metric": None if options["metric"] is None else on_host(options["metric"]),
            **{name: options[name] for name in ("whiten", "standardize", "ddof")},
        }
