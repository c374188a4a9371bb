"""Draws each row that has a peer: its ratio on a logarithmic axis, and its share of the hardware's limit."""

import math
from dataclasses import dataclass
from html import escape

from scoreboard import units
from scoreboard.limits import share_of
from scoreboard.results import Results, Row, family_of
from scoreboard.verdicts import best_peer, has_rival, is_loss, is_void, verdict_of

WIDTH, MARGIN, TOP, LINE, BAR = 1040, 16, 122, 18, 11
PEER_LEFT, RATIO_LEFT, RATIO_RIGHT, SHARE_LEFT, SHARE_RIGHT = 310, 480, 790, 875, 977

# Okabe and Ito's colours, which the colour-blind can tell apart.
FASTER, MISSED, SLOWER, VOID = "#0072b2", "#e69f00", "#d55e00", "#aaaaaa"
LEGEND = {FASTER: "faster", MISSED: "faster, but short of a target", SLOWER: "slower", VOID: "void"}
INK, FAINT, GRID, SHARE = "#222222", "#666666", "#dddddd", "#7a8794"


@dataclass(frozen=True)
class LogAxis:
    low: float
    high: float

    def x_of(self, ratio: float) -> float:
        return RATIO_LEFT + (RATIO_RIGHT - RATIO_LEFT) * math.log(ratio / self.low, self.high / self.low)

    @property
    def ticks(self) -> list[float]:
        steps = (1, 3) if self.high / self.low < 3000 else (1,)
        ratios = (step * 10.0**power for power in range(-6, 7) for step in steps)
        return [ratio for ratio in ratios if self.low <= ratio <= self.high]


def text(x: float, y: float, words: str, colour: str = INK, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" {style}>{escape(words)}</text>'


def box(left: float, right: float, middle: float, height: float, colour: str) -> str:
    place = f'x="{min(left, right):.1f}" y="{middle - height / 2:.1f}"'
    return f'<rect {place} width="{max(abs(right - left), 1):.1f}" height="{height}" fill="{colour}"/>'


def colour_of(row: Row) -> str:
    if is_loss(row):
        return SLOWER
    if is_void(row):
        return VOID
    return MISSED if verdict_of(row) == "no" else FASTER


def marks_of(row: Row, y: float, axis: LogAxis) -> list[str]:
    peer = best_peer(row)
    assert peer is not None
    ratio = peer.seconds / row.seconds
    label = units.times(ratio) + (", missed" if verdict_of(row) == "no" else "")
    label_x = axis.x_of(max(ratio, row.target_ratio or 1, 1)) + 6
    marks = [
        text(MARGIN, y + 4, row.name),
        text(PEER_LEFT, y + 4, peer.name, FAINT),
        box(axis.x_of(1), axis.x_of(ratio), y, BAR, colour_of(row)),
        text(label_x, y + 4, label),
    ]
    if row.target_ratio:
        marks.append(box(axis.x_of(row.target_ratio) - 1, axis.x_of(row.target_ratio) + 1, y, BAR + 4, INK))
    if (share := share_of(row)) is not None:
        marks += [
            box(SHARE_LEFT, SHARE_RIGHT, y, BAR, "#eeeeee"),
            box(SHARE_LEFT, SHARE_LEFT + (SHARE_RIGHT - SHARE_LEFT) * min(share, 1), y, BAR, SHARE),
            text(WIDTH - MARGIN, y + 4, units.percent(share), style='text-anchor="end"'),
        ]
    return marks


def heading_of(results: Results) -> list[str]:
    run = results.runs[0]
    title = "paraxis against its best peer" + (": a quick run, on smaller shapes" if run.is_quick else "")
    marks = [
        text(MARGIN, 28, title, style='font-size="17" font-weight="bold"'),
        text(MARGIN, 47, run.hardware, FAINT),
    ]
    if results.failed:
        marks.append(
            text(WIDTH - MARGIN, 28, f"Rows that failed: {len(results.failed)}", SLOWER, 'text-anchor="end"')
        )
    x: float = MARGIN
    for colour, words in [*LEGEND.items(), (INK, "target")]:
        width = 2 if colour == INK else 14
        marks += [box(x, x + width, 66, BAR, colour), text(x + width + 5, 70, words)]
        x += 44 + 5.2 * len(words)
    columns = {
        MARGIN: "Row",
        PEER_LEFT: "Best peer",
        RATIO_LEFT: "Its time over ours",
        SHARE_LEFT: "Share of the limit",
    }
    return marks + [
        text(left, TOP - 28, words, style='font-weight="bold"') for left, words in columns.items()
    ]


def chart_of(results: Results) -> str:
    rows = [row for row in results.scoreboard if has_rival(row)]
    ratios = [min(peer.seconds for peer in row.peers) / row.seconds for row in rows]
    ratios += [row.target_ratio for row in rows if row.target_ratio]
    axis = LogAxis(min([0.5, *ratios]) / 1.1, max([10, *ratios]))

    marks = []
    y = TOP - LINE / 2
    for index, row in enumerate(rows):
        y += LINE * (1.5 if index > 0 and family_of(row) != family_of(rows[index - 1]) else 1)
        marks += marks_of(row, y, axis)
    bottom = y + LINE / 2

    grid = []
    for tick in axis.ticks:
        x = axis.x_of(tick)
        grid.append(box(x - 0.5, x + 0.5, (TOP + bottom) / 2, bottom - TOP, FAINT if tick == 1 else GRID))
        grid.append(text(x, TOP - 7, f"{tick:g}{units.TIMES}", FAINT, 'text-anchor="middle"'))

    height = round(bottom + MARGIN)
    frame = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="Arial, sans-serif" font-size="12">',
        box(0, WIDTH, height / 2, height, "white"),
        *heading_of(results),
        *grid,
        *marks,
        "</svg>\n",
    ]
    return "\n".join(lines)
