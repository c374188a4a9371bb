"""A PCA's interactive page."""

import html
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._tables import REAL, as_table, column_names, dense_array, on_host, require_dense


class Report:
    """One HTML page, which needs no other file and no network. `html` is its text."""

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the page, to open in any browser."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's. Its links need a base, or
        # they would load the notebook's address.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="PCA report" sandbox="allow-scripts allow-downloads" '
            f'srcdoc="{html.escape(page)}" style="width: 100%; height: 900px; border: 0"></iframe>'
        )


def _grouping(groups: Any) -> tuple[str, list[str], list[int]]:
    """Its name, its levels, and each row's position among those."""
    labels, library = dense_array(groups)
    labels = library.to_numpy(labels)
    if labels.ndim != 1:
        raise ValueError(f"groups must have a label for each row, and has the shape {labels.shape}")
    levels, positions = np.unique(
        labels.astype(str) if labels.dtype == object else labels, return_inverse=True
    )
    return str(getattr(groups, "name", None) or "group"), [str(level) for level in levels], positions.tolist()


def pca_report(model: _native.Pca, X: Any, groups: Any, sample_weight: Any, title: str) -> Report:
    values = on_host(require_dense(as_table(X, REAL), "report").array, model.dtype)
    name, levels, positions = ("", [], []) if groups is None else _grouping(groups)
    page = _native.pca_page(
        model,
        as_table(values, REAL).native,
        [] if sample_weight is None else on_host(sample_weight).ravel().tolist(),
        str(title),
        [str(row) for row in X.index] if hasattr(X, "iloc") else [],
        [str(column) for column in column_names(X) or []],
        name,
        levels,
        positions,
    )
    return Report(page)
