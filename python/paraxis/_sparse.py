"""Sparse matrices of SciPy, CuPy and PyTorch, as compressed rows or columns."""

import sys
from typing import Any, NamedTuple

from ._libraries import Array


class Compressed(NamedTuple):
    """The arrays are those of `matrix`."""

    matrix: Any
    values: Array
    indices: Array
    offsets: Array
    by_rows: bool

    def with_values(self, values: Array) -> Any:
        """A matrix of the same class and pattern, which shares no array with this one."""
        if hasattr(self.matrix, "indptr"):
            return type(self.matrix)(
                (values, self.indices.copy(), self.offsets.copy()), shape=self.matrix.shape
            )
        return sys.modules["torch"].sparse_compressed_tensor(
            self.offsets.clone(), self.indices.clone(), values, self.matrix.shape, layout=self.matrix.layout
        )


def compressed(x: Any, needs_rows: bool = False) -> Compressed | None:
    """None for what is not sparse. Any other format is copied to compressed rows."""
    is_tensor = hasattr(x, "to_sparse_csr")
    if x.layout == sys.modules["torch"].strided if is_tensor else not hasattr(x, "tocsr"):
        return None
    if len(x.shape) != 2:
        raise ValueError(
            f"a sparse table must have 2 dimensions, and this one has the shape {tuple(x.shape)}"
        )
    if not is_tensor:
        if x.format != "csc" or needs_rows:
            x = x.tocsr()
        return Compressed(x, x.data, x.indices, x.indptr, x.format == "csr")
    if str(x.layout) == "torch.sparse_csc" and not needs_rows:
        return Compressed(x, x.values(), x.row_indices(), x.ccol_indices(), False)
    x = x.to_sparse_csr()
    return Compressed(x, x.values(), x.col_indices(), x.crow_indices(), True)
