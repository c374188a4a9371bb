"""CMACE in NumPy and SciPy, by the eigenvectors of the kernel's table. A filter is a d x 256 table."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import fft, linalg

from arrays import Array

LEVELS = 256
TOLERANCE = 1e-14  # The same bound on the kernel's error as paraxis has by default.


def kernel_features(sigma: float) -> Array:
    """A row for each of the fewest eigenvectors that meet the tolerance."""
    levels = np.arange(LEVELS)
    values, vectors = linalg.eigh(np.exp(-0.5 * ((levels[:, None] - levels) / sigma) ** 2))
    features = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T
    left_out = np.cumsum(features**2, axis=0).max(axis=1)
    return np.ascontiguousarray(features[left_out > TOLERANCE])


def autocorrentropy(images: Array, features: Array, pool: ThreadPoolExecutor) -> Array:
    count, pixels = images.shape

    def power(feature: Array) -> Array:
        parts = fft.rfft(feature[images], 2 * pixels).view(np.float64)
        return np.asarray(np.einsum("ij,ij->j", parts, parts).reshape(-1, 2).sum(axis=1))

    return np.asarray(fft.irfft(sum(pool.map(power, features)))[:pixels] / count)


def table_of(images: Array, features: Array, t: Array, solve: Callable[[Array], Array]) -> Array:
    count, pixels = images.shape
    weights = linalg.solve(t, np.ones(count), assume_a="pos", lower=False)
    cells = (images + LEVELS * np.arange(pixels)).ravel()
    mass = np.bincount(cells, np.repeat(weights, pixels), pixels * LEVELS).reshape(pixels, LEVELS)
    return np.asarray(solve(mass @ features.T) @ features)


def fit_by_cholesky(images: Array, sigma: float, pool: ThreadPoolExecutor) -> Array:
    count, pixels = images.shape
    features = kernel_features(sigma)
    lower = linalg.cholesky(
        linalg.toeplitz(autocorrentropy(images, features, pool)), lower=True, check_finite=False
    )
    t = np.zeros((count, count))
    for chunk in np.array_split(features, 4):
        signals = chunk[:, images].reshape(-1, pixels).T
        whitened = linalg.solve_triangular(lower, signals, lower=True, overwrite_b=True, check_finite=False)
        for part in whitened.T.reshape(-1, count, pixels):
            t += part @ part.T
    return table_of(images, features, t, lambda b: linalg.cho_solve((lower, True), b, check_finite=False))


def fit_by_fft(images: Array, sigma: float, pool: ThreadPoolExecutor) -> Array:
    """With Gohberg and Semencul's formula. Each thread takes one feature at a time."""
    pixels = images.shape[1]
    features = kernel_features(sigma)
    first = linalg.solve_toeplitz(autocorrentropy(images, features, pool), np.eye(1, pixels)[0])
    spectra = fft.rfft(np.stack([first, np.append(0, first[:0:-1])]) / np.sqrt(first[0]), 2 * pixels)

    def whiten(signals: Array) -> list[Array]:
        spectrum = fft.rfft(signals, 2 * pixels)
        return [fft.irfft(spectrum * factor.conj(), overwrite_x=True)[:, :pixels] for factor in spectra]

    def term(feature: Array) -> Array:
        plus, minus = whiten(feature[images])
        return np.asarray(plus @ plus.T - minus @ minus.T)

    def solve(columns: Array) -> Array:
        plus, minus = fft.rfft(whiten(columns.T), 2 * pixels)
        return np.asarray(fft.irfft(plus * spectra[0] - minus * spectra[1])[:, :pixels].T)

    return table_of(images, features, np.sum(list(pool.map(term, features)), axis=0), solve)


def look_up_by_index(table: Array, probes: Array) -> Array:
    return np.asarray(table[np.arange(len(table)), probes].sum(axis=1))


def look_up_by_take(table: Array, probes: Array) -> Array:
    """A few rows at a time, so that the indices and the values stay in the cache."""
    offsets = LEVELS * np.arange(len(table))
    blocks = np.array_split(probes, max(len(probes) // 16, 1))
    return np.concatenate([table.take(block + offsets, mode="wrap").sum(axis=1) for block in blocks])
