"""Puts performance-rows.md together, and the pages of the families that have their own."""

import re
from collections import Counter
from dataclasses import dataclass

from scoreboard import units
from scoreboard.board import back_ends_section, board_section, details_section
from scoreboard.markdown import bold, section, table
from scoreboard.results import Results, Run
from scoreboard.series import crossover_section, growth_section, sweep_section


@dataclass(frozen=True)
class OwnPage:
    """The page of a family that is measured without the rest."""

    name: str
    title: str  # Also its section's, in benchmarks.md.
    rows: str

    @property
    def file(self) -> str:
        return f"performance-{self.name}.md"


OWN_PAGES = {
    page.name: page
    for page in (
        OwnPage("embeddings", "k-means for embeddings", "vectors/"),
        OwnPage("axes", "Leading axes and sparse tables", "axes/"),
        OwnPage("solvers", "Eigensolvers", "solvers/"),
        OwnPage("classics", "Classic experiments", "classics/"),
    )
}

RATES = {"memory": "Memory", "upload": "Host to device", "f64": "f64", "f32": "f32", "f16": "f16"}


def limit_lines(run: Run) -> list[list[str]]:
    def cell(rates: dict[str, float], name: str) -> str:
        in_words = units.flops if name.startswith("f") else units.size
        return f"{in_words(rates[name])}/s" if name in rates else ""

    parts = {"serial": "1 thread", "cpu": f"{run.threads} threads", "gpu": "GPU"}
    return [
        [run.started, parts[part], *(cell(rates, name) for name in RATES)]
        for part, rates in run.limits.items()
    ]


def machine_section(results: Results) -> str:
    rows = results.by_name.values()
    peers = sorted({peer.description for row in rows for peer in row.peers if peer.description})
    absent = sorted({name for row in rows for name in row.absent})
    facts = [
        f"Hardware: {results.runs[0].hardware}",
        *(f"Ours: {software}" for software in dict.fromkeys(run.software for run in results.runs)),
        *(f"Peer: {description}" for description in peers),
        *([f"{bold('Absent')}, and so not compared: {', '.join(absent)}"] if absent else []),
    ]
    return section(
        "Hardware and versions",
        "\n".join(f"- {fact}." for fact in facts),
        table(
            ["Run (UTC)", "Limits of", *RATES.values()],
            (line for run in results.runs for line in limit_lines(run)),
        ),
    )


def unmeasured_section(results: Results) -> str:
    lines = [f"- {bold('FAILED')}: `{name}`: {' '.join(why.split())}" for name, why in results.failed.items()]
    lines += [
        f"- Skipped, as each {why}: {count} rows." for why, count in Counter(results.skipped.values()).items()
    ]
    if unreached := results.unreached:
        lines.append(
            f"- {bold('Cut off')} before {len(unreached)} rows, of which the first is `{unreached[0]}`."
        )
    return section("Not measured", "\n".join(lines)) if lines else ""


def sections_of(results: Results) -> str:
    rows = results.scoreboard
    quick = f"{bold('A quick run')}: its shapes are smaller, and it is not judged against targets."
    sections = [
        quick if results.runs[0].is_quick else "",
        machine_section(results),
        unmeasured_section(results),
        board_section(rows),
        back_ends_section(rows),
        crossover_section(results),
        sweep_section(results),
        growth_section(results),
    ]
    return "\n\n".join(filter(None, sections))


def page_of(results: Results, chart_name: str) -> str:
    blocks = [
        "# Performance: back ends and limits",
        "`./build.sh bench` writes this page, so do not edit it. [Benchmarks](benchmarks.md) says how\n"
        "each row is timed and checked, and how its share of the hardware's limit is worked out.\n"
        "[Performance](performance.md) lists the other pages.",
        f"![Each row's ratio to its best peer, and its share of the hardware's limit]({chart_name})",
        sections_of(results),
        details_section(results.scoreboard),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def machine_part(results: Results) -> str:
    sections = f"{sections_of(results)}\n\n{details_section(results.scoreboard)}".strip()
    return section(results.runs[0].hardware, re.sub("^## ", "### ", sections, flags=re.MULTILINE))


def own_page_of(page: OwnPage, machines: list[Results]) -> str:
    """No figure of one machine is compared with another's."""
    anchor = page.title.lower().replace(" ", "-")
    blocks = [
        f"# Performance: {page.title[0].lower()}{page.title[1:]}",
        f"`benchmarks/render.py --page {page.name}` writes this page, so do not edit it. Each peer ran\n"
        f"beside us, in the same run. [Benchmarks](benchmarks.md#{anchor}) says how each row is\n"
        "timed and checked, and [Performance](performance.md) lists the other pages.",
        *map(machine_part, machines),
    ]
    return "\n\n".join(blocks) + "\n"
