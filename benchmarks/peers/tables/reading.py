"""pandas' readers of CSV files."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from timing import ONE_WARM_CALL, SAMPLE_SHARE, median_seconds


def time_and_sum(path: str, engine: str, schedule: str) -> tuple[float, float]:
    import pandas as pd

    frames: list[pd.DataFrame] = []
    seconds = median_seconds(lambda: frames.append(pd.read_csv(path, engine=engine)), schedule, frames.clear)
    return seconds, float(frames[0].sum(numeric_only=True).sum())


def slowdown_on_sample(path: str) -> float:
    """The c engine's time over that of the pyarrow engine, on the file's first lines."""
    if not find_spec("pyarrow"):
        return 0
    whole = Path(path)
    with whole.open("rb") as file, tempfile.NamedTemporaryFile() as sample:
        sample.write(file.read(whole.stat().st_size // SAMPLE_SHARE) + file.readline())
        sample.flush()
        c, pyarrow = (time_and_sum(sample.name, engine, ONE_WARM_CALL)[0] for engine in ("c", "pyarrow"))
    return c / pyarrow
