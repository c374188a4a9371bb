"""Reads and merges the files that results_file.cpp writes."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Rates = dict[str, float]  # Bytes or flops a second: "memory", "upload", "f64", "f32" and "f16".


class ResultsError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    started: str
    is_quick: bool
    cpu: str
    threads: int
    gpu: str | None
    software: str
    limits: dict[str, Rates]  # Of "serial", "cpu" and "gpu".
    planned: list[str]

    @property
    def hardware(self) -> str:
        return f"{self.cpu} on {self.threads} threads, and {self.gpu or 'no GPU'}"


@dataclass(frozen=True)
class Peer:
    name: str
    seconds: float
    error: float | None
    description: str
    handicap: str
    is_ours: bool


@dataclass(frozen=True)
class Condition:
    text: str
    is_met: bool | None


@dataclass(frozen=True)
class Work:
    bytes: float
    input_bytes: float
    flops: float
    bits: int


@dataclass(frozen=True)
class Row:
    run: Run
    best_limits: dict[str, Rates]
    name: str
    place: str
    threads: int
    seconds: float
    steps: float
    error: float
    peak_bytes: float | None
    work: Work
    target_ratio: float | None
    conditions: list[Condition]
    peers: list[Peer]
    absent: list[str]
    notes: list[str]
    wall_seconds: float
    inertia_ratio: float | None = None


@dataclass
class Results:
    runs: list[Run] = field(default_factory=list)
    best_limits: dict[str, Rates] = field(default_factory=dict)  # Every row shares these.
    by_name: dict[str, Row] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)  # Each row's reason.
    skipped: dict[str, str] = field(default_factory=dict)

    def add_run(self, run: Run) -> None:
        """Other work on the machine can only lower a limit, so the highest reading is the truest."""
        self.runs.append(run)
        for part, rates in run.limits.items():
            best = self.best_limits.setdefault(part, {})
            for name, rate in rates.items():
                best[name] = max(rate, best.get(name, 0))

    def add(self, run: Run, record: dict[str, Any]) -> None:
        name = record["name"]
        self.failed.pop(name, None)
        self.skipped.pop(name, None)
        if "seconds" in record:
            parts: dict[str, Any] = {
                "work": Work(**record["work"]),
                "conditions": [Condition(**each) for each in record["conditions"]],
                "peers": [Peer(**each) for each in record["peers"]],
            }
            self.by_name[name] = Row(run, self.best_limits, **record | parts)
            return
        self.by_name.pop(name, None)
        if "failed" in record:
            self.failed[name] = record["failed"]
        else:
            self.skipped[name] = record["skipped"]

    def rows_under(self, *folders: str) -> list[Row]:
        return [row for row in self.by_name.values() if row.name.startswith(folders)]

    @property
    def scoreboard(self) -> list[Row]:
        """With each family together, though its rows may come from several runs."""
        rows = [row for row in self.by_name.values() if not row.name.startswith(("sweep/", "crossover/"))]
        families = list(dict.fromkeys(family_of(row) for row in rows))
        return sorted(rows, key=lambda row: families.index(family_of(row)))

    @property
    def unreached(self) -> list[str]:
        """The rows that a run was cut off before."""
        reached = {*self.by_name, *self.failed, *self.skipped}
        return list(dict.fromkeys(name for run in self.runs for name in run.planned if name not in reached))


def family_of(row: Row) -> str:
    return row.name.split("/")[0].replace("eigh", "svd")


def require_alike(first: Run, other: Run, path: Path) -> None:
    if other.hardware != first.hardware:
        raise ResultsError(f"{path} is from {other.hardware}, but the first file is from {first.hardware}")
    if other.is_quick != first.is_quick:
        raise ResultsError(f"{path} would mix a quick run with a full one")


def read_results(paths: list[Path]) -> Results:
    results = Results()
    for path in paths:
        try:
            # What follows the last line end is nothing, or a row that was cut off.
            header, *records = map(json.loads, path.read_bytes().split(b"\n")[:-1])
            run = Run(**header)
            results.add_run(run)
            require_alike(results.runs[0], run, path)
            for record in records:
                results.add(run, record)
        except (ValueError, TypeError, KeyError) as failure:
            raise ResultsError(f"{path} does not hold results of this paraxis_bench: {failure}") from failure
    return results


def read_by_machine(paths: list[Path]) -> list[Results]:
    """In the order of each machine's first file."""
    machines: dict[str, list[Path]] = {}
    for path in paths:
        machines.setdefault(read_results([path]).runs[0].hardware, []).append(path)
    return [read_results(own) for own in machines.values()]
