"""Real tables and hard cases with known answers, from the folder that $PARAXIS_SHARED_DIR names."""

import json
import math
import os
import re
import statistics
import unittest
from pathlib import Path

from program import ProgramTest, main, npy_bytes

SHARED = Path(os.environ["PARAXIS_SHARED_DIR"])
CASE_LISTS = ("reference.json", "hard.json", "defaults/cases.json")


@unittest.skipUnless((SHARED / "cases").is_dir() and (SHARED / "data").is_dir(), f"{SHARED} is absent")
class SharedData(ProgramTest):
    def check_case(self, folder, case, backend):
        args = [folder / str(word) if (folder / str(word)).exists() else word for word in case["args"]]
        args += ["--backend", backend]
        if "refuse" in case:
            run = self.run_program(*args)
            self.assertEqual(run.returncode, 2)
            for pattern in case["refuse"]:
                self.assertRegex(run.stderr, re.compile(pattern, re.IGNORECASE))
            return
        result = self.result_of(*args)
        for key, want in case["expect"].items():
            order = sorted if key in ("centroids", "sizes") else lambda value: value
            self.assert_close(order(result[key]), order(want), case.get("rtol", 0), case.get("atol", 0))

    def test_cases_with_known_answers(self):
        for path in (SHARED / "cases" / name for name in CASE_LISTS):
            for case in json.loads(path.read_bytes()):
                for backend in ("serial", "openmp"):
                    with self.subTest(case["name"], backend=backend):
                        self.check_case(path.parent, case, backend)

    def check_certified_fit(self, name, degree, rtol):
        """Fits a NIST file's first column by the others' powers."""
        text = (SHARED / "data" / "nist" / name).read_text()
        certified = [float(value) for value in re.findall(r"^ +B\d+ +(\S+)", text, re.MULTILINE)]
        deviation = float(re.search(r"Residual\s+Standard Deviation +(\S+)", text)[1])
        data = [list(map(float, line.split())) for line in text.splitlines()[60:] if line.strip()]
        rows = [[y, *(x**power for x in xs for power in range(1, degree + 1))] for y, *xs in data]
        file = self.write("nist.npy", npy_bytes("d", rows))
        for backend in ("serial", "openmp"):
            result = self.result_of("lstsq", file, "--target", 1, "--intercept", "--backend", backend)
            self.assertEqual((result["rank"], result["warnings"]), (len(certified), []))
            self.assert_close(result["coefficients"], certified, rtol, 0)
            freedom = len(rows) - len(certified)
            self.assert_close(result["residual_norm"], deviation * freedom**0.5, rtol, 0)

    def test_longley_has_its_certified_coefficients(self):
        self.check_certified_fit("Longley.dat", degree=1, rtol=1e-9)

    def test_filip_has_its_certified_coefficients(self):
        self.check_certified_fit("Filip.dat", degree=10, rtol=1e-6)

    def test_nist_samples_have_their_certified_moments(self):
        """Within the data's own rounding to doubles, and then a few units in the last place."""
        for name in ["Lew", "Lottery", "Mavro", "Michelso", "PiDigits", *(f"NumAcc{i}" for i in range(1, 5))]:
            path = SHARED / "data" / "nist" / f"{name}.dat"
            text = path.read_text()
            mean, deviation = (float(re.search(rf"{key}: +(\S+)", text)[1]) for key in ("ybar", " s"))
            above = {"Lew": 39, "Lottery": 40}.get(name, 60)
            values = list(map(float, " ".join(text.splitlines()[above:]).split()))
            for backend in ("serial", "openmp"):
                with self.subTest(name, backend=backend):
                    result = self.result_of("stats", path, "--skip-rows", above, "--backend", backend)
                    self.assert_close(result["mean"], [mean], 1e-14, 0)
                    self.assert_close(result["sd"], [deviation], 1e-14, math.ulp(mean))
                    self.assert_close(result["mean"], [statistics.mean(values)], 3e-16, 0)
                    self.assert_close(result["sd"], [statistics.stdev(values)], 2e-15, 0)

    def test_the_decathlon_is_read_as_factominer_reads_it(self):
        path = SHARED / "data" / "tables" / "data_PCA_Decathlon.csv"
        flags = ["--standardize", "--ddof", 0, "--supplementary", "Rank,Points,Competition"]
        found = self.pca(path, *flags)["interpretation"]

        def figures(points, name, key):
            return [abs(value) for value in found[points][key][found[points]["names"].index(name)]]

        for got, want in [
            (figures("variables", "100m", "coordinates")[:2], [0.7747198283, 0.1871419927]),
            (figures("variables", "100m", "contributions")[0], 0.1834376957),
            (figures("rows", "SEBRLE", "coordinates")[:2], [0.7916277169, 0.7716111955]),
            (figures("rows", "SEBRLE", "squared_cosines")[0], 0.1116788828),
            (figures("supplementary_variables", "Points", "coordinates")[0], 0.9561542634),
        ]:
            self.assert_close(got, want, 0, 1e-10)

    def test_every_table_opens(self):
        for path in (SHARED / "data" / "tables").iterdir():
            with self.subTest(path.name):
                run = self.run_program("stats", path)
                if "--encoding" in run.stderr:
                    run = self.run_program("stats", path, "--encoding", "latin1")
                self.assertEqual(run.returncode, 0, run.stderr)

    def test_real_tables_have_their_published_shapes(self):
        for name, flags, shape in [
            ("azodyn.csv", ["--encoding", "latin1"], (188, 19)),
            ("s1.txt", [], (5000, 2)),
            ("a3.labels.txt", [], (7500, 1)),
            ("Rice_Cammeo_Osmancik.arff", [], (3810, 7)),
        ]:
            with self.subTest(name):
                result = self.pca(SHARED / "data" / "tables" / name, *flags)
                self.assertEqual((result["rows"], len(result["columns"])), shape)


if __name__ == "__main__":
    main()
