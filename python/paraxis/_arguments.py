"""Checks of parameters, which take well under a microsecond each."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import TypeVar

import numpy as np

Value = TypeVar("Value")

Options = dict[str, object]  # By the names that C++ and saved models use.


def whole(name: str, value: object, least: int = 1) -> int:
    if type(value) is not int:
        if not isinstance(value, Integral) or isinstance(value, bool):
            raise TypeError(f"{name} must be an integer, not {value!r}")
        value = int(value)
    if not least <= value < 1 << 63:
        raise ValueError(f"{name} must be from {least} to 2**63 - 1, not {value}")
    return value


def real(name: str, value: object) -> float:
    if not isinstance(value, (float, int, Real)) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: object, choices: Mapping[str, Value]) -> Value:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def name_for(value: object, choices: Mapping[str, object]) -> str:
    """The reverse of `choice`: the first name that stands for the value, or else the first of all."""
    return next((name for name, meant in choices.items() if meant == value), next(iter(choices)))


def seed_of(random_state: object) -> int:
    """As in scikit-learn, None draws from NumPy's global generator."""
    if random_state is None:
        return int(np.random.random_sample() * 2**53)  # noqa: NPY002
    if isinstance(random_state, (np.random.RandomState, np.random.Generator)):
        return int(random_state.random() * 2**53)
    return whole("random_state", random_state, 0)
