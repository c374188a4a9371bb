"""Holds the includes to the layers that docs/architecture.md describes."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include" / "paraxis"

SUBJECTS = ["reductions", "quantiles", "blas", "sparse"]
SUBJECTS += ["rotations", "jacobi", "condensed", "correlation", "fft"]
SHARED = ["core", "backend", "data"] + [f"primitives/{subject}" for subject in SUBJECTS]
# Each family may use what is shared, and these other families.
FAMILIES = {
    "fixed": [],
    "eigh": [],
    "svd": ["fixed", "eigh"],
    "pca": ["eigh", "svd"],
    "kmeans": [],
    "cmace": [],
    "stats": ["eigh", "svd", "pca", "kmeans"],
}
# The one function that takes a facade as its argument.
TAKES_A_FACADE = {("stats/interpret.hpp", "pca.hpp")}


def includes_of(path, compiled=False):
    text = path.read_text()
    if compiled:
        text = re.sub(r"#ifndef PARAXIS_COMPILED\n.*?#endif", "", text, flags=re.S)
    return re.findall(r'^#(?:include|define PARAXIS_SIMD_SOURCE) ["<]([^">]+)', text, re.M)


def own(names):
    return [name.removeprefix("paraxis/") for name in names if name.startswith("paraxis/")]


def reached_from(path, compiled=False):
    """Everything that a file includes, directly or not."""
    reached, waiting = set(), [path]
    while waiting:
        new = set(includes_of(waiting.pop(), compiled)) - reached
        reached |= new
        waiting += [INCLUDE / name for name in own(new)]
    return reached


def layer_of(name):
    parts = name.split("/")
    if len(parts) == 1 or parts[-1].startswith("saved_"):
        return "facade" if len(parts) == 1 else "io"
    return "/".join(parts[:2]) if parts[0] == "primitives" else parts[0]


def allowed_for(layer):
    if layer in SHARED:
        return SHARED[: SHARED.index(layer) + 1]
    if layer in FAMILIES:
        return [*SHARED, layer, *FAMILIES[layer]]
    above = {"facade": ["facade"], "io": ["facade", "io"], "plot": ["facade", "plot"]}
    return [*SHARED, *FAMILIES, *above[layer]]


HEADERS = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.*"))
PUBLIC = [name for name in HEADERS if re.fullmatch(r"(backend/|io/)?\w+\.hpp", name)]
PROGRAMS = [*(ROOT / "src" / "cli").glob("*.?pp"), *(ROOT / "examples").rglob("*.?pp")]


class Layers(unittest.TestCase):
    def test_includes_point_down(self):
        upward = [
            (name, included)
            for name in HEADERS
            for included in own(includes_of(INCLUDE / name))
            if layer_of(included) not in allowed_for("plot" if name == "plot.hpp" else layer_of(name))
        ]
        self.assertEqual(set(upward), TAKES_A_FACADE)

    def test_no_algorithm_names_a_back_end(self):
        naming = [
            name
            for name in HEADERS
            if layer_of(name) in [*FAMILIES, *SHARED[2:]]
            and not re.search(r"/(cpu|cuda)/|/kernels\.hpp$", name)
            and re.search(r"\b(cpu|cuda)::|/(cpu|cuda)[/.]", (INCLUDE / name).read_text())
        ]
        self.assertEqual(naming, [])

    def test_the_compiled_library_never_sees_eigen(self):
        sources = [path for path in (ROOT / "src").rglob("*.c*") if path.parent.name not in ("cli", "io")]
        self.assertGreater(len(sources), 40)
        self.assertEqual([path for path in sources if "Eigen/Core" in reached_from(path)], [])

    def test_users_of_the_compiled_library_parse_no_algorithm_or_kernel(self):
        implementation = (
            r"definitions\.hpp|kernels\.|\.inc$|\.cuh$|_tasks?\.hpp|/tasks\.hpp|scheduler|^boost/"
        )
        for name in PUBLIC:
            with self.subTest(name):
                reached = reached_from(INCLUDE / name, compiled=True)
                self.assertEqual([each for each in reached if re.search(implementation, each)], [])

    def test_the_program_and_the_examples_include_only_what_users_can(self):
        inner = [
            (path.name, name) for path in PROGRAMS for name in own(includes_of(path)) if name not in PUBLIC
        ]
        self.assertEqual(inner, [])

    def test_the_program_and_the_examples_name_nothing_in_detail(self):
        naming = [path.name for path in PROGRAMS if re.search(r"\bdetail::|::detail\b", path.read_text())]
        self.assertEqual(naming, [])

    def test_the_readers_name_no_flag_of_the_program(self):
        flag = r'"[^"\n]*(?<![\w\[])--[a-z]'
        naming = [
            path.name for path in (ROOT / "src" / "io").glob("*.?pp") if re.search(flag, path.read_text())
        ]
        self.assertEqual(naming, [])


if __name__ == "__main__":
    unittest.main()
