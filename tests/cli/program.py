"""Runs the program that $PARAXIS names, in a scratch folder."""

import array
import ast
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["PARAXIS"]
SKIP_STATUS = 77

# Centred, x and y are +-10 (0.6, 0.8) and +-5 (0.8, -0.6), so every result is known exactly.
POINTS = "name,x,y\nann,16,28\nbob,4,12\ncy,14,17\ndi,6,23\n"
VARIANCES = [200 / 3, 50 / 3]
COMPONENTS = [[0.6, 0.8], [0.8, -0.6]]
SCORES = [[10, 0], [-10, 0], [0, 5], [0, -5]]


def npy_header(code, rows, cols, is_complex=False):
    size = array.array(code).itemsize
    kind = f"c{2 * size}" if is_complex else f"f{size}"
    header = f"{{'descr': '={kind}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}"
    return b"\x93NUMPY\x01\x00\x76\x00" + header.ljust(117).encode() + b"\n"


def npy_bytes(code, rows):
    values = array.array(code, [value for row in rows for value in row])
    return npy_header(code, len(rows), len(rows[0])) + values.tobytes()


def complex_npy_bytes(code, rows):
    parts = array.array(code, [part for row in rows for value in row for part in (value.real, value.imag)])
    return npy_header(code, len(rows), len(rows[0]), is_complex=True) + parts.tobytes()


def matrix_market(rows: list[list[float]]) -> str:
    lines = [f"{i} {j} {x}\n" for i, row in enumerate(rows, 1) for j, x in enumerate(row, 1) if x != 0]
    size = f"{len(rows)} {len(rows[0])} {len(lines)}\n"
    return "".join(["%%MatrixMarket matrix coordinate real general\n", size, *lines])


def read_npy(path):
    """The array's type code and its rows."""
    data = path.read_bytes()
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    code = {"i4": "i", "f4": "f", "f8": "d", "c8": "f", "c16": "d"}[header["descr"][1:]]
    values = array.array(code, data[start:]).tolist()
    if header["descr"][1] == "c":
        values = list(map(complex, values[::2], values[1::2]))
    rows, cols = header["shape"]
    by_columns = header["fortran_order"]
    return code, [values[i::rows] if by_columns else values[i * cols : (i + 1) * cols] for i in range(rows)]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("points.csv", POINTS)

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def table(self, contents):
        return self.write("table.csv", contents)

    def run_program(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        return subprocess.run([PROGRAM, *map(str, args)], cwd=self.folder, timeout=120, **options)

    def pca(self, *args, **options):
        return self.result_of("pca", *args, **options)

    def result_of(self, *args, **options):
        return self.result_from(self.run_program(*args, "--json", **options))

    def result_from(self, run):
        """The JSON result of a run that must succeed, with what it said under `stderr`."""
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout, parse_constant=self.fail) | {"stderr": run.stderr}

    def assert_fails(self, args, *parts, status=2, **options):
        run = self.run_program(*args, **options)
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertFalse(run.stdout)
        for part in parts:
            self.assertIn(part, run.stderr)

    def assert_close(self, got, want, rtol=1e-12, atol=1e-12):
        if isinstance(want, list):
            self.assertEqual(len(got), len(want))
            for got_item, want_item in zip(got, want, strict=True):
                self.assert_close(got_item, want_item, rtol, atol)
        elif isinstance(want, str):
            self.assertEqual(got, want)
        else:
            self.assertAlmostEqual(complex(got), want, delta=atol + rtol * abs(want))


def main():
    """Runs a file's tests. CTest reports the file as skipped if any of them was."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIP_STATUS if result.skipped else 0)
