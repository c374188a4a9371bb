"""Runs the manual's commands and its Python, and compares what they print with what the page shows."""

import gzip
import importlib.util
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from divided import as_text
from program import PROGRAM, ProgramTest, main, matrix_market, npy_bytes

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ["PARAXIS_SHARED_DIR"]) / "data"
PUBLIC_DATA = {
    "decathlon.csv": "tables/data_PCA_Decathlon.csv",
    "rice.arff": "tables/Rice_Cammeo_Osmancik.arff",
    **{f"s{number}": f"faces/orl/s{number}" for number in range(5, 9)},
}
NEEDING_DATA = [*PUBLIC_DATA, "plane.svg"]
OTHER_PROGRAMS = ["mpirun", "rsvg-convert", "pdflatex"]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def commands(page):
    """Each command, with what the page says that it prints, or None."""
    for language, text in blocks(page, "sh", "console"):
        if language == "console":
            yield from (part.split("\n", 1) for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])
        else:
            yield from ((line, None) for line in text.replace("\\\n", "").splitlines())


class Manual(ProgramTest):
    def setUp(self):
        super().setUp()
        source = random.Random(1)
        rows = [[source.gauss(0, 1) for _ in range(12)] for _ in range(100)]
        text = as_text(rows, header="price," + ",".join("abcdefghijk"))
        self.write("table.csv", text)
        self.write("houses.csv", text)
        self.write("big.csv.gz", gzip.compress(text.encode()))
        self.write("big.npy", npy_bytes("f", rows))
        self.write("counts.mtx", matrix_market([[max(value, 0) for value in row] for row in rows]))
        for name, path in PUBLIC_DATA.items():
            (self.folder / name).symlink_to(DATA / path)

    def shell(self, command):
        if any(name in command.split() and not (self.folder / name).exists() for name in NEEDING_DATA):
            self.skipTest(f"{DATA} is absent")
        program = command.split()[0]
        if program in OTHER_PROGRAMS and not shutil.which(program):
            self.skipTest(f"{program} is absent")
        path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
        run = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        self.assertEqual(run.returncode, 0, run.stdout)
        return run.stdout

    def check_commands(self, page):
        listed = list(commands(page))
        self.assertTrue(listed)
        for command, shown in listed:
            with self.subTest(command):
                printed = self.shell(command)
                if shown is not None:
                    self.assertEqual(printed, shown)

    def test_the_readme(self):
        uses = [line for line, _ in commands("README.md") if not line.startswith("./build.sh")]
        self.assertTrue(uses)
        for line in uses:
            self.shell(line.removeprefix("~/.local/bin/"))

    def test_the_page_on_the_program(self):
        self.check_commands("docs/cli.md")

    def test_the_walk_through_and_its_figure_in_latex(self):
        self.check_commands("docs/walkthrough.md")
        if not (self.folder / "plane.pdf").exists():
            self.skipTest("the figure was not made")
        self.check_commands("docs/plots.md")
        ((_, latex),) = blocks("docs/plots.md", "latex")
        preamble, body = latex.split("\n\n", 1)
        lines = [r"\documentclass{article}", preamble, r"\begin{document}", body, r"\end{document}"]
        self.write("paper.tex", "\n".join(lines))
        self.assertIn("Output written on paper.pdf", self.shell("pdflatex -halt-on-error paper.tex"))

    def test_python_opens_a_saved_model(self):
        if not all(map(importlib.util.find_spec, ["numpy", "safetensors"])):
            self.skipTest("NumPy or safetensors is absent")
        self.pca("points.csv", "--components", 1, "--save", "axes.safetensors")
        ((_, python),) = blocks("docs/models.md", "python")
        self.write("open.py", python)
        printed = self.shell(f"'{sys.executable}' open.py")
        self.assertEqual(printed.splitlines(), re.findall(r"^ *print\(.*  # (.*)", python, re.MULTILINE))


if __name__ == "__main__":
    main()
