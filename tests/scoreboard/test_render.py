"""The scoreboard's page, from made-up results whose figures can be worked out by hand."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RENDER = Path(__file__).parents[2] / "benchmarks" / "render.py"


def run_of(*rows, memory=8e9, f32=8e9, cpu="A processor"):
    header = {
        "started": "2026-01-01 00:00",
        "is_quick": False,
        "cpu": cpu,
        "threads": 8,
        "gpu": None,
        "software": "paraxis",
        "limits": {
            "serial": {"memory": 1e9, "f64": 5e8, "f32": 1e9},
            "cpu": {"memory": memory, "f64": f32 / 2, "f32": f32},
        },
        "planned": [row["name"] for row in rows],
    }
    return "".join(json.dumps(record) + "\n" for record in (header, *rows))


def one_second(name, moved=1.0, flops=1.0):
    return {
        "name": name,
        "place": "cpu",
        "threads": 8,
        "seconds": 1.0,
        "steps": 1.0,
        "error": 0.0,
        "peak_bytes": None,
        "work": {"bytes": moved, "input_bytes": moved, "flops": flops, "bits": 32},
        "target_ratio": None,
        "conditions": [],
        "peers": [],
        "absent": [],
        "notes": [],
        "wall_seconds": 1.0,
    }


def fit_against_peer(name, inertia_ratio):
    peer = {
        "name": "A peer",
        "seconds": 3.0,
        "error": None,
        "description": "",
        "handicap": "",
        "is_ours": False,
    }
    return one_second(name, moved=0.0) | {
        "target_ratio": 2.0,
        "inertia_ratio": inertia_ratio,
        "conditions": [{"text": "no more inertia", "is_met": inertia_ratio <= 1}],
        "peers": [peer],
    }


def render(*runs, flags=()):
    """The process's result, with the text of each file that it wrote as `pages`."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jsonl") for number in range(len(runs))]
        for path, run in zip(paths, runs, strict=True):
            path.write_text(run)
        command = [sys.executable, "-B", "-X", "utf8", RENDER, *paths, "--out", folder, *flags]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        written = set(Path(folder).iterdir()) - set(paths)
        result.pages = {path.name: path.read_text(encoding="utf-8") for path in written}
        return result


class Render(unittest.TestCase):
    def test_share_is_of_the_rate_that_bounds_the_row(self):
        page = render(run_of(one_second("pca/cpu/a", moved=4e9), one_second("pca/cpu/b", flops=2e9))).stdout
        self.assertRegex(page, r"pca/cpu/a .* 50% of memory")
        self.assertRegex(page, r"pca/cpu/b .* 25% of f32")

    def test_limit_measured_while_busy_does_not_inflate_a_share(self):
        slow_arithmetic = run_of(one_second("pca/cpu/a", flops=6e9), f32=4e9)
        slow_memory = run_of(one_second("pca/cpu/b", moved=4e9), memory=2e9)
        for runs in [(slow_arithmetic, slow_memory), (slow_memory, slow_arithmetic)]:
            page = render(*runs).stdout
            self.assertRegex(page, r"pca/cpu/a .* 75% of f32")
            self.assertRegex(page, r"pca/cpu/b .* 50% of memory")

    def test_other_hardware_is_refused(self):
        result = render(run_of(one_second("pca/cpu/a")), run_of(one_second("pca/cpu/b"), cpu="Another"))
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("is from Another", result.stderr)

    def test_quicker_fit_of_more_inertia_misses_its_target(self):
        rows = fit_against_peer("vectors/cpu/a", 0.99), fit_against_peer("vectors/cpu/b", 1.002)
        page = render(run_of(*rows)).stdout
        self.assertRegex(page, r"vectors/cpu/a .* 3.00. +0.9900 .* yes")
        self.assertRegex(page, r"vectors/cpu/b .* 3.00. +1.0020 .*NO")
        self.assertNotIn("the reference", page)

    def test_inertia_has_no_column_unless_a_row_has_one(self):
        self.assertNotIn("inertia", render(run_of(one_second("pca/cpu/a"))).stdout)

    def test_embeddings_page_keeps_each_machine_apart_and_the_other_page_alone(self):
        first, again = (run_of(fit_against_peer("vectors/cpu/a", ratio)) for ratio in (0.5, 0.7))
        other = run_of(fit_against_peer("vectors/cpu/a", 0.9), cpu="Another")
        pages = render(first, other, again, flags=["--page", "embeddings"]).pages
        self.assertEqual(list(pages), ["performance-embeddings.md"])
        _, ours, others = pages["performance-embeddings.md"].split("\n## ")
        self.assertRegex(ours, r"(?s)^A processor .* 0.7000 ")
        self.assertRegex(others, r"(?s)^Another .* 0.9000 ")


if __name__ == "__main__":
    unittest.main()
