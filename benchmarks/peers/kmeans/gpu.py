"""Lloyd's algorithm in PyTorch, on a table that is on the GPU already. The host never waits within a fit."""

import time
from collections.abc import Callable
from typing import Any

import torch

from arrays import GPU, Array
from kmeans.fit import Fit
from timing import median_seconds

Tensor = Any
Totals = Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]]  # Each cluster's sum of rows, and its size.


def by_one_hot(rows: Tensor, labels: Tensor, clusters: int) -> tuple[Tensor, Tensor]:
    members = (labels[:, None] == torch.arange(clusters, device=GPU)).to(rows.dtype)
    return members.T @ rows, members.sum(dim=0)


def by_index_add(rows: Tensor, labels: Tensor, clusters: int) -> tuple[Tensor, Tensor]:
    sums = rows.new_zeros(clusters, rows.shape[1]).index_add_(0, labels, rows)
    return sums, rows.new_zeros(clusters).index_add_(0, labels, rows.new_ones(1).expand(len(rows)))


def nearest(rows: Tensor, centroids: Tensor) -> Tensor:
    return torch.addmm(centroids.square().sum(dim=1), rows, centroids.T, alpha=-2).argmin(dim=1)


class Lloyd:
    def __init__(self, table: Array, start: Array) -> None:
        resident = torch.from_numpy(table).to(GPU)
        self.start = self.centroids = torch.from_numpy(start).to(GPU)
        # One chunk where there is room for the distances, the one-hot matrix and the inertia's terms.
        bytes_per_row = 3 * len(start) * table.itemsize + 24 * table.shape[1]
        self.chunks = resident.split(max(1, torch.cuda.mem_get_info()[0] // bytes_per_row))

    def fit(self, totals: Totals, steps: int) -> None:
        centroids = self.start
        for _ in range(steps):
            parts = (totals(rows, nearest(rows, centroids), len(centroids)) for rows in self.chunks)
            sums, sizes = next(parts)
            for more_sums, more_sizes in parts:
                sums += more_sums
                sizes += more_sizes
            # An empty cluster goes to the origin, which takes fewer kernels than keeping it in place.
            centroids = sums / sizes.clamp(min=1)[:, None]
        self.centroids = centroids
        torch.cuda.synchronize()

    def trial_seconds(self, totals: Totals) -> float:
        """The best of a few steps, since the first one allocates and loads kernels."""
        times = []
        for _ in range(4):
            before = time.perf_counter()
            self.fit(totals, 1)
            times.append(time.perf_counter() - before)
        return min(times)

    def inertia(self) -> float:
        gaps = (rows - self.centroids.double()[nearest(rows, self.centroids)] for rows in self.chunks)
        return sum(float(gap.square_().sum()) for gap in gaps)


def fastest_fit(lloyd: Lloyd, steps: int, schedule: str) -> tuple[Array, Fit]:
    ways: dict[str, Totals] = {"a one-hot product": by_one_hot, "index_add_": by_index_add}
    way = min(ways, key=lambda each: lloyd.trial_seconds(ways[each]))
    lloyd.fit(ways[way], 1)
    first = lloyd.centroids.cpu().numpy()
    seconds = median_seconds(lambda: lloyd.fit(ways[way], steps), schedule)
    chunks = f" in {len(lloyd.chunks)} chunks" if len(lloyd.chunks) > 1 else ""
    description = f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}"
    return first, Fit(seconds, steps, lloyd.inertia(), description, f" with {way}{chunks}")


def torch_fit(table: Array, start: Array, steps: int, schedule: str, *, tf32: bool) -> tuple[Array, Fit]:
    """The centroids after one step, and the timed fit."""
    torch.set_float32_matmul_precision("high" if tf32 else "highest")
    try:
        return fastest_fit(Lloyd(table, start), steps, schedule)
    finally:
        torch.set_float32_matmul_precision("highest")
        torch.cuda.empty_cache()  # The other side needs the memory for its next row.
