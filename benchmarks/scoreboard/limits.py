"""How near a row comes to what its hardware can do, at the best rates that any run measured."""

from typing import NamedTuple

from scoreboard.results import Rates, Row


class Limit(NamedTuple):
    seconds: float
    bound: str  # The rate that sets it.


def rates_of(row: Row) -> Rates | None:
    limits = row.best_limits
    if row.place.startswith("gpu"):
        return limits.get("gpu")
    one, every = limits["serial"], limits["cpu"]
    if row.threads < row.run.threads:
        every = {name: min(rate, row.threads * one[name]) for name, rate in every.items()}
    return {name: max(rate, one[name]) for name, rate in every.items()}  # A busy machine can invert them.


def limit_of(row: Row) -> Limit | None:
    rates, work = rates_of(row), row.work
    if rates is None or work.bytes == 0:
        return None
    # Wider arithmetic can do the job too, and on some GPUs it is the faster.
    arithmetic = max(
        (f"f{bits}" for bits in (16, 32, 64) if bits >= work.bits), key=lambda name: rates.get(name, 0)
    )
    limits = [
        Limit(work.bytes / rates["memory"], "memory"),
        Limit(work.flops / rates[arithmetic], arithmetic),
    ]
    if row.place == "gpu_from_host":
        limits.append(Limit(work.input_bytes / rates["upload"], "upload"))
    return max(limits)


def share_of(row: Row) -> float | None:
    limit = limit_of(row)
    return limit.seconds / row.seconds if limit else None
