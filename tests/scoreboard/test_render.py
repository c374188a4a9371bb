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


def render(*runs):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jsonl") for number in range(len(runs))]
        for path, run in zip(paths, runs, strict=True):
            path.write_text(run)
        command = [sys.executable, "-B", "-X", "utf8", RENDER, *paths, "--out", folder]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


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


if __name__ == "__main__":
    unittest.main()
