"""What a row of the survey is, and the tables that it is timed on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

Side = Callable[[Any], Callable[[], Any]]
"""Given the input, it prepares off the clock, and returns what is timed."""

Judge = Callable[[Any], Callable[[Any], float]]
"""Given the input, it returns what finds a result's error."""


class Clocked(NamedTuple):
    """From a side that keeps its own time."""

    seconds: float
    result: Any


@dataclass(frozen=True)
class Input:
    make: Callable[[tuple[int, ...]], Any]
    shape: tuple[int, ...]
    dtype: str = "float64"

    def __str__(self) -> str:
        return f"{' x '.join(map(str, self.shape))}, f{self.dtype[-2:]}"

    def draw(self) -> Any:
        return self.make(self.shape).astype(self.dtype)


@dataclass(frozen=True)
class Call:
    name: str
    inputs: Sequence[Input]
    judge: Judge
    ours: Side
    peers: dict[str, Side]
    is_inertia: bool = False  # Then the judge gives an inertia, and an error is its excess over the least.

    def tolerance(self, given: Input) -> float:
        """A side with a larger error has the wrong answer."""
        return 0.01 if self.is_inertia else 1e-4 if given.dtype == "float32" else 1e-8


def direct(function: Callable[[Any], Any]) -> Side:
    return lambda x: partial(function, x)


def gap(found: Any, right: Any) -> float:
    """The largest difference, as a share of the largest entry."""
    return float(np.abs(np.reshape(np.asarray(found), np.shape(right)) - right).max() / np.abs(right).max())


def against(reference: Callable[[Any], Any], read: Callable[[Any], Any] = lambda result: result) -> Judge:
    """The reference works in double."""

    def judge(x: Any) -> Callable[[Any], float]:
        right = reference(x.astype(np.float64))
        return lambda result: gap(read(result), right)

    return judge


def groups(shape: tuple[int, ...]) -> Any:
    """Twelve overlapping groups of rows. Spreads fall from column to column, and means are off zero."""
    rng = np.random.default_rng(0)
    rows, cols = shape[-2:]
    centres = 1.5 * rng.standard_normal((12, cols)) + rng.uniform(-3, 3, cols)
    x = rng.standard_normal(shape, np.float32) + centres[rng.integers(0, 12, rows)]
    return x / np.sqrt(np.arange(1, cols + 1))


def uniform(shape: tuple[int, ...]) -> Any:
    return np.random.default_rng(0).uniform(-1, 1, shape)


def symmetric(shape: tuple[int, ...]) -> Any:
    x = uniform(shape)
    return x + x.swapaxes(-1, -2)


def pictures(shape: tuple[int, ...]) -> Any:
    """Waves with grain, in whole grey levels."""
    rng = np.random.default_rng(0)
    count, *sides = shape
    down, across = (np.sin(rng.uniform(-12, 12, (count, 1)) * np.linspace(0.3, 1.3, side)) for side in sides)
    waves = down[:, :, None] + across[:, None, :]
    return np.clip(128 + 60 * waves + rng.uniform(-15, 15, shape), 0, 255).round()


TINY, SMALL, LARGE = (Input(groups, shape) for shape in ((37, 5), (2300, 23), (310_000, 57)))
LARGE_FLOATS = Input(groups, (310_000, 57), "float32")
WIDE = Input(groups, (91, 6803))
TABLES = (TINY, SMALL, LARGE)
SIDES = (5, 47, 211, 1100)
SQUARES = [Input(uniform, (side, side)) for side in SIDES]
SYMMETRIC = [Input(symmetric, (side, side)) for side in SIDES]
PICTURES = [Input(pictures, shape) for shape in ((3, 14, 11), (9, 56, 46), (40, 112, 92))]
