"""Renders performance.md and scoreboard.svg from the results of one or more runs of paraxis_bench."""

import argparse
import sys
from pathlib import Path

from scoreboard.chart import chart_of
from scoreboard.markdown import for_terminal
from scoreboard.page import page_of, sections_of
from scoreboard.results import ResultsError, read_results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="a later file's row replaces an earlier one's")
    parser.add_argument("--out", type=Path, default=Path("build/scoreboard"), help="default: %(default)s")
    arguments = parser.parse_args()
    page, chart = arguments.out / "performance.md", arguments.out / "scoreboard.svg"
    try:
        results = read_results(arguments.results)
        arguments.out.mkdir(parents=True, exist_ok=True)
        page.write_text(page_of(results, chart.name), encoding="utf-8")
        chart.write_text(chart_of(results), encoding="utf-8")
    except (ResultsError, OSError) as failure:
        sys.exit(f"render.py: {failure}")
    print(f"\n{for_terminal(sections_of(results))}\n\nWrote {page} and {chart}")


if __name__ == "__main__":
    main()
