"""From what a caller passes to what the compiled module reads, with no copy where none is needed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._devices import NO_GPU, gpu_named
from ._libraries import NUMPY, Array, Library, library_of
from ._sparse import Compressed, compressed

# The types that a call reads in place. Any other is converted.
Types = frozenset[str]
REAL = Types({"float32", "float64"})
NARROW_TOO = REAL | {"float16", "bfloat16", "int8", "uint8"}
PIXELS = REAL | {"uint8"}
COMPLEX_TOO = REAL | {"complex64", "complex128"}
# For a model that works in one of the two precisions.
READ_IN = {"float32": NARROW_TOO - {"float64"}, "float64": Types({"float64"})}


class Table(NamedTuple):
    native: _native.Table
    library: Library
    shape: tuple[int, ...]
    array: Array  # Of a sparse table, its values.
    sparse: Compressed | None = None


def _frame_values(frame: Any) -> Array:
    dtypes = frame.dtypes
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iufc" for dtype in set(dtypes)):
        return frame.to_numpy()
    values = np.empty(frame.shape, order="F")
    for index, (name, dtype) in enumerate(dtypes.items()):
        try:
            if dtype.kind in "mMc":
                raise TypeError(f"it holds {dtype}")
            values[:, index] = frame.iloc[:, index].to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as fault:
            raise ValueError(f"the column {name!r} is not of real numbers: {fault}") from None
    return values


def dense_array(x: Any) -> tuple[Array, Library]:
    library = library_of(x)
    if library is not NUMPY or type(x) is np.ndarray:
        return x, library
    if isinstance(x, np.ma.MaskedArray) and np.ma.is_masked(x):
        raise ValueError("the array has masked entries; fill them in, or leave out their rows")
    if hasattr(x, "iloc") and x.ndim == 2:
        return _frame_values(x), NUMPY
    if x is None:
        raise ValueError("Expected array-like (array or non-string sequence), got None")
    values = np.asarray(x)
    if values.ndim == 0 and values.dtype.kind in "OSUT":
        raise TypeError(f"expected an array or a data frame, and got a {type(x).__name__}")
    return values, NUMPY


def as_type(x: Array, library: Library, types: Types) -> Array:
    name = library.type_of(x)
    if name in types:
        return x
    if "complex" in name or getattr(x.dtype, "kind", "") == "c":
        if "complex128" not in types:
            raise ValueError("Complex data not supported")
        return library.cast(x, "complex64" if x.dtype.itemsize <= 8 else "complex128")
    if library is NUMPY and (x.dtype.kind in "mMSUT" or x.dtype.names):
        raise TypeError(f"the array must hold numbers, and its dtype is {x.dtype}")
    is_single = ("float" in name or getattr(x.dtype, "kind", "") == "f") and x.dtype.itemsize <= 4
    return library.cast(
        x, "float32" if "float64" not in types or (is_single and "float32" in types) else "float64"
    )


def _gpu_for(library: Library, device: object) -> int:
    if device is None:
        return library.gpu
    if library.gpu not in (NO_GPU, gpu := gpu_named(device)) and str(device) != "cuda":
        raise ValueError(f"device is {device!r}, but the array is on cuda:{library.gpu}")
    return gpu


def dense_table(x: Array, library: Library, types: Types, device: object = None) -> Table:
    """`x` has one, two or three dimensions."""
    x = as_type(x, library, types)
    gpu = _gpu_for(library, device)
    native = _native.Table(library.export(x), gpu)
    if not native.is_readable:
        x = library.packed(x)
        native = _native.Table(library.export(x), gpu)
    return Table(native, library, tuple(x.shape), x)


def sparse_table(x: Compressed, types: Types, device: object = None) -> Table:
    library = library_of(x.values)
    values = as_type(x.values, library, types & REAL)
    arrays = [values, x.indices, x.offsets]
    if library is NUMPY:
        arrays = [np.ascontiguousarray(each) for each in arrays]
    entries, indices, offsets = map(library.export, arrays)
    rows, cols = x.matrix.shape
    native = _native.Table(entries, indices, offsets, rows, cols, x.by_rows, _gpu_for(library, device))
    return Table(native, library, (rows, cols), values, x)


def require_table(shape: tuple[int, ...]) -> None:
    """In scikit-learn's words, which users and its checks look for."""
    if len(shape) != 2:
        advice = (
            ". Reshape your data: array.reshape(-1, 1) for a single feature, or array.reshape(1, -1) for a "
            "single sample"
        )
        raise ValueError(
            f"Expected 2D array, got {len(shape)}D array of shape {shape}{advice * (len(shape) < 2)}"
        )
    if 0 in shape:
        lacking = "sample" if shape[0] == 0 else "feature"
        raise ValueError(f"Found array with 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required.")


def as_table(x: Any, types: Types, device: object = None) -> Table:
    """A dense or sparse table that is not empty."""
    if type(x) is not np.ndarray and (sparse := compressed(x)) is not None:
        require_table(tuple(sparse.matrix.shape))
        return sparse_table(sparse, types, device)
    x, library = dense_array(x)
    require_table(tuple(x.shape))
    return dense_table(x, library, types, device)


def require_dense(table: Table, user: str) -> Table:
    if table.sparse is not None:
        raise TypeError(f"Sparse data was passed to {user}, but dense data is required")
    return table


def on_host(x: Any, dtype: str = "float64") -> Array:
    x, library = dense_array(x)
    return as_type(library.to_numpy(x), NUMPY, Types({dtype}))


def weigh(table: Table, sample_weight: Any) -> Table:
    if sample_weight is None:
        return table
    weights, library = dense_array(sample_weight)
    if weights.ndim == 0:
        weights, library = np.full(table.shape[0], float(weights)), NUMPY
    if tuple(weights.shape) != table.shape[:1]:
        raise ValueError(
            f"sample_weight has the shape {tuple(weights.shape)}, but there are {table.shape[0]} rows"
        )
    if library is NUMPY:
        weights = np.ascontiguousarray(weights)
    table.native.weigh(dense_table(weights, library, REAL).native)
    return table


def column_names(x: object) -> Sequence[object] | None:
    columns = getattr(x, "column_names", None) or getattr(x, "columns", None)
    return None if columns is None else list(columns)
