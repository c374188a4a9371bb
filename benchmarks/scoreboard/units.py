"""Figures in words, to three digits."""

import math

TIMES = "\N{MULTIPLICATION SIGN}"
DURATIONS = ["ps", "ns", "µs", "ms", "s"]


def digits(value: float, count: int = 3) -> str:
    rounded = float(f"{value:.{count}g}")
    decimals = max(0, count - 1 - math.floor(math.log10(rounded))) if rounded > 0 else 0
    return f"{rounded:.{decimals}f}"


def scaled(value: float, units: list[str]) -> str:
    """Each unit is a thousand times the one before."""
    step = 0
    while value >= 999.5 and step + 1 < len(units):
        value, step = value / 1000, step + 1
    return f"{digits(value)} {units[step]}".rstrip()


def duration(seconds: float) -> str:
    return scaled(seconds * 1e12, DURATIONS)


def seconds_in(words: str) -> float:
    """The inverse of `duration`."""
    value, unit = words.split()
    return float(value) * 1000.0 ** (DURATIONS.index(unit) - 4)


def size(count: float) -> str:
    return scaled(count, ["B", "kB", "MB", "GB", "TB"])


def flops(count: float) -> str:
    return scaled(count, ["flop", "kflop", "Mflop", "Gflop", "Tflop"])


def memory(count: float | None) -> str:
    """The system counts resident pages too coarsely for less than a megabyte."""
    if count is None:
        return ""
    return size(count) if count >= 1e6 else "< 1 MB"


def times(ratio: float) -> str:
    return digits(ratio) + TIMES


def percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.0995 else f"{digits(100 * share, 2)}%"


def error(value: float) -> str:
    if value > 1e300:
        return "invalid"
    return f"{value:.0e}".replace("e-0", "e-") if 0 < value < 0.1 else f"{value:.2g}"
