"""The truncated SVD."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin

from . import _native
from ._arguments import choice, name_for, whole
from ._estimator import Transformer, fitted_array
from ._libraries import Array
from ._projection import SOLVERS, reconstruct, solver_options
from ._tables import REAL, Table, on_host

_ALGORITHMS = {name: SOLVERS[name] for name in ("auto", "arpack", "randomized")}


class TruncatedSVD(ClassNamePrefixFeaturesOutMixin, Transformer[_native.Svd]):
    """The leading singular vectors of a dense or sparse table, which is not centred.

    Parameters
    ----------
    n_components : int
    algorithm : "auto", "arpack" or "randomized"
        "auto" takes the quickest route that is exact; scikit-learn's default is "randomized".
    n_iter, n_oversamples, power_iteration_normalizer
        For "randomized". The normalizer is "auto" or "QR".
    random_state, tol, device
        As for `PCA`.

    Attributes
    ----------
    components_, singular_values_, explained_variance_, explained_variance_ratio_
        As in scikit-learn, but read-only.
    n_features_in_, feature_names_in_
        Likewise.
    """

    _compiled = _native.Svd
    _reads = REAL
    _explained: Mapping[str, Any]

    def __init__(
        self,
        n_components: int = 2,
        *,
        algorithm: str = "auto",
        n_iter: int = 5,
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: object = None,
        tol: float = 0.0,
        device: object = None,
    ) -> None:
        self.n_components = n_components
        self.algorithm = algorithm
        self.n_iter = n_iter
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state
        self.tol = tol
        self.device = device

    def fit(self, X: Any, y: object = None) -> "TruncatedSVD":
        """Finds the leading right singular vectors of X."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Array:
        """Fits, and returns the rows' coordinates along the vectors."""
        table = self._fit(X)
        return table.library.adopt(self._projection.transform(table.native))

    def transform(self, X: Any) -> Array:
        """The rows' coordinates along the vectors."""
        table = self._later_table(X, self._fitted())
        return table.library.adopt(self._projection.transform(table.native))

    def inverse_transform(self, X: Any) -> Array:
        """The dense rows that have these coordinates."""
        self._fitted()
        return reconstruct(self._projection, X, self.device)

    @fitted_array
    def components_(self) -> Any:
        self._fitted()
        return self._projection.components

    @fitted_array
    def singular_values_(self) -> Any:
        return self._fitted().values

    @fitted_array
    def explained_variance_(self) -> Any:
        return self._explained_squares(as_shares=False)

    @fitted_array
    def explained_variance_ratio_(self) -> Any:
        return self._explained_squares(as_shares=True)

    @property
    def _n_features_out(self) -> int:
        return len(self.singular_values_)

    def _fit(self, X: Any) -> Table:
        table = self._training_table(X)
        rows, cols = table.shape
        options = solver_options(self, choice("algorithm", self.algorithm, _ALGORITHMS), table)
        if (count := whole("n_components", self.n_components)) > min(rows, cols):
            raise ValueError(f"n_components is {count}, but X has n_samples = {rows} and n_features = {cols}")
        options |= {"components": count, "power_steps": whole("n_iter", self.n_iter, 0)}
        model, of_u, of_columns = _native.Svd.fit(table.native, options)
        spreads, total = on_host(of_u) * on_host(model.values), math.hypot(*on_host(of_columns))
        self._adopt(model, X, table)
        self._restore({"deviations": spreads.tolist(), "total_deviation": total})
        self._warn(model)
        return table

    def _explained_squares(self, as_shares: bool) -> Array:
        """Deviations are what is kept, since they are in range where their squares are not."""
        dtype = self._fitted().dtype
        if not self._explained:
            raise AttributeError("this model's file does not hold the variances that it explains")
        unit = self._explained["total_deviation"] if as_shares else 1
        return ((np.array(self._explained["deviations"]) / (unit or 1)) ** 2).astype(dtype)

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "n_components": options["components"],
            "algorithm": name_for(options["method"], _ALGORITHMS),
            "n_iter": options["power_steps"],
            "n_oversamples": max(options["oversampling"], 1),
            "random_state": options["seed"] % 2**63 or None,
            "tol": options["tol"] or 0.0,
        }

    def _extras(self) -> dict[str, Any]:
        return dict(self._explained)

    def _restore(self, extras: Mapping[str, Any]) -> None:
        self._explained, self._projection = extras, self._model.projection()
        if self.n_components is None:
            self.n_components = self._projection.axes

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_projection"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_model" in state:
            self._restore(self._explained)
