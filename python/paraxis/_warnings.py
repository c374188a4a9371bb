"""The library's warnings and a stack's failures, as Python's warnings and exceptions."""

import sys
import warnings
from collections.abc import Sequence
from types import FrameType

import numpy as np

Finding = tuple[str, str, list[int], list[int]]  # The kind, the message, and the columns and rows concerned.
Failure = tuple[int, str]  # A matrix's place in its stack, and its status.


class ParaxisWarning(UserWarning):
    """Something to know about a result that was still computed. `kind` names it, as C++ does."""

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


def warn(message: str, kind: str) -> None:
    """Points at the first caller outside the package, and outside scikit-learn."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("paraxis", "sklearn", "joblib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(ParaxisWarning(message, kind), stacklevel=level)


def _listed(noun: str, places: Sequence[object]) -> str:
    most = 5
    more = f" and {len(places) - most} more" if len(places) > most else ""
    return f" ({noun}{'s' * (len(places) > 1)} {', '.join(map(repr, places[:most]))}{more})" if places else ""


def warn_of(findings: Sequence[Finding], names: Sequence[object] | None = None) -> None:
    for kind, message, columns, rows in findings:
        named = columns if names is None else [names[column] for column in columns]
        warn(message + _listed("column", named) + _listed("row", rows), kind)


_FAULTS = {
    "non_finite": "holds NaN or infinity",
    "asymmetric": "is not symmetric or Hermitian; UPLO='L' or 'U' reads one triangle",
    "not_converged": "did not converge",
    "out_of_range": "has values that are out of range",
}


def matrix_at(index: int, stack: tuple[int, ...]) -> str:
    return f"matrix [{', '.join(str(each) for each in np.unravel_index(index, stack))}] of the stack"


def raise_first(failures: Sequence[Failure], stack: tuple[int, ...]) -> None:
    for index, status in failures:
        error = np.linalg.LinAlgError if status == "not_converged" else ValueError
        raise error(f"{matrix_at(index, stack)} {_FAULTS[status]}")
