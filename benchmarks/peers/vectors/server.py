"""The requests of the rows under vectors/.

`blocks` says what each fit gets: how many blocks of rows and of columns the table is cut into, and the type
that it is rounded to. A file of centroids holds each fit's in turn, as doubles.
"""

from importlib import import_module

import numpy as np

from arrays import Array, take_file
from vectors.cpu import flat_search
from vectors.job import Answer, Job, inertia_of
from vectors.places import Gpu, Host, Matrix
from vectors.tables import KINDS


def take_centroids(path: str) -> Array:
    return take_file(path, "float64").astype(np.float32)


def reply_of(answer: Answer) -> list[object]:
    return [answer.seconds, answer.description, answer.handicap]


class VectorsServer:
    where: str
    place: Host
    table: Matrix

    def make(self, kind: str, rows: str, cols: str, where: str, path: str) -> list[object]:
        """Keeps the table where the peers want it, and writes it to `path`."""
        self.table = None
        self.where, self.place = where, Gpu() if where == "gpu" else Host()
        self.table, remark = KINDS[kind](self.place, int(rows), int(cols))
        self.place.write(self.table, path)
        self.place.release()
        return [remark]

    def inertia(self, blocks: str, centroids: str) -> list[object]:
        return [self._inertia_of(self._blocks(blocks), self.place.array(take_centroids(centroids)))]

    def fit(
        self, peer: str, blocks: str, clusters: str, start: str, steps: str, threads: str, schedule: str
    ) -> list[object]:
        tables = self._blocks(blocks)
        given = take_centroids(start).reshape(len(tables), -1, tables[0].shape[1])
        job = Job(
            self.table,
            len(tables),
            int(clusters),
            self.place.array(given),
            int(steps),
            int(threads),
            schedule,
        )
        try:
            answer = import_module(f"vectors.{self.where}").PEERS[peer](job)
            return [*reply_of(answer), self._inertia_of(tables, answer.centroids), answer.note]
        finally:
            self.place.release()

    def search(
        self, centroids: str, rows: str, m: str, calls: str, threads: str, schedule: str
    ) -> list[object]:
        cols = self.table.shape[1]
        queries = self.table[: int(calls) * int(rows)].reshape(int(calls), -1, cols)
        return reply_of(
            flat_search(take_centroids(centroids).reshape(-1, cols), queries, int(m), int(threads), schedule)
        )

    def _blocks(self, blocks: str) -> list[Matrix]:
        down, across, dtype = blocks.split()
        library = self.place.library
        table = library.asarray(self.table, dtype=getattr(library, dtype))
        grid = table.reshape(int(down), len(table) // int(down), int(across), -1)
        return [grid[i, :, j] for i in range(int(down)) for j in range(int(across))]

    def _inertia_of(self, tables: list[Matrix], centroids: Matrix) -> float:
        each = centroids.reshape(len(tables), -1, tables[0].shape[1])
        return sum(inertia_of(self.place, table, own) for table, own in zip(tables, each, strict=True))
