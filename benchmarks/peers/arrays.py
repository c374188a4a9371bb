"""The arrays that paraxis_bench sends."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

GPU = "cuda"


def take_file(path: str, dtype: str) -> Array:
    values = np.fromfile(path, dtype=dtype)
    Path(path).unlink()  # Before the system starts writing it to disk behind someone's timing.
    return values
