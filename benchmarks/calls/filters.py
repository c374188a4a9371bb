"""The recognition filters, beside the same formulas in NumPy and SciPy."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from scipy import fft
from threadpoolctl import threadpool_limits

import paraxis
from calls.call import PICTURES, Call, Side, against, direct, gap
from cmace.filters import fit_by_fft, look_up_by_take


def as_bytes(x: Any) -> Any:
    return x.reshape(len(x), -1).astype(np.uint8)


def silverman_width(x: Any) -> float:
    return float((4 / (3 * x.size)) ** 0.2 * x.std(ddof=1))


def cmace_by_hand(x: Any) -> Callable[[Any], Any]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool, threadpool_limits(1):
        table = np.ascontiguousarray(fit_by_fft(as_bytes(x), silverman_width(x), pool))
    return lambda probes: look_up_by_take(table, as_bytes(probes))


def mace_by_hand(x: Any) -> Callable[[Any], Any]:
    spectra = fft.rfft2(x, workers=-1)
    whitened = fft.irfft2(spectra / (np.abs(spectra) ** 2).mean(axis=0), x.shape[1:], workers=-1).reshape(
        len(x), -1
    )
    weights = np.linalg.solve(whitened @ x.reshape(len(x), -1).T, np.ones(len(x)))
    return partial(lambda probes, taps: probes.reshape(len(probes), -1) @ taps, taps=weights @ whitened)


def probes_like(x: Any) -> Any:
    return np.tile(np.roll(x, 1, axis=2), (50, 1, 1))


def scoring(train: Callable[[Any], Any], dtype: type) -> Side:
    return lambda x: partial(train(x), probes_like(x).astype(dtype))


def pair_of_calls(name: str, by_hand: Callable[[Any], Any], dtype: type) -> list[Call]:
    def ours(x: Any) -> Any:
        return getattr(paraxis, name)().fit(x).score_samples

    def judge(x: Any) -> Callable[[Any], float]:
        right = by_hand(x)(probes_like(x))
        return lambda score: gap(score(probes_like(x)), right)

    scores = against(lambda x: by_hand(x)(probes_like(x)))
    return [
        Call(f"{name}().fit", PICTURES, judge, direct(ours), {"NumPy": direct(by_hand)}),
        Call(
            f"{name}.score_samples, of 50 times as many",
            PICTURES,
            scores,
            scoring(ours, dtype),
            {"NumPy": scoring(by_hand, dtype)},
        ),
    ]


def calls() -> list[Call]:
    return [
        *pair_of_calls("CMACE", cmace_by_hand, np.uint8),
        *pair_of_calls("MACE", mace_by_hand, np.float64),
    ]
