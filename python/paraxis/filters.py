"""Correlation filters for images, as scikit-learn classifiers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _native
from ._arguments import Options, choice, name_for, real, whole
from ._estimator import Estimator
from ._libraries import Array, library_of
from ._sparse import compressed
from ._tables import PIXELS, Table, as_table, dense_array, on_host, require_dense

__all__ = ["CMACE", "MACE"]

Self = TypeVar("Self", bound="_Filter")

_METHODS = {"auto": "automatic", "factored": "factored", "direct": "direct"}


class _Filter(ClassifierMixin, Estimator["_native.Filters"]):
    _compiled: ClassVar[type[_native.Filters]]

    shape: tuple[int, int] | None
    shifts: int
    regularization: float
    white_noise: float

    def fit(self: Self, X: Any, y: Any = None, targets: Any = None) -> Self:
        """Trains a filter for each class of `y`, on that class's images alone.

        X has the shape (n_images, height, width), or a row for each image. Without `y` there is one filter,
        and each image is to score its entry of `targets`: 1 by default, and 0 for a known impostor.
        """
        table, shape = self._images(X)
        options = self._options(table, shape)
        if y is None:
            wanted = [] if targets is None else on_host(targets).ravel().tolist()
            model, classes = self._compiled.fit(table.native, options, wanted), None
        elif targets is not None:
            raise ValueError("targets are for one filter, so y must be None")
        else:
            classes, labels = _classes_in(y)
            model = self._compiled.fit_bank(table.native, options, labels)
        self._adopt(model, X, table)
        self._name_classes(classes)
        self._warn(model)
        return self

    def class_scores(self, X: Any) -> Array:
        """A row for each image, and a column for each filter. Its own training images score 1."""
        model = self._fitted()
        self._check_names(X)
        table, shape = self._images(X)
        if shape is not None and (trained := model.options["shape"]) not in (
            None,
            shape,
            [1, table.shape[1]],
        ):
            raise ValueError(f"the images have the shape {tuple(shape)}, but the filter has {tuple(trained)}")
        if model.gpu != self._check_width(table).native.gpu:
            model = self._model = model.moved_to(table.native.gpu)
        return table.library.adopt(model.scores(table.native))

    def score_samples(self, X: Any) -> Array:
        """Each image's best score. The higher, the more alike: a threshold on it rejects impostors."""
        scores = self.class_scores(X)
        return library_of(scores).from_numpy(on_host(scores).max(axis=1))

    def decision_function(self, X: Any) -> Array:
        """`class_scores`; but for two classes the second's lead, and for one its scores, as a vector."""
        scores = self.class_scores(X)
        if scores.shape[1] == 1:
            return scores[:, 0]
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Array:
        """The class whose filter scores each image highest, as a NumPy array."""
        best = on_host(self.class_scores(X)).argmax(axis=1)
        if not hasattr(self, "classes_"):
            raise ValueError("this filter was fitted without classes; compare score_samples with a threshold")
        return self.classes_[best]

    def _images(self, X: Any) -> tuple[Table, list[int] | None]:
        """As rows, and with their height and width if X has those."""
        shape = None
        if compressed(X) is None and (X := dense_array(X)[0]).ndim == 3:
            count, *shape = X.shape
            X = X.reshape(count, shape[0] * shape[1])
        return require_dense(as_table(X, PIXELS, self.device), type(self).__name__), shape

    def _options(self, table: Table, shape: list[int] | None) -> Options:
        if self.shape is not None:
            if np.shape(self.shape) != (2,):
                raise ValueError(f"shape must be (height, width), not {self.shape!r}")
            given = [whole("shape", side) for side in self.shape]
            if shape not in (None, given):
                raise ValueError(
                    f"shape is {self.shape!r}, but X has the shape {tuple(shape or ())} for an image"
                )
            shape = given
        return {
            "shape": shape,
            "shifts": whole("shifts", self.shifts, 0),
            "regularization": real("regularization", self.regularization),
            "white_noise": real("white_noise", self.white_noise),
        }

    def _name_classes(self, classes: Any) -> None:
        if classes is None:
            self.__dict__.pop("classes_", None)
        else:
            self.classes_ = np.asarray(classes)

    @classmethod
    def _load(cls, file: _native.ModelFile) -> _native.Filters:
        return cls._compiled.load(file, f"{cls._compiled.__name__.lower()}_bank" in file.kinds)

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        shared = {name: options[name] for name in ("shifts", "regularization", "white_noise")}
        return {"shape": options["shape"] and tuple(options["shape"]), **shared}

    def _extras(self) -> dict[str, Any]:
        return {"classes": self.classes_.tolist()} if hasattr(self, "classes_") else {}

    def _restore(self, extras: Mapping[str, Any]) -> None:
        self._name_classes(extras.get("classes", self._model.classes) or None)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        tags.classifier_tags.poor_score = True  # On points in a plane, which are no images.
        return tags


