"""Scalers, after `sklearn.preprocessing`. Unlike those, they refuse NaN."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from . import _native
from ._arguments import Options, flag, real
from ._estimator import UNWEIGHTED, Transformer, fitted_array
from ._libraries import Array
from ._sparse import compressed
from ._tables import READ_IN, Table, as_table, require_dense
from ._warnings import warn_of

__all__ = ["MinMaxScaler", "StandardScaler"]

Self = TypeVar("Self", bound="_Scaler")

# As in scikit-learn, a column that varies only by the rounding of doubles is not scaled up.
_ROUNDING = {"constant_tolerance": 8 * np.finfo(float).eps.item()}
_CANNOT_CENTRE = "Cannot center sparse matrices: pass `with_mean=False` instead. PCA centres them implicitly."


class _Scaler(OneToOneFeatureMixin, Transformer["_native.Scaler"]):
    copy: bool

    def fit(self: Self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Learns each column's map. Weights count as frequencies."""
        return self._extend(X, self._training_table(X, sample_weight), None)

    def partial_fit(self: Self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Adds rows. The model is that of all the rows since the last `fit`, and of its rows too."""
        return self._extend(X, *self._next_table(X, sample_weight))

    @property
    def n_samples_seen_(self) -> float:
        if (weight := self._fitted().weight) == 0:
            raise AttributeError("this model's file does not say how many rows it was fitted to")
        return int(weight) if weight.is_integer() else weight

    def _widths(self) -> Array:
        return np.asarray(self._fitted().maximum) - np.asarray(self._model.minimum)

    def _varies(self) -> Array:
        model = self._fitted()
        magnitudes = np.maximum(np.abs(model.minimum), np.abs(model.maximum))
        return self._widths() > model.options["constant_tolerance"] * magnitudes

    def _options(self, table: Table) -> Options:
        raise NotImplementedError

    def _extend(self: Self, X: Any, table: Table, earlier: _native.Scaler | None) -> Self:
        flag("copy", self.copy)
        model = self._compiled.fit(table.native, self._options(table) | _ROUNDING, earlier)
        if earlier is None:
            self._adopt(model, X, table)
        self._model = model
        self._settle()
        # scikit-learn's scalers too take a constant column in silence.
        warn_of([each for each in model.warnings if each[0] != "constant_columns"])
        return self

    def _apply(self, X: Any, is_inverse: bool, copy: bool) -> Array:
        model = self._fitted()
        if not is_inverse:
            self._check_names(X)
        table = self._check_width(as_table(X, READ_IN[model.dtype], self.device))
        require_dense(table, type(self).__name__)
        in_place = not copy and table.array is X and _can_overwrite(table, model.dtype)
        scaled = model.apply(table.native, is_inverse, in_place)
        return X if in_place else table.library.adopt(scaled)


def _can_overwrite(table: Table, dtype: str) -> bool:
    x = table.array
    return isinstance(x, np.ndarray) and x.dtype == dtype and x.flags.behaved and x.flags.forc


class StandardScaler(_Scaler):
    """Gives each column a mean of 0 and a variance of 1.

    Parameters
    ----------
    copy : bool
        If False, a contiguous NumPy array of the model's type is scaled in place.
    with_mean, with_std : bool
        Whether to centre, and whether to scale. A sparse table needs `with_mean=False`, and stays sparse.
    ddof : float
        Variances divide by the rows' total weight less this.
    device : str, optional
        "cuda" or "cuda:N" sends tables on the host to a GPU. By default the work is done where a table lies.

    Attributes
    ----------
    mean_, var_, scale_, n_samples_seen_, n_features_in_, feature_names_in_
        As in scikit-learn, but read-only, and in the model's type.
    """

    _compiled = _native.StandardScaler
    _built_in = ("with_mean", "with_std")

    def __init__(
        self,
        *,
        copy: bool = True,
        with_mean: bool = True,
        with_std: bool = True,
        ddof: float = 0,
        device: object = None,
    ) -> None:
        self.copy = copy
        self.with_mean = with_mean
        self.with_std = with_std
        self.ddof = ddof
        self.device = device

    def transform(self, X: Any, copy: bool | None = None) -> Array:
        """The scaled rows."""
        return self._map(X, False, copy)

    def inverse_transform(self, X: Any, copy: bool | None = None) -> Array:
        """Takes scaled rows, such as centroids, back to the table's units."""
        return self._map(X, True, copy)

    @fitted_array
    def mean_(self) -> Any:
        options = self._fitted().options
        return self._model.mean if options["centre"] or options["scale"] else None

    @fitted_array
    def scale_(self) -> Any:
        return self._model.scale if self._fitted().options["scale"] else None

    @fitted_array
    def var_(self) -> Any:
        model = self._fitted()
        return np.asarray(model.scale) ** 2 * self._varies() if model.options["scale"] else None

    def _options(self, table: Table) -> Options:
        if flag("with_mean", self.with_mean) and table.sparse is not None:
            raise ValueError(_CANNOT_CENTRE)
        return {
            "centre": bool(self.with_mean),
            "scale": flag("with_std", self.with_std),
            "ddof": real("ddof", self.ddof),
        }

    def _map(self, X: Any, is_inverse: bool, copy: bool | None) -> Array:
        self._require_settled()
        if type(X) is np.ndarray or (rows := compressed(X, needs_rows=True)) is None:
            return self._apply(X, is_inverse, self.copy if copy is None else copy)
        model = self._fitted()
        if model.options["centre"]:
            raise ValueError(_CANNOT_CENTRE)
        if not is_inverse:
            self._check_names(X)
        table = self._check_width(as_table(rows.matrix, frozenset({model.dtype})))
        _native.check_sparse(table.native)
        scales = table.library.adopt(model.scale)[rows.indices]
        return rows.with_values(table.array * scales if is_inverse else table.array / scales)

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"with_mean": options["centre"], "with_std": options["scale"], "ddof": options["ddof"]}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = not self.with_mean
        return tags


