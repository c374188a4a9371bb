"""Times every public call at its defaults beside its peers, and writes performance-calls.md."""

import argparse
import os
import re
import sys
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

import paraxis
from calls import estimators, filters, functions, library, program
from calls.measure import measure
from calls.page import cells, page_of
from machine import blas_handicap, blas_kernels

PEERS = ("scikit-learn", "scikit-learn-intelex", "numpy", "scipy", "torch", "faiss-cpu", "pandas", "pyarrow")


def facts() -> list[str]:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return [
        f"Hardware: {processor} on {len(os.sched_getaffinity(0))} threads",
        f"Ours: paraxis {paraxis.__version__}",
        f"Peers: {', '.join(f'{name} {version(name)}' for name in PEERS)}; {blas_kernels()}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libparaxis_survey.so")
    parser.add_argument("program", help="paraxis")
    parser.add_argument(
        "--filter", default="", help="a regular expression for the rows' interfaces, calls and inputs"
    )
    parser.add_argument(
        "--seconds", type=float, default=0.15, help="to spend on each side; default: %(default)s"
    )
    parser.add_argument("--out", type=Path, default=Path("build/scoreboard"), help="default: %(default)s")
    arguments = parser.parse_args()
    if handicap := blas_handicap():
        sys.exit(f"survey.py: {handicap}")
    warnings.simplefilter("ignore")

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        interfaces = {
            "Python": [*estimators.calls(), *functions.calls(), *filters.calls()],
            "C++": library.calls(arguments.library),
            "The program": program.calls(arguments.program, Path(folder)),
        }
        for interface, calls in interfaces.items():
            for call, given in [(each, given) for each in calls for given in each.inputs]:
                if re.search(arguments.filter, f"{interface} {call.name} {given}"):
                    rows.append(measure(interface, call, given, arguments.seconds))
                    print(" | ".join(cells(rows[-1])), flush=True)

    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "performance-calls.md").write_text(page_of(rows, facts()), encoding="utf-8")
    if wrong := [f"{row.call} of {row.input}" for row in rows if not row.ours.error <= row.tolerance]:
        sys.exit(f"survey.py: wrong answers: {'; '.join(wrong)}")


if __name__ == "__main__":
    main()
