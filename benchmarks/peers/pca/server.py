"""The requests of the PCA rows."""

from threadpoolctl import threadpool_limits

from arrays import Array, take_file
from machine import shortage_of_cores
from pca.fits import PEERS
from pca.reference import Answer, Reference, reference_of
from timing import median_seconds


class PcaServer:
    table: Array
    reference: Reference

    def load(self, path: str, rows: str, cols: str, dtype: str, order: str, place: str) -> list[object]:
        shape = int(rows), int(cols)
        self.table = take_file(path, dtype).reshape(shape, order="C" if order == "C" else "F")
        self.reference = reference_of(self.table, on_gpu=place == "gpu")
        return []

    def judge(self, path: str, axes_wanted: str, measure: str) -> list[object]:
        """The file holds, for each axis, its variance and then its entries. 0 axes wanted means all."""
        values = take_file(path, "float64").reshape(-1, 1 + self.table.shape[1])
        expected = int(axes_wanted) or len(self.reference.variances)
        if len(values) != expected:
            raise ValueError(f"the answer has {len(values)} axes, not {expected}")
        return [getattr(self.reference, measure)(Answer(values[:, 0], values[:, 1:]))]

    def time(self, name: str, threads: str, measure: str, schedule: str) -> list[object]:
        """A name, the median time, the error, a description, and any reason why the time does not count."""
        peer = PEERS[name](self.table)
        with threadpool_limits(int(threads)):
            median = median_seconds(peer.fit, schedule)
            description = peer.description()
        error = getattr(self.reference, measure)(peer.answer())
        return [peer.name, median, error, description, peer.handicap() or shortage_of_cores(int(threads))]
