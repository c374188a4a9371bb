"""What `PCA` and `TruncatedSVD` share: the solvers' parameters, and the way back from scores."""

from typing import Any

from . import _native
from ._arguments import Options, choice, real, seed_of, whole
from ._libraries import Array
from ._tables import READ_IN, Table, as_table, require_dense
from ._warnings import warn

SOLVERS = {
    "auto": "automatic",
    "full": "qr",
    "covariance_eigh": "covariance",
    "arpack": "lanczos",
    "randomized": "randomized",
}
_NORMALIZERS = dict.fromkeys(("auto", "QR"))


def solver_options(estimator: Any, method: str, table: Table) -> Options:
    """Those that both estimators have."""
    choice("power_iteration_normalizer", estimator.power_iteration_normalizer, _NORMALIZERS)
    oversampling = whole("n_oversamples", estimator.n_oversamples)
    options: Options = {}
    if table.sparse is not None and method not in ("automatic", "lanczos"):
        warn(
            "a sparse table takes block Lanczos, which is exact, in place of the solver named",
            "solver",
        )
    elif method != "automatic":
        options = {"method": method, "oversampling": oversampling}
    # The exact methods' results depend on the seed only within their tolerance.
    if estimator.random_state is not None or method == "randomized":
        options["seed"] = seed_of(estimator.random_state)
    if tol := real("tol", estimator.tol):
        options["tol"] = tol
    return options


def reconstruct(projection: _native.Pca, scores: object, device: object) -> Array:
    table = require_dense(as_table(scores, READ_IN[projection.dtype], device), "inverse_transform")
    return table.library.adopt(projection.inverse_transform(table.native))
