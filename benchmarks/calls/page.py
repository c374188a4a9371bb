"""Puts performance-calls.md together."""

from itertools import groupby

from calls.measure import Row
from scoreboard import units
from scoreboard.markdown import bold, section, table

HEADINGS = (
    "Call",
    "Input",
    "Ours",
    "Best peer",
    "Its time",
    "Ratio",
    "Our error",
    "Its error",
    "Ours, cold",
    "Ratio, cold",
)


def ratio_of(row: Row, is_cold: bool = False) -> float | None:
    peer = row.best_peer(is_cold)
    if peer is None:
        return None
    return peer.cold / row.ours.cold if is_cold else peer.warm / row.ours.warm


def cells(row: Row) -> list[str]:
    def ratio(is_cold: bool) -> str:
        value = ratio_of(row, is_cold)
        return "" if value is None else bold(units.times(value), value < 1)

    peer = row.best_peer()
    return [
        f"`{row.call}`",
        row.input,
        units.duration(row.ours.warm),
        peer.side if peer else "none is right",
        units.duration(peer.warm) if peer else "",
        ratio(False),
        bold(units.error(row.ours.error), not row.ours.error <= row.tolerance),
        units.error(peer.error) if peer else "",
        units.duration(row.ours.cold),
        ratio(True),
    ]


def page_of(rows: list[Row], facts: list[str]) -> str:
    ratios = [ratio for row in rows if (ratio := ratio_of(row)) is not None]
    wins, losses = sum(each >= 2 for each in ratios), sum(each < 1 for each in ratios)
    counts = (
        f"A peer is right in {len(ratios)} rows. Warm, paraxis is at least twice as fast in {wins} of them, "
        f"and {bold(f'slower in {losses}')}"
    )
    blocks = [
        "# Performance: every call",
        "`./build.sh bench-calls` writes this page, so do not edit it.\n"
        "[Benchmarks](benchmarks.md#every-call) says how each row is timed and checked.\n"
        "A ratio is the peer's time over ours, and bold marks a loss.",
        "\n".join(f"- {fact}." for fact in (*facts, counts)),
        *(
            section(title, table(HEADINGS, map(cells, part)))
            for title, part in groupby(rows, lambda row: row.interface)
        ),
    ]
    return "\n\n".join(blocks) + "\n"
