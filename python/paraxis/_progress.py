"""Progress of long calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], object]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class _StatusLine:
    """One line of the error stream, which each report overwrites."""

    def __init__(self) -> None:
        self.width = 0

    def __call__(self, stage: str, fraction: float) -> None:
        self.write(f"paraxis: {stage} {fraction:.0%}")

    def write(self, text: str) -> None:
        if text or self.width:
            print(text.ljust(self.width), end="\r", file=sys.stderr, flush=True)
        self.width = len(text)


@contextmanager
def progress(callback: Watcher | None = None) -> Iterator[None]:
    """Shows the progress of the calls that this thread makes within the block.

    A call reports every tenth of a second, so a short one never does. By default that goes to a line on
    `sys.stderr`. A `callback` gets the stage's name and the fraction of it that is done, and cancels the call
    by raising an exception.
    """
    line = _StatusLine()
    token = _watcher.set(line if callback is None else callback)
    try:
        yield
    finally:
        _watcher.reset(token)
        line.write("")


def report(stage: str, fraction: float) -> None:
    """Called by the compiled module."""
    if (watcher := _watcher.get()) is not None:
        watcher(stage, fraction)
