"""Copies a dozen whole jobs from the measured pages to the tables of performance.md and the README."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from scoreboard import units
from scoreboard.markdown import bold, table, tables_in

MARKED = re.compile(r"(?<=<!-- benchmarks/headline.py writes this table. -->\n\n)(\|.*\n)+")
LARGEST_RIGHT_ERROR = 1e-4

TWO_CORES, H100 = "Two EPYC cores", "H100"
PARTS = {TWO_CORES: "EPYC", H100: "H100"}  # A word of the heading of each machine's part of a page.


@dataclass(frozen=True)
class Job:
    title: str
    machine: str
    page: str
    part: str  # A word of the heading above its tables.
    row: tuple[str, ...]  # Its first cells.


def call(title: str, name: str, given: str, interface: str = "Python") -> Job:
    return Job(title, TWO_CORES, "calls", interface, (f"`{name}`", given))


def row(title: str, machine: str, page: str, name: str) -> Job:
    return Job(title, machine, page, PARTS[machine], (f"`{name}`",))


JOBS = [
    call("PCA of 310,000 × 57 floats", "PCA().fit", "310000 x 57, f32"),
    call("PCA of Iris, from C++", "pca", "150 x 4, f64", "C++"),
    row("50 axes of 100k × 20k sparse counts", TWO_CORES, "axes", "axes/cpu/pca/counts/100kx20k/k50"),
    call("SVD of 1100 × 1100 doubles", "svd, thin", "1100 x 1100, f64"),
    call("`eigh` of 1100 × 1100 doubles", "eigh", "1100 x 1100, f64"),
    row(
        "k-means of 400k × 128, k = 2048",
        TWO_CORES,
        "embeddings",
        "vectors/cpu/fit/embeddings/400kx128/k2048",
    ),
    call("k-means of 2300 × 23, k = 9", "KMeans(9).fit", "2300 x 23, f64"),
    call("CMACE of 40 images of 92 × 112", "CMACE().fit", "40 x 112 x 92, f64"),
    row("10 axes of 5M × 100 floats", H100, "axes", "axes/gpu/pca/dense/5Mx100/k10"),
    row("SVD of 4096 × 4096 doubles", H100, "solvers", "solvers/gpu/svd/4096/f64/falling"),
    row("k-means of 1M × 128, k = 1024", H100, "embeddings", "vectors/gpu/fit/embeddings/1Mx128/k1024"),
    row("k-means of 1M × 768, k = 4096", H100, "embeddings", "vectors/gpu/fit/embeddings/1Mx768/k4096"),
]


def cells_of(job: Job, docs: Path) -> dict[str, str]:
    """By heading, from all the tables that have the row."""
    text = (docs / f"performance-{job.page}.md").read_text(encoding="utf-8")
    part = next(each for each in text.split("\n## ")[1:] if job.part in each.splitlines()[0])
    cells: dict[str, str] = {}
    for headings, *rows in tables_in(part):
        for found in (each for each in rows if tuple(each[: len(job.row)]) == job.row):
            cells |= dict(zip(headings, found, strict=True))
    if not cells:
        sys.exit(f"headline.py: performance-{job.page}.md has no row {job.row} under {job.part}")
    return cells


def line_of(job: Job, cells: dict[str, str]) -> list[str]:
    """A page's best peer is its quickest, and its notes have the others. Here it must also be right."""
    peers = [(cells["Best peer"], cells["Its time"], cells.get("Its error", ""))]
    peers += re.findall(r"(?:^|; )([^;]+) takes ([^;,]+), error ([^;]+)", cells.get("Notes", ""))
    if ratio := cells.get("Our inertia over its"):
        errors = f"{ratio} of its inertia"
    elif job.title.startswith("k-means"):
        errors = f"{(1 + float(cells['Our error'])) / (1 + float(cells['Its error'])):.4f} of its inertia"
    else:
        peers = [peer for peer in peers if float(peer[2]) <= LARGEST_RIGHT_ERROR]
        errors = ""
    name, time, error = min(peers, key=lambda peer: units.seconds_in(peer[1]))
    speed = units.seconds_in(time) / units.seconds_in(cells["Ours"])
    verdict = bold(units.digits(speed, 2) + units.TIMES, speed < 1)
    return [
        job.title,
        job.machine,
        cells["Ours"],
        name,
        time,
        verdict,
        errors or f"{cells['Our error']}; {error}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[1], help="of the repository")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a table is stale")
    arguments = parser.parse_args()
    lines = [line_of(job, cells_of(job, arguments.root / "docs")) for job in JOBS]
    headings = ["Job, with default settings", "On", "Ours", "Best right peer", "Its time", "Times as fast"]
    tables = {
        "docs/performance.md": table([*headings, "Errors: ours; its"], lines),
        "README.md": table(
            [headings[i] for i in (0, 1, 3, 5)], ([each[i] for i in (0, 1, 3, 5)] for each in lines)
        ),
    }
    for name, wanted in tables.items():
        path = arguments.root / name
        old = path.read_text(encoding="utf-8")
        before, _, after = MARKED.split(old)
        if (new := f"{before}{wanted}\n{after}") != old:
            if arguments.check:
                sys.exit(f"headline.py: the table in {name} is stale; run benchmarks/headline.py")
            path.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
