"""What the estimators share: a compiled model, feature names, fitted attributes and pickling."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from . import _native
from ._libraries import NUMPY, Array, Library
from ._tables import NARROW_TOO, READ_IN, Table, Types, as_table, weigh
from ._warnings import warn_of

Model = TypeVar("Model", bound="_native.Model")
HostModel = TypeVar("HostModel", bound="_native.HostModel")
Fitted = TypeVar("Fitted", bound="Estimator[Any]")

# For an estimator that takes no weights in scikit-learn, so that pipelines which route some work unchanged.
UNWEIGHTED = {"sample_weight": False}


def _checksum_of(state: Mapping[str, Any]) -> int:
    """Of what a pickle holds of a fit beside the saved model, which has a checksum of its own."""
    names = ("n_features_in_", "feature_names_in_", "classes_", "_explained")
    small = repr([np.asarray(state.get(name)).tolist() for name in names]).encode()
    return zlib.crc32(np.asarray(state.get("labels_", []), np.int32).tobytes(), zlib.crc32(small))


class Estimator(BaseEstimator, Generic[Model]):
    """A failed fit leaves the earlier model as it was."""

    device: object
    n_features_in_: int

    _model: Model
    _library: Library = NUMPY  # Of the table that was fitted, and so of the fitted attributes.

    # Parameters that scikit-learn reads in each transform, but that are built into our model.
    _built_in: ClassVar[tuple[str, ...]] = ()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the fitted model as a safetensors file, which `paraxis.load`, C++ and the program open."""
        from .models import save

        save(self, path)

    # For each estimator to define.

    @classmethod
    def _load(cls, file: _native.ModelFile) -> Model:
        raise NotImplementedError

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those that stand for a saved model's options."""
        raise NotImplementedError

    def _extras(self) -> dict[str, Any]:
        """What a file must hold beside the model, as JSON."""
        return {}

    def _restore(self, extras: Mapping[str, Any]) -> None:
        """Follows a load. A file that Python did not write has no extras."""

    # The model.

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in self.__dict__

    def _fitted(self) -> Model:
        try:
            return self._model
        except AttributeError:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first."
            ) from None

    def _adopt(self, model: Model, X: object, table: Table) -> None:
        if hasattr(X, "columns") or "feature_names_in_" in self.__dict__:
            validate_data(self, X, skip_check_array=True, ensure_2d=False)
        self._model = model
        self._library = table.library
        self.n_features_in_ = table.shape[1]

    def _settle(self) -> None:
        """Follows each change of the model."""
        self._settled = {name: getattr(self, name) for name in self._built_in}

    def _require_settled(self) -> None:
        for name, value in self.__dict__.get("_settled", {}).items():
            if getattr(self, name) != value:
                raise ValueError(f"the model was fitted with {name}={value}; fit it again to change that")

    def _warn(self, model: Model) -> None:
        if findings := model.warnings:
            warn_of(findings, self.__dict__.get("feature_names_in_"))

    def _check_names(self, X: object) -> None:
        if hasattr(X, "columns") or "feature_names_in_" in self.__dict__:
            validate_data(self, X, reset=False, skip_check_array=True, ensure_2d=False)

    def _check_width(self, table: Table) -> Table:
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table

    def __getstate__(self) -> dict[str, Any]:
        """The model is in the saved format, and arrays are NumPy's, so that a pickle opens without a GPU."""
        state = dict(self.__dict__)
        library = state.pop("_library", NUMPY)
        if "labels_" in state:
            state["labels_"] = library.to_numpy(state["labels_"])
        if "_model" in state:
            file = _native.ModelFile([], {})
            self._fitted().add_to(file)
            state["_model"] = file.to_bytes()
            state["_checksum"] = _checksum_of(state)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if "_model" in state or "_checksum" in state:
            if state.pop("_checksum", None) != _checksum_of(state) or "_model" not in state:
                raise ValueError("the pickled model is damaged: its fitted attributes fail their checksum")
            state["_model"] = self._load(_native.ModelFile.from_bytes(state["_model"], "the pickled model"))
        self.__dict__.update(state)


class Transformer(TransformerMixin, Estimator[HostModel]):
    """Its model lies on the host, and works in float32 or float64."""

    _compiled: type[HostModel]
    _reads: ClassVar[Types] = NARROW_TOO

    @classmethod
    def _load(cls, file: _native.ModelFile) -> HostModel:
        return cls._compiled.load(file)

    def _training_table(self, X: object, sample_weight: object = None) -> Table:
        return weigh(as_table(X, self._reads, self.device), sample_weight)

    def _later_table(self, X: object, model: HostModel) -> Table:
        """Rows for a fitted model."""
        self._check_names(X)
        return self._check_width(as_table(X, READ_IN[model.dtype], self.device))

    def _next_table(self, X: object, sample_weight: object) -> tuple[Table, HostModel | None]:
        """For `partial_fit`, with any earlier model."""
        if (earlier := self.__dict__.get("_model")) is None:
            return self._training_table(X, sample_weight), None
        return weigh(self._later_table(X, earlier), sample_weight), earlier

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def fitted_array(read: Callable[[Fitted], Any]) -> Any:
    """A fitted attribute. It cannot be changed, since the compiled model would not follow."""

    def get(self: Fitted) -> Array:
        if (values := read(self)) is None:
            return None
        array = np.asarray(values)
        array.flags.writeable = False
        return self._library.from_numpy(array)

    def refuse(self: Fitted, _: object) -> None:
        raise AttributeError(
            f"{type(self).__name__}.{read.__name__} comes from the fitted model, and cannot be set"
        )

    return property(get, refuse, doc=read.__doc__)