def _classes_in(y: Any) -> tuple[Array, list[int]]:
    """The classes, and each image's label for the library. Small whole numbers stay, for C++ to predict."""
    y, library = dense_array(y)
    y = column_or_1d(library.to_numpy(y), warn=True)
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        raise ValueError("Input y contains NaN or infinity")
    check_classification_targets(y)
    classes, positions = np.unique(y, return_inverse=True)
    are_labels = y.dtype.kind in "iu" and ((classes >= 0) & (classes < 2**31)).all()
    return classes, (y if are_labels else positions).tolist()


class CMACE(_Filter):
    """The correntropy MACE filter (Jeong and Principe, 2006), which learns a class from a few images.

    Parameters
    ----------
    sigma : float, optional
        The kernel's width, in the pixels' units. By default, Silverman's.
    shape : (height, width), optional
        Needed for shifts, where X has a row for each image.
    shifts : int
        A score is the best over the probe's shifts by up to this many pixels.
    regularization : float
        Meet the targets only roughly. It is needed if a class has more images than the filter can tell apart.
    white_noise : float
        Trades a sharp peak for a tolerance of noise.
    method : "auto", "factored" or "direct"
    tolerance : float
        The most that the factored method is off in a value of the kernel, as a share of its peak.
    device : str, optional
        "cuda" or "cuda:N" sends images on the host to a GPU. By default the work is done where they lie.

    Attributes
    ----------
    classes_, sigma_, n_features_in_
    """

    _compiled = _native.Cmace

    def __init__(
        self,
        sigma: float | None = None,
        *,
        shape: tuple[int, int] | None = None,
        shifts: int = 0,
        regularization: float = 0.0,
        white_noise: float = 0.0,
        method: str = "auto",
        tolerance: float = 1e-14,
        device: object = None,
    ) -> None:
        self.sigma = sigma
        self.shape = shape
        self.shifts = shifts
        self.regularization = regularization
        self.white_noise = white_noise
        self.method = method
        self.tolerance = tolerance
        self.device = device

    @property
    def sigma_(self) -> float:
        """The kernel's width that was used."""
        return self._fitted().sigma

    def _options(self, table: Table, shape: list[int] | None) -> Options:
        return {
            **super()._options(table, shape),
            "sigma": None if self.sigma is None else real("sigma", self.sigma),
            "method": choice("method", self.method, _METHODS),
            "tolerance": real("tolerance", self.tolerance),
        }

    @classmethod
    def _parameters_of(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        own = {"sigma": options["sigma"], "method": name_for(options["method"], _METHODS)}
        return {**super()._parameters_of(options), **own, "tolerance": options["tolerance"]}


class MACE(_Filter):
    """The minimum average correlation energy filter, which is linear.

    Parameters
    ----------
    shape : (height, width), optional
        Of the images, where X has a row for each. Without it, a row is a signal of one dimension.
    shifts, regularization, white_noise, device
        As for `CMACE`.

    Attributes
    ----------
    classes_, n_features_in_
    """

    _compiled = _native.Mace

    def __init__(
        self,
        *,
        shape: tuple[int, int] | None = None,
        shifts: int = 0,
        regularization: float = 0.0,
        white_noise: float = 0.0,
        device: object = None,
    ) -> None:
        self.shape = shape
        self.shifts = shifts
        self.regularization = regularization
        self.white_noise = white_noise
        self.device = device

    def _options(self, table: Table, shape: list[int] | None) -> Options:
        options = super()._options(table, shape)
        return {**options, "shape": options["shape"] or [1, table.shape[1]]}