class MinMaxScaler(_Scaler):
    """Maps each column of a dense table to a range.

    Parameters
    ----------
    feature_range : (low, high)
    copy : bool
        If False, a contiguous NumPy array of the model's type is scaled in place.
    clip : bool
        Keep new rows within the range. Such a scaler can be pickled, but not saved: C++ would not clip.
    device : str, optional
        "cuda" or "cuda:N" sends tables on the host to a GPU. By default the work is done where a table lies.

    Attributes
    ----------
    min_, scale_, data_min_, data_max_, data_range_, n_samples_seen_, n_features_in_, feature_names_in_
        As in scikit-learn, but read-only.
    """

    _compiled = _native.MinMaxScaler
    __metadata_request__fit = __metadata_request__partial_fit = UNWEIGHTED

    def __init__(
        self,
        feature_range: tuple[float, float] = (0, 1),
        *,
        copy: bool = True,
        clip: bool = False,
        device: object = None,
    ) -> None:
        self.feature_range = feature_range
        self.copy = copy
        self.clip = clip
        self.device = device

    def transform(self, X: Any) -> Array:
        """The scaled rows."""
        scaled = self._apply(X, False, self.copy)
        if not self.clip:
            return scaled
        ends = self._model.options["low"], self._model.options["high"]
        return scaled.clip(*ends, out=scaled) if isinstance(scaled, np.ndarray) else scaled.clip(*ends)

    def inverse_transform(self, X: Any) -> Array:
        """Takes scaled rows, such as centroids, back to the table's units."""
        return self._apply(X, True, self.copy)

    @fitted_array
    def data_min_(self) -> Any:
        return self._fitted().minimum

    @fitted_array
    def data_max_(self) -> Any:
        return self._fitted().maximum

    @fitted_array
    def data_range_(self) -> Any:
        return self._widths()

    @fitted_array
    def scale_(self) -> Any:
        return self._factors()

    @fitted_array
    def min_(self) -> Any:
        return self._fitted().options["low"] - np.asarray(self._model.minimum) * self._factors()

    def _factors(self) -> Array:
        widths, options = self._widths(), self._model.options
        span = options["high"] - options["low"]
        of_constants = np.full_like(widths, span if options["stretch_constants"] else 1)
        return np.divide(span, widths, out=of_constants, where=self._varies())

    def _options(self, table: Table) -> Options:
        require_dense(table, "MinMaxScaler")
        flag("clip", self.clip)
        if np.shape(self.feature_range) != (2,):
            raise ValueError(f"feature_range must be a pair of numbers, not {self.feature_range!r}")
        return {
            "low": real("feature_range", self.feature_range[0]),
            "high": real("feature_range", self.feature_range[1]),
            "stretch_constants": True,
        }

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"feature_range": (options["low"], options["high"])}

    def _extras(self) -> dict[str, Any]:
        if self.clip:
            raise ValueError("a saved model cannot clip; set clip=False, or pickle the scaler")
        return {}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags
