"""Real tables and hard cases with known answers, from the folder that $PARAXIS_SHARED_DIR names."""

import json
import os
import re
import unittest
from pathlib import Path

from program import ProgramTest, main

SHARED = Path(os.environ["PARAXIS_SHARED_DIR"])


@unittest.skipUnless((SHARED / "cases").is_dir() and (SHARED / "data").is_dir(), f"{SHARED} is absent")
class SharedData(ProgramTest):
    def check_case(self, case, backend):
        _, file, *flags = case["args"]
        args = [SHARED / "cases" / file, *flags, "--backend", backend]
        if "refuse" in case:
            run = self.run_program("pca", *args)
            self.assertEqual(run.returncode, 2)
            for pattern in case["refuse"]:
                self.assertRegex(run.stderr, re.compile(pattern, re.IGNORECASE))
            return
        result = self.pca(*args)
        for key, want in case["expect"].items():
            self.assert_close(result[key], want, case.get("rtol", 0), case.get("atol", 0))

    def test_cases_of_the_pca_command(self):
        lists = [json.loads(path.read_bytes()) for path in (SHARED / "cases").glob("*.json")]
        cases = [case for cases in lists for case in cases if case["args"][0] == "pca"]
        self.assertTrue(cases)
        for case in cases:
            for backend in ("serial", "openmp"):
                with self.subTest(case["name"], backend=backend):
                    self.check_case(case, backend)

    def test_real_tables_have_their_published_shapes(self):
        for name, flags, shape in [
            ("azodyn.csv", ["--encoding", "latin1"], (188, 19)),
            ("s1.txt", [], (5000, 2)),
            ("a3.labels.txt", [], (7500, 1)),
            ("Rice_Cammeo_Osmancik.arff", ["--skip-rows", 16], (3810, 7)),
        ]:
            with self.subTest(name):
                result = self.pca(SHARED / "data" / "tables" / name, *flags)
                self.assertEqual((result["rows"], len(result["columns"])), shape)


if __name__ == "__main__":
    main()
