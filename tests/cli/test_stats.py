"""The stats and outliers commands, against Python's own statistics."""

import random
import statistics

from program import ProgramTest, main

PEOPLE = (
    "name,mass,age\nann,61,30\nbob,64,35\ncy,66,41\ndi,67,28\ned,310,-7\nflo,70,39\ngil,72,90\nhal,63,33\n"
)


class Stats(ProgramTest):
    def test_every_figure_is_the_standard_librarys(self):
        draw = random.Random(1)
        columns = [[draw.gauss(mean, 3) for _ in range(38)] for mean in (0, 1e6, -40)]
        file = self.table(
            "a,b,c\n" + "".join(f"{a!r},{b!r},{c!r}\n" for a, b, c in zip(*columns, strict=True))
        )
        quartiles = [statistics.quantiles(column, method="inclusive") for column in columns]
        for backend in ("serial", "openmp"):
            result = self.result_of("stats", file, "--backend", backend)
            for key, function in [
                ("mean", statistics.mean),
                ("sd", statistics.stdev),
                ("min", min),
                ("max", max),
            ]:
                self.assert_close(result[key], list(map(function, columns)))
            for i, key in enumerate(["q1", "median", "q3"]):
                self.assert_close(result[key], [each[i] for each in quartiles])
            self.assert_close(result["iqr"], [high - low for low, _, high in quartiles], atol=1e-9)
            self.assert_close(
                result["correlation"][1], [statistics.correlation(columns[1], c) for c in columns]
            )

    def test_flags_choose_what_is_described(self):
        file = self.table("x,c,w\n1,5,2\n2,5,0\n4,5,1\nNA,5,1\n")
        self.assert_fails(["stats", file], "line 5", "--missing")
        result = self.result_of("stats", file, "--weights", "w", "--missing", "drop", "--ddof", 0)
        self.assert_close([result[key][0] for key in ("mean", "sd", "median", "q3")], [2, 2**0.5, 1, 2.5])
        self.assertIn('"c"', result["warnings"][0])
        self.assertNotIn("correlation", self.result_of("stats", "points.csv", "--no-correlation"))

    def test_rounded_shares_are_treated_as_shares(self):
        for last in (0.19, 0.2, 0.21, 0.5):
            file = self.table("x,y,w\n1,2,0.2\n2,1,0.2\n3,5,0.2\n4,3,0.2\n" + f"5,4,{last}\n")
            for command in (["stats"], ["outliers", "--rule", "sigma"], ["pca"]):
                self.assert_fails([*command, file, "--weights", "w"], "shares need a ddof of 0")
            result = self.result_of("stats", file, "--weights", "w", "--ddof", 0)
            counted = [*[1, 2, 3, 4] * 20, *[5] * round(100 * last)]
            self.assert_close(result["sd"][0], statistics.pstdev(counted))

    def test_a_footnote_is_not_filled_in_silently(self):
        file = self.write("t.csv", "n,a,b\nx,1,5\ny,2,7\nz,4,1\n,,\nSource: census,,\n")
        self.assertIn(
            '1 whole row of means: "Source: census"',
            self.run_program("stats", file, "--missing", "mean").stderr,
        )

    def test_the_summary_is_a_table(self):
        self.assertRegex(self.run_program("stats", "points.csv").stdout, r"\nx +10 +5\.887841 +4 +5\.5 +10 ")


class Outliers(ProgramTest):
    def flagged(self, *flags):
        result = self.result_of("outliers", self.table(PEOPLE), *flags)
        return result["outliers"], result.get("counts")

    def test_each_rule_finds_its_rows(self):
        self.assertEqual(self.flagged(), ([5, 7], [2, 1]))
        self.assertEqual(self.flagged("--factor", 10), ([5], [1]))
        self.assertEqual(self.flagged("--rule", "sigma", "--factor", 2), ([5, 7], [1, 1]))
        self.assertEqual(self.flagged("--range", "age=0:", "--range", "mass=62:72"), ([1, 5], [1, 2]))
        self.assertEqual(self.flagged("--rule", "grubbs"), ([5], [1]))
        self.assertEqual(self.flagged("--rule", "dixon", "--alpha", 0.2), ([5, 7], [1, 1]))
        self.assertEqual(self.flagged("--rule", "mahalanobis", "--alpha", 0.06), ([5, 7], None))

    def test_rows_keep_their_numbers_in_the_file(self):
        result = self.result_of("outliers", self.table(PEOPLE), "--drop-rows", "1-2", "--range", "mass=:100")
        self.assertEqual((result["outliers"], result["names"]), ([5], ["ed"]))
        self.assertRegex(self.run_program("outliers", "table.csv").stdout, r"5 +ed +2 +mass = 310; age = -7")

    def test_a_rule_that_cannot_work_says_so(self):
        file = self.table(PEOPLE)
        self.assertIn("only 8 rows", self.result_of("outliers", file, "--rule", "sigma")["warnings"][0])
        self.assert_fails(["outliers", file, "--rule", "range"], "--range")
        self.assert_fails(["outliers", file, "--alpha", 0.1], "--alpha is for")
        self.assert_fails(
            ["outliers", file, "--range", "age=1:2", "--drop", "age"], "not among the variables"
        )
        long = self.table("x\n" + "".join(f"{i * i % 17}\n" for i in range(31)))
        self.assert_fails(["outliers", long, "--rule", "dixon"], "3 to 30 rows")

    def test_filled_cells_set_no_fence(self):
        """A column is judged as if its gaps were not there."""
        present = [1, 2, 3, 4, 5, 6, 7, 8, 9, 40]
        cells = [*present, *["NA"] * 30]
        gappy = self.write("gappy.csv", "x,y\n" + "".join(f"{x},{i % 7}\n" for i, x in enumerate(cells)))
        alone = self.write("alone.csv", "x\n" + "".join(f"{x}\n" for x in present))
        for rule in (["iqr"], ["sigma", "--factor", 2], ["grubbs"]):
            with self.subTest(rule[0]):
                self.assertEqual(self.result_of("outliers", alone, "--rule", *rule)["outliers"], [10])
                found = self.result_of("outliers", gappy, "--rule", *rule, "--missing", "mean")
                self.assertEqual(found["outliers"], [10])
        result = self.pca(gappy, "--missing", "mean", "--drop-outliers", "iqr")
        self.assertEqual((result["outliers"], result["rows"]), ([10], 39))
        self.assert_close(result["mean"][0], 5)

    def test_pca_leaves_out_flagged_rows_and_says_which(self):
        result = self.pca(self.table(PEOPLE), "--drop-outliers", "iqr")
        self.assertEqual((result["outliers"], result["rows"]), ([5, 7], 6))
        self.assertIn('"ed", "gil"', result["stderr"])
        self.assertEqual(result["variances"], self.pca("table.csv", "--drop-rows", "ed,gil")["variances"])


class Interpretation(ProgramTest):
    def test_points_are_placed_where_they_are_known_to_be(self):
        file = self.table(
            "name,x,y,s,kind,code\nann,16,28,1,a,0\nbob,4,12,-1,b,1\nnew,13,24,NA,a,0\ncy,14,17,0,a,1\ndi,6,23,0,b,NA\n"
        )
        flags = ["--supplementary", "s,kind", "--supplementary-rows", "new", "--categories", "code"]
        found = self.pca(file, *flags)["interpretation"]
        self.assert_close(found["rows"]["coordinates"], [[10, 0], [-10, 0], [0, 5], [0, -5]])
        self.assert_close(found["rows"]["contributions"][0], [0.5, 0])
        self.assert_close(found["rows"]["t_squared"], [1.5] * 4)
        self.assert_close(found["variables"]["contributions"], [[0.36, 0.64], [0.64, 0.36]])
        self.assert_close(found["supplementary_rows"]["coordinates"], [[5, 0]])
        self.assert_close(found["supplementary_variables"]["correlations"], [[1, 0]])
        self.assertEqual(found["categories"]["names"][2:], ["kind: a", "kind: b"])
        self.assert_close(found["categories"]["coordinates"], [[10, 0], [-5, 2.5], [5, 2.5], [-5, -2.5]])

    def test_a_gap_in_a_supplement_never_changes_the_fit(self):
        file = self.table("x,y,s\n16,28,1\n4,12,-1\n14,17,NA\n6,23,0\n")
        self.assert_fails(["pca", file, "--supplementary", "s"], "line 4", "--missing mean")
        result = self.pca(file, "--supplementary", "s", "--missing", "drop")
        self.assertEqual(result["rows"], 4)
        self.assertIn("filled 1 missing supplementary cell", result["stderr"])


if __name__ == "__main__":
    main()
