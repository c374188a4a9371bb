"""Each column's mean, deviation, extremes and quartiles, then the correlations, as rows of one array."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from arrays import Array

PROBABILITIES = np.array([0, 0.25, 0.5, 0.75, 1])


def by_plain_calls(x: Array) -> Array:
    quantiles = np.quantile(x, PROBABILITIES, axis=0)
    return np.vstack([x.mean(axis=0), x.std(axis=0, ddof=1), quantiles, np.corrcoef(x, rowvar=False)])


def by_sorting_on_threads(x: Array, pool: ThreadPoolExecutor) -> Array:
    """NumPy's vectorised sort beats its selection, and lets other threads run."""
    rows, cols = x.shape
    columns = np.empty((cols, rows))
    means = np.empty(cols)
    positions = PROBABILITIES * (rows - 1)
    below, above = np.floor(positions).astype(int), np.ceil(positions).astype(int)

    def transpose(first: int) -> None:
        columns[:, first : first + 2048] = x[first : first + 2048].T

    def sort_and_centre(col: int) -> Array:
        ordered = np.sort(columns[col])
        means[col] = columns[col].mean()
        columns[col] -= means[col]
        quantiles: Array = ordered[below] + (ordered[above] - ordered[below]) * (positions - below)
        return quantiles

    list(pool.map(transpose, range(0, rows, 2048)))
    quantiles = np.array(list(pool.map(sort_and_centre, range(cols)))).T
    covariance = columns @ columns.T / (rows - 1)
    deviations = np.sqrt(covariance.diagonal())
    return np.vstack([means, deviations, quantiles, covariance / np.outer(deviations, deviations)])
