"""A table's leading variances in double, by ARPACK on products with its covariance matrix."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, eigsh
from threadpoolctl import threadpool_limits

from arrays import Array
from pca.reference import Reference
from vectors.places import Host, Matrix

Product = Callable[[Array], Array]  # With a vector, or with the columns of a matrix.


def dense_covariance(place: Host, table: Matrix) -> Product:
    rows, cols = table.shape
    double = place.library.float64
    pieces = [table[first : first + 2**25 // cols] for first in range(0, rows, 2**25 // cols)]
    mean = sum(piece.sum(0, dtype=double) for piece in pieces) / rows
    products = place.array(np.zeros((1, 1)))
    for piece in pieces:
        centred = piece - mean
        products = products + centred.T @ centred
    return lambda v: place.to_host(products @ place.array(np.ascontiguousarray(v))) / (rows - 1)


def gram_on_host(table: csr_matrix) -> Product:
    """SciPy's products take one thread each."""
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    height = -(-table.shape[0] // 16)
    pieces = [table[top : top + height].astype(np.float64) for top in range(0, table.shape[0], height)]
    return lambda v: np.sum(list(pool.map(lambda piece: piece.T @ (piece @ v), pieces)), axis=0)


def gram_on_gpu(table: csr_matrix) -> Product:
    import cupy
    from cupyx.scipy import sparse

    resident = sparse.csr_matrix(table).astype(np.float64)
    return lambda v: np.asarray((resident.T @ (resident @ cupy.asarray(v))).get())


def has_cupy() -> bool:
    if not find_spec("cupy"):
        return False
    import cupy

    return bool(cupy.cuda.is_available())


def sparse_covariance(table: csr_matrix) -> Product:
    """Counts lie near 0, so taking the means off afterwards loses few digits."""
    rows, cols = table.shape
    gram = gram_on_gpu(table) if has_cupy() else gram_on_host(table)
    sums = np.bincount(table.indices, table.data, cols)
    return lambda v: (gram(v) - np.multiply.outer(sums, sums @ v) / rows) / (rows - 1)


def reference_of(covariance: Product, cols: int, axes: int) -> Reference:
    """A variance's error is about the square of its axis's residual."""
    operator = LinearOperator((cols, cols), matvec=covariance, dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(cols)
    with threadpool_limits(1):  # Else idle threads of the BLAS would spin against the products.
        variances = eigsh(operator, axes, which="LA", v0=start, tol=1e-9, return_eigenvectors=False)
    return Reference(np.sort(variances)[::-1], lambda rows: covariance(rows.T).T)
