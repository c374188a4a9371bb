"""Renders performance-rows.md and scoreboard.svg from the results of one or more runs of paraxis_bench."""

import argparse
import sys
from pathlib import Path

from scoreboard.chart import chart_of
from scoreboard.markdown import for_terminal
from scoreboard.page import OWN_PAGES, own_page_of, page_of, sections_of
from scoreboard.results import ResultsError, read_by_machine, read_results

CHART = "scoreboard.svg"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="a later file's row replaces an earlier one's")
    parser.add_argument("--out", type=Path, default=Path("build/scoreboard"), help="default: %(default)s")
    parser.add_argument(
        "--page", choices=OWN_PAGES, help="write only performance-PAGE.md, with a part for each machine"
    )
    arguments = parser.parse_args()
    try:
        if arguments.page:
            page = OWN_PAGES[arguments.page]
            machines = read_by_machine(arguments.results)
            files = {page.file: own_page_of(page, machines)}
        else:
            machines = [read_results(arguments.results)]
            files = {"performance-rows.md": page_of(machines[0], CHART), CHART: chart_of(machines[0])}
        arguments.out.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (arguments.out / name).write_text(text, encoding="utf-8")
    except (ResultsError, OSError) as failure:
        sys.exit(f"render.py: {failure}")
    for results in machines:
        print(f"\n{for_terminal(sections_of(results))}")
    print(f"\nWrote {' and '.join(str(arguments.out / name) for name in files)}")


if __name__ == "__main__":
    main()
