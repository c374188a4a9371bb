"""Seeded sparse tables that resemble a collection's term counts."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.sparse import csr_matrix

from arrays import Array

TOPICS = 100
QUANTILES = 2**20
BLOCK_ENTRIES = 2**19
# Of 16 words in a document, how many come from the common stock, from its main topic, and from a second one.
SOURCE_OF_WORD = np.repeat(np.arange(3, dtype=np.int32), [6, 7, 3])


class Language:
    """Each topic, and the common stock, uses its own order of the terms with Zipf's frequencies."""

    def __init__(self, terms: int, random: np.random.Generator) -> None:
        self.terms = terms
        frequencies = 1 / (np.arange(terms) + 5)
        quantiles = (np.arange(QUANTILES) + 0.5) / QUANTILES * frequencies.sum()
        self.rank_at = np.searchsorted(np.cumsum(frequencies), quantiles).astype(np.int32)
        # A topic favours some terms over their place in the common stock, which is the last order.
        spreads = [*[3.0] * TOPICS, 0.0]
        names = random.permutation(terms).astype(np.int32)
        self.orders = np.concatenate(
            [
                names[np.argsort(spread * random.normal(size=terms) - np.log(frequencies))]
                for spread in spreads
            ]
        )
        shares = 1 / (np.arange(TOPICS) + 5)
        self.topic_shares = shares / shares.sum()

    def documents(self, count: int, words: float, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """Counts, their columns, and how many each row has. Lengths are log-normal, of mean `words`."""
        lengths = np.ceil(words * random.lognormal(-0.32, 0.8, count)).astype(np.int64)
        sources = random.choice(TOPICS, (count, 3), p=self.topic_shares).astype(np.int32)
        sources[:, 0] = TOPICS
        rows = np.repeat(np.arange(count, dtype=np.int32), lengths)
        draws = random.integers(16 * QUANTILES, size=len(rows), dtype=np.int32)
        source = sources.take(3 * rows + SOURCE_OF_WORD.take(draws & 15))
        cells = rows * self.terms + self.orders.take(source * self.terms + self.rank_at.take(draws >> 4))
        cells.sort()
        firsts = np.flatnonzero(np.r_[True, cells[1:] != cells[:-1]])
        cells = cells.take(firsts)
        sizes = np.diff(np.searchsorted(cells, np.arange(count + 1, dtype=np.int32) * self.terms))
        return np.diff(firsts, append=len(rows)).astype(np.float32), cells % self.terms, sizes


def counts(rows: int, cols: int, fill: float, seed: int) -> csr_matrix:
    """Float32, with sorted indices. The share of cells that are stored is within a few per cent of `fill`."""
    language = Language(cols, np.random.default_rng([seed, 0]))
    words = fill * cols
    block = max(min(int(BLOCK_ENTRIES / words), (2**31 - 1) // cols), 1)
    for _ in range(6):  # Repeated words share a cell.
        words *= fill * cols / language.documents(block, words, np.random.default_rng([seed, 1]))[2].mean()

    def block_from(first: int) -> tuple[Array, Array, Array]:
        return language.documents(min(block, rows - first), words, np.random.default_rng([seed, 2, first]))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        values, columns, sizes = map(
            np.concatenate, zip(*pool.map(block_from, range(0, rows, block)), strict=True)
        )
    return csr_matrix((values, columns, np.r_[0, np.cumsum(sizes)]), shape=(rows, cols))
