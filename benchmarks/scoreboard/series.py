"""The rows over a range of sizes, which series.hpp names as SERIES/PLACE/SIZE."""

from collections import defaultdict
from itertools import pairwise

from scoreboard import units
from scoreboard.markdown import bold, section, table
from scoreboard.results import Results, Row

CLIFF = 1.5  # Of the cost at a neighbouring size.
ORDER_GAP = 2  # Of the cost in the other storage order.
GROWTH_SLACK = 1.3

Curve = dict[int, Row]  # By size, ascending.


def curves_of(rows: list[Row], column_parts: int) -> dict[str, dict[str, Curve]]:
    """By series, and then by the parts of a name that come just before the size."""
    found: dict[str, dict[str, Curve]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        _, *parts, size = row.name.split("/")
        found["/".join(parts[:-column_parts])]["/".join(parts[-column_parts:])][int(size)] = row
    return {
        series: {column: dict(sorted(curve.items())) for column, curve in columns.items()}
        for series, columns in found.items()
    }


def pays_from(speed_ups: dict[int, float]) -> str:
    sizes = list(speed_ups)
    last_loss = max((size for size in sizes if speed_ups[size] <= 1), default=0)
    if last_loss == sizes[-1]:
        return f"not at {sizes[-1]:,}"
    return f"{min(size for size in sizes if size > last_loss):,}" + ("" if last_loss else " or less")


def crossover_section(results: Results) -> str:
    lines = []
    for series, places in curves_of(results.rows_under("crossover/"), 1).items():
        cpu, gpu = places.get("cpu", {}), places.get("gpu", {})
        speed_ups = {size: cpu[size].seconds / gpu[size].seconds for size in cpu if size in gpu}
        if speed_ups:
            ratios = "; ".join(f"{size:,}: {units.times(ratio)}" for size, ratio in speed_ups.items())
            lines.append([f"`{series}`", pays_from(speed_ups), ratios])
    if not lines:
        return ""
    return section(
        "From what size the GPU pays",
        "Data and results are in ordinary host memory, so the transfers count. CUDA has already started.\n"
        "The GPU pays from the least size at and above which it beat all the CPU's threads.",
        table(["Series", "Pays from", "The CPU's time over the GPU's, by size"], lines),
    )


def cost_of(row: Row) -> float:
    return row.seconds / row.work.flops


def cliffs_of(curve: Curve) -> dict[int, str]:
    """A larger size may well cost less for each flop, as fixed costs spread, but not less in all."""
    found = {}
    for (small, lower), (large, upper) in pairwise(curve.items()):
        rise = cost_of(upper) / cost_of(lower)
        more_work = max(1, (upper.work.flops / upper.steps) / (lower.work.flops / lower.steps))
        if rise > CLIFF:
            found[large] = f"{units.times(rise)} the cost at {small}"
        if 1 / rise > CLIFF * more_work:
            found[small] = f"{units.times(1 / rise)} the cost at {large}"
    return found


def sweep_cell(columns: dict[str, Curve], column: str, size: int) -> str:
    row = columns[column].get(size)
    if row is None:
        return ""
    flags = [cliff] if (cliff := cliffs_of(columns[column]).get(size)) else []
    order, place = column.split("/")
    other = columns.get(f"{'column' if order == 'row_major' else 'row'}_major/{place}", {}).get(size)
    if other and cost_of(row) > ORDER_GAP * cost_of(other):
        flags.append(f"{units.times(cost_of(row) / cost_of(other))} the other order")
    figures = f"{units.duration(row.seconds)}, {units.digits(1e12 * cost_of(row))}"
    return bold(f"{figures}: {', '.join(flags)}") if flags else figures


def sweep_section(results: Results) -> str:
    rows = [row for row in results.rows_under("sweep/") if not row.name.startswith("sweep/growth/")]
    tables = []
    for series, columns in curves_of(rows, 2).items():
        names = sorted(columns, key=lambda column: column.split("/")[1])
        sizes = sorted({size for curve in columns.values() for size in curve})
        lines = [[str(size), *(sweep_cell(columns, name, size) for name in names)] for size in sizes]
        tables.append(table([f"`{series}`", *names], lines))
    if not tables:
        return ""
    return section(
        "Sizes between",
        "Each cell has the time, and then the cost in picoseconds for each flop that the job needs.\n"
        f"Bold marks a cliff: over {CLIFF} times the cost at a neighbouring size,\n"
        f"or {ORDER_GAP} times that in the other storage order.",
        *tables,
    )


def growth_section(results: Results) -> str:
    lines = []
    for series, places in curves_of(results.rows_under("sweep/growth/"), 1).items():
        for place, curve in places.items():
            for (few, small), (many, large) in pairwise(curve.items()):
                allowed = GROWTH_SLACK * many / few
                growth = (large.seconds / large.steps) / (small.seconds / small.steps)
                peaks = small.peak_bytes, large.peak_bytes
                has_outgrown = (peaks[1] or 0) > allowed * max(peaks[0] or 0, 1e6)
                lines.append(
                    [
                        f"`{series.removeprefix('growth/')}/{place}`",
                        f"{few:,} to {many:,}",
                        f"{units.duration(small.seconds)} to {units.duration(large.seconds)}",
                        bold(units.times(growth), growth > allowed),
                        bold(" to ".join(map(units.memory, peaks)), has_outgrown)
                        if None not in peaks
                        else "",
                    ]
                )
    if not lines:
        return ""
    return section(
        "Ten times the rows",
        f"Bold marks what grows over {GROWTH_SLACK} times as fast as the rows.\n"
        "The smaller table may fit in a cache.",
        table(["Series", "Rows", "Time", "Its growth", "Peak memory"], lines),
    )
