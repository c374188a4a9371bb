"""Statistics by column, and outliers."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _native
from ._arguments import choice, flag, real, whole
from ._libraries import Array, library_of
from ._tables import REAL, as_table, column_names, dense_array, require_dense, weigh
from ._warnings import warn_of

__all__ = ["describe", "find_outliers"]

_FIGURES = ("mean", "std", "min", "lower_quartile", "median", "upper_quartile", "max")
_RULES = {rule: rule for rule in ("iqr", "sigma", "range", "mahalanobis", "grubbs", "dixon")}


class Description(NamedTuple):
    """What `describe` found. The figures have an entry for each column."""

    rows: int  # Of positive weight.
    weight: float
    mean: Array
    std: Array
    min: Array
    lower_quartile: Array
    median: Array
    upper_quartile: Array
    max: Array
    correlation: Array | None
    columns: Sequence[object] | None  # A data frame's names.

    def to_pandas(self) -> Any:
        """The figures as a data frame, with a row for each."""
        import pandas

        figures = [library_of(self.mean).to_numpy(getattr(self, name)) for name in _FIGURES]
        return pandas.DataFrame(figures, index=_FIGURES, columns=self.columns)


class Outliers(NamedTuple):
    """What `find_outliers` found."""

    rows: Array  # The odd rows' positions, ascending.
    low: Array | None  # Each column's least ordinary value, except for "mahalanobis".
    high: Array | None
    squared_distances: Array | None  # Every row's, for "mahalanobis".
    limit: float | None  # The critical value of the squared distance, of Grubbs' G or of Dixon's Q.


def _as_columns(X: Any) -> Any:
    """A series or a vector is one column."""
    if isinstance(X, (list, tuple)):
        X = dense_array(X)[0]
    if getattr(X, "ndim", 1 if hasattr(X, "to_frame") else 2) != 1:
        return X
    return X.to_frame() if hasattr(X, "to_frame") else X[:, None]


def describe(
    X: Any,
    *,
    sample_weight: Any = None,
    ddof: float = 1,
    correlation: bool = False,
    skip_missing: bool = False,
    device: object = None,
) -> Description:
    """Each column's mean, deviation, extremes and exact quartiles, in float64.

    `X` may be sparse, and its zeros count. Weights count as frequencies. `correlation=True` also finds the
    matrix of correlations. With `skip_missing`, a NaN is a missing cell, and not an error.
    """
    options: dict[str, object] = {
        "ddof": real("ddof", ddof),
        "correlation": flag("correlation", correlation),
        "skip_missing": flag("skip_missing", skip_missing),
    }
    X = _as_columns(X)
    table, names = weigh(as_table(X, REAL, device), sample_weight), column_names(X)
    rows, weight, figures, matrix, warnings = _native.describe(table.native, options)
    warn_of(warnings, names)
    mean, std, least, lower, median, upper, most = table.library.adopt(figures)
    matrix = table.library.adopt(matrix) if correlation else None
    return Description(rows, weight, mean, std, least, lower, median, upper, most, matrix, names)


def find_outliers(
    X: Any,
    rule: str = "iqr",
    *,
    factor: float | None = None,
    alpha: float | None = None,
    ranges: Mapping[Any, tuple[float | None, float | None]] | None = None,
    sample_weight: Any = None,
    ddof: float = 1,
    skip_missing: bool = False,
    device: object = None,
) -> Outliers:
    """The rows of a dense table that are odd by one rule.

    Parameters
    ----------
    rule : str
        "iqr": a cell over `factor` (1.5) interquartile ranges beyond the quartiles. "sigma": a cell over
        `factor` (3) deviations from the mean. "range": a cell outside `ranges`. "mahalanobis": a row beyond
        chi-squared's limit at `alpha` (0.001). "grubbs" and "dixon": those tests, at `alpha` (0.05).
    ranges : dict, optional
        From a column's name or position to its least and greatest ordinary value. None sets no limit.
    skip_missing : bool
        A NaN is then a missing cell, which is never odd.
    """
    X = _as_columns(X)
    table = weigh(require_dense(as_table(X, REAL, device), "find_outliers"), sample_weight)
    names = column_names(X)
    ends = {}
    for column, (low, high) in (ranges or {}).items():
        if isinstance(column, str) and column not in (names or ()):
            raise ValueError(f"ranges names {column!r}, which is not a column")
        index = names.index(column) if names and column in names else whole("a column of ranges", column, 0)
        ends[index] = (
            -math.inf if low is None else real("a range's end", low),
            math.inf if high is None else real("a range's end", high),
        )
    *arrays, limit, warnings = _native.outliers(
        table.native,
        choice("rule", rule, _RULES),
        None if factor is None else real("factor", factor),
        None if alpha is None else real("alpha", alpha),
        ends,
        real("ddof", ddof),
        flag("skip_missing", skip_missing),
    )
    warn_of(warnings, names)
    rows, lows, highs, distances = map(table.library.adopt, arrays)
    if rule == "mahalanobis":
        return Outliers(rows, None, None, distances, limit)
    return Outliers(rows, lows, highs, None, limit)
