"""What a peer is asked, what it answers, and how centroids are judged."""

from dataclasses import dataclass
from typing import Any

from vectors.places import Host, Matrix


@dataclass(frozen=True)
class Job:
    table: Matrix  # In float32, whatever the peer takes.
    fits: int  # How many blocks of it are clustered.
    clusters: int
    start: Matrix  # For exact steps: fits x clusters x a block's columns.
    steps: int
    threads: int
    schedule: str


@dataclass(frozen=True)
class Answer:
    seconds: float
    centroids: Any  # Each fit's, in turn.
    description: str
    handicap: str = ""
    note: str = ""


def inertia_of(place: Host, table: Matrix, centroids: Matrix) -> float:
    """A product in float finds each row's nearest centroid, and the distance is then taken in double."""
    library = place.library
    centroids = library.asarray(centroids, dtype=library.float32)
    exact = library.asarray(centroids, dtype=library.float64)
    half_norms = (centroids * centroids).sum(1) / 2

    def share_of(piece: slice) -> float:
        rows = library.asarray(table[piece], dtype=library.float32)
        scores = rows @ centroids.T
        scores -= half_norms
        gaps = exact[scores.argmax(1)] - rows
        return float((gaps * gaps).sum())

    return sum(place.each(share_of, place.pieces(len(table), max(centroids.shape))))
