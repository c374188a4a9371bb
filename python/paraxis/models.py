"""Saved models, in the safetensors files that C++ and the program use."""

import json
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from . import _native
from ._estimator import Estimator
from .cluster import KMeans
from .decomposition import PCA, TruncatedSVD
from .filters import CMACE, MACE
from .preprocessing import MinMaxScaler, StandardScaler

__all__ = ["load", "save"]

_ESTIMATORS: dict[str, type[Estimator[Any]]] = {
    "pca": PCA,
    "svd": TruncatedSVD,
    "kmeans": KMeans,
    "standard_scaler": StandardScaler,
    "minmax_scaler": MinMaxScaler,
    "cmace": CMACE,
    "cmace_bank": CMACE,
    "mace": MACE,
    "mace_bank": MACE,
}
_NOTE = "python"


def save(estimator: Any, path: str | PathLike[str]) -> None:
    """Writes a fitted paraxis estimator, or a `Pipeline` of different ones."""
    steps = [step for _, step in estimator.steps] if isinstance(estimator, Pipeline) else [estimator]
    steps = [step for step in steps if step not in (None, "passthrough")]
    if foreign := [step for step in steps if not isinstance(step, Estimator)] or not steps:
        raise TypeError(f"only paraxis estimators can be saved, and {foreign!r} must be pickled instead")
    models = [step._fitted() for step in steps]
    extras = [step._extras() for step in steps]
    names = list(getattr(steps[0], "feature_names_in_", []))
    file = _native.ModelFile(names, {_NOTE: json.dumps(extras)} if any(extras) else {})
    for model in models:
        model.add_to(file)
    file.save(fspath(path))


def load(path: str | PathLike[str]) -> Any:
    """The estimator that Python, C++ or the program saved, or a `Pipeline` if the file holds several.

    It runs no code from the file. Raises `ValueError` if the file is damaged, or is not a paraxis model.
    """
    file = _native.ModelFile.from_bytes(Path(path).read_bytes(), repr(fspath(path)))
    if unknown := [kind for kind in file.kinds if kind not in _ESTIMATORS]:
        raise ValueError(
            f"{fspath(path)!r} holds a {unknown[0]}, which has no estimator; safetensors can read it"
        )
    all_extras = json.loads(file.notes[_NOTE]) if _NOTE in file.notes else [{}] * len(file.kinds)
    steps = []
    for kind, extras in zip(file.kinds, all_extras, strict=True):
        model = _ESTIMATORS[kind]._load(file)
        step = _ESTIMATORS[kind](**_ESTIMATORS[kind]._parameters_of(model.options))
        step._model, step.n_features_in_ = model, model.inputs
        step._restore(extras)
        step._settle()
        steps.append((kind, step))
    if file.columns:
        steps[0][1].feature_names_in_ = np.array(file.columns, dtype=object)
    return Pipeline(steps) if len(steps) > 1 else steps[0][1]
