"""What `paraxis pca` computes and prints."""

import math
import random

from program import COMPONENTS, POINTS, VARIANCES, ProgramTest, main, npy_bytes

ROWS = [[16, 28], [4, 12], [14, 17], [6, 23]]


def random_table(rows, cols):
    generator = random.Random(1)
    return [[generator.gauss(0, 1) for _ in range(cols)] for _ in range(rows)]


class Results(ProgramTest):
    def test_json_holds_the_whole_result(self):
        result = self.pca("points.csv")
        exact = {"rows": 4, "columns": ["x", "y"], "mean": [10, 20], "scale": [1, 1], "rank": 2}
        exact |= {"method": "covariance", "backend": "openmp", "dtype": "f64", "warnings": []}
        self.assertEqual({key: result[key] for key in exact}, exact)
        self.assert_close(result["variances"], VARIANCES)
        self.assert_close(result["variance_ratio"], [0.8, 0.2])
        self.assert_close(result["components"], COMPONENTS)
        self.assertGreater(result["fit_seconds"], 0)
        self.assertEqual(result["stderr"], 'paraxis: note: column "name" names the rows\n')

    def test_every_cpu_route_agrees(self):
        for flags in (["--backend", "serial"], ["--threads", 3], ["--simd", "baseline"]):
            for method in ("covariance", "gram", "qr", "randomized"):
                with self.subTest(flags=flags, method=method):
                    result = self.pca("points.csv", *flags, "--method", method, "--components", 2)
                    self.assertEqual(result["method"], method)
                    self.assertEqual(result["rank"], None if method == "randomized" else 2)
                    self.assert_close(result["variances"], VARIANCES)

    def test_cuda_runs_or_fails_but_never_falls_back(self):
        args = ["points.csv", "--backend", "cuda"]
        if self.run_program("pca", *args).returncode != 0:
            self.assert_fails(["pca", *args], "--backend cuda", status=1)
            return
        result = self.pca(*args)
        self.assertEqual(result["backend"], "cuda")
        self.assert_close(result["variances"], VARIANCES)

    def test_options_reach_the_fit(self):
        self.assert_close(self.pca("points.csv", "--components", 1)["variances"], VARIANCES[:1])
        self.assert_close(self.pca("points.csv", "--variance", 0.75)["variances"], VARIANCES[:1])
        self.assert_close(self.pca("points.csv", "--variance", 0.85)["variances"], VARIANCES)
        self.assert_close(self.pca("points.csv", "--ddof", 0)["variances"], [50, 12.5])
        self.assertEqual(self.pca("points.csv", "--rank-tolerance", 0.6)["rank"], 1)
        correlation = 72 / math.sqrt(104 * 146)
        standardised = self.pca("points.csv", "--standardize")
        self.assert_close(standardised["variances"], [1 + correlation, 1 - correlation])
        self.assert_close(standardised["scale"], [math.sqrt(104 / 3), math.sqrt(146 / 3)])

    def test_the_seed_decides_a_randomized_fit(self):
        self.write("noise.npy", npy_bytes("d", random_table(80, 60)))
        args = ["noise.npy", "--method", "randomized", "--components", 2, "--seed"]
        first, again, other = (self.pca(*args, seed)["components"] for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_an_array_keeps_its_precision_unless_told_otherwise(self):
        self.write("single.npy", npy_bytes("f", ROWS))
        for args, dtype in [
            (["single.npy"], "f32"),
            (["single.npy", "--dtype", "f64"], "f64"),
            (["points.csv", "--dtype", "f32"], "f32"),
        ]:
            result = self.pca(*args)
            self.assertEqual(result["dtype"], dtype)
            self.assert_close(result["variances"], VARIANCES, rtol=1e-6 if dtype == "f32" else 1e-12)

    def test_a_dash_is_standard_input(self):
        self.assert_close(self.pca("-", input=POINTS)["variances"], VARIANCES)
        with (self.folder / self.write("rows.npy", npy_bytes("d", ROWS))).open() as stream:
            self.assert_close(self.pca("-", stdin=stream)["variances"], VARIANCES)

    def test_reading_flags_reach_the_reader(self):
        text = "junk 1\né:2020\n16,0:28\n4:12\n14:17\n6:23\n".encode("latin1")
        flags = ["--skip-rows", 1, "--separator", ":", "--decimal", ",", "--encoding", "latin1", "--header"]
        result = self.pca(self.table(text), *flags)
        self.assertEqual(result["columns"], ["é", "2020"])
        self.assert_close(result["variances"], VARIANCES)
        self.assertEqual(
            self.pca(self.table("2\t2\n1\t5\n7\t3\n"), "--no-header", "--separator", "tab")["rows"], 3
        )
        self.assertEqual(self.pca(self.table(POINTS + "Total,40,80\n"), "--keep-totals")["rows"], 5)


class Printing(ProgramTest):
    def test_the_summary(self):
        self.assertEqual(
            self.run_program("pca", "points.csv").stdout,
            "PCA of 4 rows and 2 variables; rank 2\n\n"
            "Axis      Variance    Share  Cumulative  Largest loadings\n"
            "PC1       66.66667   80.00%      80.00%  y (+0.80), x (+0.60)\n"
            "PC2       16.66667   20.00%     100.00%  x (+0.80), y (-0.60)\n",
        )

    def test_the_summary_of_a_wide_table_is_short(self):
        lines = self.run_program("pca", self.write("wide.npy", npy_bytes("d", random_table(30, 7129)))).stdout
        self.assertIn("The first 10 of 29 axes", lines)
        self.assertLess(len(lines), 1500)

    def test_numbers_round_trip(self):
        value = 0.1 + 0.2
        self.assertEqual(self.pca(self.table(f"a,b\n{value},1\n{value},2\n"))["mean"], [value, 1.5])

    def test_a_variance_beyond_range_is_null_with_a_warning(self):
        result = self.pca(self.table("a\n1e200\n-1e200\n"))
        self.assertEqual(result["variances"], [None])
        self.assertIn("beyond the range", result["warnings"][0])

    def test_a_warning_names_its_columns(self):
        result = self.pca(
            self.table("id,a,flat,b\nx,1,7,2\ny,3,7,5\nz,4,7,4\n"), "--drop", "a", "--standardize"
        )
        self.assertRegex(result["warnings"][0], 'constant column.*: "flat"$')
        self.assertIn("paraxis: warning: " + result["warnings"][0], result["stderr"])

    def test_odd_names_stay_text(self):
        name = self.table('"<b>&""","two\nlines\\",\x1b[31m=1+1\n1,2,3\n3,5,1\n4,4,9\n')
        self.assertEqual(self.pca(name)["columns"], ['<b>&"', "two\nlines\\", "\x1b[31m=1+1"])
        summary = self.run_program("pca", name).stdout
        self.assertIn("two lines", summary)
        self.assertNotIn("\x1b", summary)


class Usage(ProgramTest):
    def test_help_and_version(self):
        self.assertRegex(self.run_program("--version", check=True).stdout, r"^paraxis \d+\.\d+\.\d+\n$")
        self.assertIn("pca", self.run_program("--help", check=True).stdout)
        self.assertIn("Examples:", self.run_program("pca", "--help", check=True).stdout)

    def test_a_command_and_a_file_are_needed(self):
        self.assert_fails([], "name a command")
        self.assert_fails(["pac", "points.csv"], 'no command "pac"')
        self.assert_fails(["pca"], "FILE")
        self.assert_fails(["pca", "absent.csv"], "absent.csv", "No such file")

    def test_a_slip_of_the_keys_is_refused_with_the_name_meant(self):
        for words, meant in [
            ("pac points.csv", "pca"),
            ("PCA points.csv", "pca"),
            ("--verison", "--version"),
            ("k-means points.csv", "kmeans"),
            ("pca points.csv --standardise", "--standardize"),
            ("pca --n-components 2 points.csv", "--components"),
            ("pca points.csv --component=2", "--components"),
            ("pca points.csv -json", "--json"),
            ("kmeans points.csv --culsters 2", "--clusters"),
        ]:
            with self.subTest(words):
                self.assert_fails(words.split(), f"did you mean {meant}?")

    def test_the_other_commands_word_for_standardising_is_answered(self):
        self.assert_fails(["pca", "points.csv", "--scale", "standard"], "pca has --standardize")
        self.assert_fails(["pca", "points.csv", "--scale"], "pca has --standardize")
        self.assert_fails(["kmeans", "points.csv", "-k", "2", "--standardise"], "kmeans has --scale standard")

    def test_no_name_is_suggested_for_a_word_unlike_any(self):
        for words in ["fit points.csv", "pca points.csv --solve", "pca points.csv x"]:
            with self.subTest(words):
                self.assert_fails(words.split(), "--help`")

    def test_bad_flags_are_refused_before_the_file_is_opened(self):
        for flags, cause in [
            ("--nonsense 2", "pca has no flag --nonsense; see"),
            ("--components 0", "--components"),
            ("--components 1.5", "whole number"),
            ("--components 1 --components 2", "--components is given more than once"),
            ("--components 1 --variance 0.5", "not both"),
            ("--variance 95", "at most 1"),
            ("--variance nan", "--variance"),
            ("--ddof -1", "--ddof"),
            ("--threads 0", "--threads"),
            ("--seed -1", "--seed"),
            ("--backend gpu", "serial|openmp|cuda"),
            ("--method randomized", "number of components"),
            ("--separator ;;", "one ASCII character"),
            ("--header --no-header", "contradict"),
            ("--keep x=5:1", "COLUMN=LOW:HIGH"),
            ("--keep x", "COLUMN=LOW:HIGH"),
            ("--scores out.txt", ".csv or .npy"),
        ]:
            with self.subTest(flags):
                self.assert_fails(["pca", "absent.csv", *flags.split()], cause)

    def test_a_table_too_small_for_the_request(self):
        self.assert_fails(["pca", "points.csv", "--components", "010"], "10 components", "at most 2")
        self.assert_fails(["pca", self.table("a,b\n1,2\n")], "at least 2 rows")


if __name__ == "__main__":
    main()
