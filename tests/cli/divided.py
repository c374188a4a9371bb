"""Compares a run that takes a table in pieces or parts with the same run in memory."""

import csv
import random

from program import ProgramTest, npy_bytes, read_npy

CENTRES = {"low": (1, 2, 3, 4), "mid": (9, 1, 7, 2), "top": (5, 9, 1, 9)}
NUMBERS = ["--drop", "weight,class"]
LOOSE = {"rtol": 1e-8, "atol": 1e-8}


def observations(count):
    """Names, four variables in three clusters, weights and classes."""
    source = random.Random(count)
    rows = []
    for number in range(1, count + 1):
        kind = source.choice(sorted(CENTRES))
        values = [round(source.gauss(centre + 10, 0.8), 4) for centre in CENTRES[kind]]
        rows.append([f"r{number}", *values, source.randrange(4), kind])
    return rows


def as_text(rows, header="name,a,b,c,d,weight,class"):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def as_array(rows, code="d"):
    return npy_bytes(code, [row[1:5] for row in rows])


def with_gaps(rows, columns):
    """The same rows, of which a few lack a cell in each of these columns."""
    rows = [list(row) for row in rows]
    for column in columns:
        for row in rows[column :: len(rows) // 4]:
            row[column] = "NA"
    return rows


class DividedTest(ProgramTest):
    def run_divided(self, *args, **options):
        raise NotImplementedError

    def take_output(self, name):
        path = self.folder / name
        if path.suffix == ".npy":
            contents = list(read_npy(path))
        else:
            header, *rows = csv.reader(path.read_text().splitlines())
            names = 1 if header[0] == "" else 0
            contents = [header, *([*row[:names], *map(float, row[names:])] for row in rows)]
        path.unlink()
        return contents

    def assert_same(self, got, want, tolerance):
        if isinstance(want, dict):
            self.assertEqual(list(got), list(want))
            for key in want.keys() - {"fit_seconds", "method", "stderr"}:
                with self.subTest(key=key):
                    self.assert_same(got[key], want[key], tolerance)
        elif want is None:
            self.assertIsNone(got)
        else:
            self.assert_close(got, want, **tolerance)

    def assert_as_in_memory(self, *args, outputs=(), tolerance=LOOSE, piped=None, **options):
        """Also compares the notes, and the files that `outputs` names."""
        with self.subTest(args=args, **options):
            fed = {"input": piped} if piped else {}
            whole = self.result_of(*args, **fed)
            files = [self.take_output(name) for name in outputs]
            divided = self.result_from(self.run_divided(*args, "--json", **fed, **options))
            self.assert_same(divided, whole, tolerance)
            self.assertCountEqual(divided["stderr"].splitlines(), whole["stderr"].splitlines())
            self.assert_close([self.take_output(name) for name in outputs], files, **tolerance)

    def check_late_surprises(self):
        """Far below the first rows come marks and kinds of cell that decide how the whole file is read."""

        def rows(cell, count=9000):
            return "".join(
                f"{i % 7};{i % 11};{cell if i % 100 == 50 else 3};{'x' * 30}\n" for i in range(count)
            )

        names = "a;b;c;text\n"
        self.table(names + rows(3) + rows("2,5") + rows("1.200"))
        self.assert_refused_as_in_memory("stats", "table.csv")
        self.table(names + rows(3) + rows("1,200") + rows("2,5"))
        self.assert_as_in_memory("stats", "table.csv")

        self.table(names + rows(3).replace(";3;x", ";;x") + rows(4, 18000))
        whole = self.result_of("pca", "table.csv", "--missing", "mean")
        divided = self.result_from(self.run_divided("pca", "table.csv", "--missing", "mean", "--json"))
        self.assertEqual(whole["columns"], ["a", "b", "c"])
        self.assert_same(divided, whole, LOOSE)

    def assert_refused_as_in_memory(self, *args, piped=None, **options):
        with self.subTest(args=args, **options):
            fed = {"input": piped} if piped else {}
            whole = self.run_program(*args, **fed)
            self.assertEqual(whole.returncode, 2, whole.stderr)
            before = sorted(self.folder.iterdir())
            divided = self.run_divided(*args, **fed, **options)
            self.assertEqual((divided.returncode, divided.stdout), (2, ""), divided.stderr)
            errors = [line for line in divided.stderr.splitlines() if line.startswith("paraxis: error")]
            self.assertEqual(errors, whole.stderr.splitlines()[-1:])
            self.assertEqual(sorted(self.folder.iterdir()), before)
