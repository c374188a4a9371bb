"""The requests of the SVD rows."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from arrays import take_file
from machine import shortage_of_cores
from svd.solvers import PEERS
from timing import median_seconds


class SvdServer:
    def time(
        self, name: str, path: str, rows: str, cols: str, dtype: str, threads: str, schedule: str
    ) -> list[object]:
        """The median time, a description, and any reason why the time does not count.

        The file holds the matrices. It is replaced by every U, then all values, then every V, for the caller
        to judge. Both ways it is in float64, with each matrix stored by columns.
        """
        by_columns = take_file(path, "float64").astype(dtype).reshape(-1, int(cols), int(rows))
        peer = PEERS[name](by_columns.swapaxes(-1, -2))
        with threadpool_limits(int(threads)):
            median = median_seconds(peer.solve, schedule, peer.restore)
            description = peer.description()

        u, values, v = peer.answer()
        with Path(path).open("wb") as file:
            for part in (u.swapaxes(-1, -2), values, v.swapaxes(-1, -2)):
                np.ascontiguousarray(part, dtype=np.float64).tofile(file)
        return [median, description, peer.handicap() or shortage_of_cores(int(threads))]
