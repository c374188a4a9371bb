"""The svd, eigh, bidiag and tridiag commands, on matrices whose answers are known exactly."""

import itertools
import math

from matrices import BACKENDS, MatrixTest, diagonal_matrix, product
from program import VARIANCES, ProgramTest, complex_npy_bytes, main, read_npy

# A A' is [[11, 1], [1, 11]].
WIDE = [[3, 1, 1], [-1, 3, 1]]
WIDE_VALUES = [math.sqrt(12), math.sqrt(10)]
SECOND_DIFFERENCES = ",a,b,c\na,2,-1,0\nb,-1,2,-1\nc,0,-1,2\n"
ROOT = math.sqrt(2)


class Svd(MatrixTest):
    def test_every_method_rebuilds_the_matrix(self):
        methods = ("automatic", "jacobi", "two-sided", "bidiagonal", "randomized")
        for method, backend in itertools.product(methods, BACKENDS):
            with self.subTest(method, backend=backend):
                flags = ["--method", method, "--backend", backend, "--components", 2, "--check"]
                result = self.result_of("svd", self.array(WIDE), *flags, "--u", "u.npy", "--v", "v.npy")
                self.assert_close(result["singular_values"], WIDE_VALUES)
                self.assertEqual(result["method"], method)
                self.assertEqual(result["rank"], None if method == "randomized" else 2)
                self.assertEqual("sweeps" in result, method in ("jacobi", "two-sided"))
                self.assert_accurate(result)
                middle = diagonal_matrix(WIDE_VALUES)
                self.assert_close(product(self.factor("u.npy"), middle, self.factor("v.npy")), WIDE)

    def test_summary(self):
        run = self.run_program("svd", "-", input="3,1,1\n-1,3,1\n")
        self.assertIn("SVD of the 2 x 3 matrix; rank 2, condition number 1.095\n", run.stdout)
        self.assertRegex(run.stdout, r"\n1 +3.464102\n2 +3.162278\n$")
        long = self.run_program("svd", self.array(diagonal_matrix(range(1, 101)))).stdout
        self.assertRegex(long, r"\n15 +86\n... 80 more.*\n96 +5\n")

    def test_components_leave_their_rest_in_the_residual(self):
        result = self.result_of("svd", self.array(WIDE), "--components", 1, "--check")
        self.assert_close([result["rank"], result["residual"]], [2, math.sqrt(10 / 22)])

    def test_rank_and_condition_number(self):
        file = self.array([[1, 0], [0, 1e-6]])
        self.assert_close(self.result_of("svd", file)["condition_number"], 1e6)
        self.assertEqual(self.result_of("svd", file, "--rank-tolerance", 1e-3)["rank"], 1)
        zero = self.result_of("svd", self.array([[0, 0], [0, 0]]), "--check")
        self.assertEqual((zero["rank"], zero["condition_number"], zero["residual"]), (0, None, 0))

    def test_overflow_is_null_and_not_blamed_on_a_cell(self):
        result = self.result_of("svd", self.array([[1.5e308, 1.5e308]]), "--check")
        self.assertEqual((result["singular_values"], result["residual"]), ([None], None))
        self.assertIn("overflow", result["warnings"][0])

    def test_small_bare_matrices_keep_every_row_and_column(self):
        classic = [math.sqrt(15 + sign * math.sqrt(221)) for sign in (1, -1)]
        for text, values in [("-5\n", [5]), ("1,2,2\n", [3]), ("3\n4\n", [5]), ("1,2\n3,4\n", classic)]:
            with self.subTest(text):
                self.assert_close(self.result_of("svd", self.table(text))["singular_values"], values)

    def test_a_missing_column_is_not_left_out_unasked(self):
        self.assert_fails(["svd", self.table("1,nan,3\n4,nan,7\n")], "column 2", "--drop 2")
        self.assert_fails(["bidiag", self.table("1,,3\n")], "column 2")
        self.assertEqual(self.result_of("svd", "table.csv", "--drop", 2)["columns"], ["1", "3"])

    def test_entries_in_other_notations_are_not_taken_for_labels(self):
        for text in ("[1,2,3]\n[4,5,7]\n", "1/2,1\n1/3,2\n", "1+2i,3\n2+1i,5\n"):
            self.assert_fails(["svd", self.table(text)], "line 1", "not a plain number")
        sparse = "%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 1 3.5 1\n"
        self.assert_fails(["svd", self.table(sparse)], "complex Matrix Market")
        self.assertEqual(self.result_of("svd", self.table("day,a\n1/2/2020,3\n2020-02-02,4\n"))["rank"], 1)

    def test_csv_factors_carry_the_names_that_there_are(self):
        self.result_of("svd", "points.csv", "--u", "u.csv", "--v", "v.csv")
        self.assertEqual([row[0] for row in self.read_csv("u.csv")], ["", "ann", "bob", "cy", "di"])
        self.assertEqual([row[0] for row in self.read_csv("v.csv")], ["", "x", "y"])
        self.result_of("svd", self.array([[3, 4]]), "--v", "v.csv")
        self.assert_close(self.read_csv("v.csv"), [["V1"], [0.6], [0.8]])

    def test_complex_arrays(self):
        rows = [[3j, 1j, -1], [-1, 3, 1j]]  # WIDE, with its first row and last column times i.
        for (code, bound), method in itertools.product([("f", 1e-5), ("d", 1e-13)], ["automatic", "jacobi"]):
            with self.subTest(code, method=method):
                file = self.write("z.npy", complex_npy_bytes(code, rows))
                result = self.result_of(
                    "svd", file, "--method", method, "--u", "u.npy", "--v", "v.npy", "--check"
                )
                self.assert_close(result["singular_values"], WIDE_VALUES, bound)
                self.assert_accurate(result, bound)
                self.assertEqual(read_npy(self.folder / "u.npy")[0], code)
                rebuilt = product(self.factor("u.npy"), diagonal_matrix(WIDE_VALUES), self.factor("v.npy"))
                self.assert_close(rebuilt, rows, 0, bound)
        self.assert_fails(["svd", file, "--u", "u.csv"], ".npy")
        self.assert_fails(["svd", file, "--missing", "mean"], "real numbers")
        for command in (["pca"], ["lstsq", "--target", 1]):
            self.assert_fails([*command, file], "complex")

    def test_a_failed_run_writes_nothing(self):
        file = self.array([[math.sin(i * j + i) for j in range(8)] for i in range(1, 9)])
        flags = ["--method", "jacobi", "--max-sweeps", 1, "--u", "u.csv"]
        self.assert_fails(["svd", file, *flags], "sweep", status=1)
        self.assert_fails(["svd", file, "--u", "u.csv", "--v", "./u.csv"], "same file")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.npy", "points.csv"])

    def test_no_flag_is_ignored_in_silence(self):
        for command in ("svd", "eigh", "bidiag", "tridiag"):
            self.assert_fails([command, "points.csv", "--weights", "x"], "--weights is for pca and lstsq")
        said = self.result_of("svd", "points.csv", "--ordering", "cyclic", "--seed", 3)["stderr"]
        self.assertIn("--ordering has no effect", said)
        self.assertIn("--seed has no effect", said)

    def test_a_bad_cell_is_named_as_in_the_file(self):
        file = self.table("n,a,b,c\np,1,2,3\nq,4,5,7\nr,2,1,inf\n")
        for command in ("svd", "bidiag", "eigh", "tridiag"):
            self.assert_fails(
                [command, file, "--drop", "a", "--drop-rows", "p"], 'line 4 (row "r"), column "c"'
            )


class Eigh(MatrixTest):
    def test_every_method_on_a_labelled_matrix(self):
        file = self.table(SECOND_DIFFERENCES)
        methods = [["automatic"], ["tridiagonal"], ["jacobi"], ["jacobi", "--ordering", "round-robin"]]
        for method, backend in itertools.product(methods, BACKENDS):
            with self.subTest(method, backend=backend):
                flags = ["--method", *method, "--backend", backend, "--vectors", "v.csv", "--check"]
                result = self.result_of("eigh", file, *flags)
                self.assert_close(result["eigenvalues"], [2 + ROOT, 2, 2 - ROOT])
                self.assertEqual("off_norm" in result, method[0] == "jacobi")
                self.assert_accurate(result)
                want = [["a", -0.5, 1 / ROOT, 0.5], ["b", 1 / ROOT, 0, 1 / ROOT], ["c", -0.5, -1 / ROOT, 0.5]]
                self.assert_close(self.read_csv("v.csv"), [["", "V1", "V2", "V3"], *want])

    def test_part_of_a_matrix_and_a_lone_number(self):
        part = self.result_of("eigh", self.table(SECOND_DIFFERENCES), "--drop", "a", "--drop-rows", "a")
        self.assert_close(part["eigenvalues"], [3, 1])
        self.assertEqual(self.result_of("eigh", self.table("-4\n"), "--check")["eigenvalues"], [-4])

    def test_hermitian_array(self):
        rows = [[2, 1j], [-1j, 2]]
        result = self.result_of(
            "eigh", self.write("z.npy", complex_npy_bytes("d", rows)), "--vectors", "v.npy"
        )
        self.assert_close(result["eigenvalues"], [3, 1])
        self.assert_close(product(self.factor("v.npy"), diagonal_matrix([3, 1]), self.factor("v.npy")), rows)
        self.write("z.npy", complex_npy_bytes("d", [[2, 1j], [1j, 2]]))
        self.assert_fails(["eigh", "z.npy"], "Hermitian", "row 1, column 2 holds 0+1i")

    def test_one_triangle_is_enough_on_request(self):
        for text, part in ((",a,b\na,1,\nb,0.5,1\n", "lower"), ("1,0.5\n7,1\n", "upper")):
            result = self.result_of("eigh", self.table(text), "--triangle", part)
            self.assert_close(result["eigenvalues"], [1.5, 0.5])
        self.assert_fails(["eigh", self.table(",a,b\na,1,\nb,0.5,1\n"), "--triangle", "upper"], "missing")
        self.assert_fails(["eigh", "table.csv", "--triangle", "lower", "--check"], "--triangle")

    def test_a_triangle_without_its_diagonal_is_refused(self):
        for text, part in (("a,b,c\n,,\n1,,\n2,1,\n", "lower"), (",1,2\n,,1\n,,\n", "upper")):
            self.assert_fails(["eigh", self.table(text), "--triangle", part], "diagonal")
        padded = self.table("a,b,\n1,,\n0.5,1,\n")
        result = self.result_of("eigh", padded, "--triangle", "lower", "--columns", "a,b")
        self.assert_close(result["eigenvalues"], [1.5, 0.5])

    def test_asymmetry_is_named_as_in_the_file(self):
        file = self.table(SECOND_DIFFERENCES.replace("c,0,-1", "c,0,-1.25"))
        cells = ['line 3 (row "b"), column "c" holds -1', 'line 4 (row "c"), column "b" holds -1.25']
        self.assert_fails(["eigh", file], "not symmetric", *cells)

    def test_matrices_that_would_be_misread_are_refused(self):
        self.assert_fails(["eigh", self.table(",b,a\na,0.5,1\nb,1,0.5\n")], "different orders")
        self.assert_close(self.result_of("eigh", "table.csv", "--columns", "a,b")["eigenvalues"], [1.5, 0.5])
        self.assert_fails(["eigh", self.table("2,1\n1,2\n"), "--columns", "2,1"], "different orders")
        self.assert_fails(["eigh", self.table("id,a,b\n1,2,1\n2,1,2\n")], "2 rows and 3 columns", "--drop")
        self.assert_fails(["eigh", self.table(",a,b\na,1,\nb,0.5,1\n")], 'column "b"', "both triangles")
        self.assert_fails(["eigh", "table.csv", "--missing", "mean"], "symmetry")


class Bidiag(MatrixTest):
    def test_known_entries(self):
        result = self.result_of("bidiag", self.table("1,1,1,1\n1,1,2,1\n1,1,1,2\n1,2,1,1\n"))
        self.assert_close(
            [abs(result["diagonal"][0]), abs(result["superdiagonal"][0])], [2, math.sqrt(18.75)]
        )
        self.assertNotIn("residual", result)

    def test_complex_array(self):
        file = self.write("z.npy", complex_npy_bytes("d", [[3j, 1], [4, 2 - 1j]]))
        result = self.result_of("bidiag", file, "--check")
        self.assert_close(abs(result["diagonal"][0]), 5)
        self.assert_accurate(result)

    def test_factors_rebuild_any_shape(self):
        for (m, n), backend in itertools.product([(1, 1), (1, 4), (4, 1), (3, 5), (5, 3)], BACKENDS):
            with self.subTest(m=m, n=n, backend=backend):
                rows = [[math.cos(i * j + 2 * i + j) for j in range(n)] for i in range(m)]
                flags = ["--u", "u.npy", "--v", "v.npy", "--check", "--backend", backend]
                result = self.result_of("bidiag", self.array(rows), *flags)
                self.assert_accurate(result)
                b = [row + [0] * (m < n) for row in diagonal_matrix(result["diagonal"])]
                for i, value in enumerate(result["superdiagonal"]):
                    b[i][i + 1] = value
                self.assert_close(product(self.factor("u.npy"), b, self.factor("v.npy")), rows)


class Tridiag(MatrixTest):
    def test_known_entries(self):
        # The example of Householder's method in Burden and Faires's Numerical Analysis.
        file = self.table("4,1,-2,2\n1,2,0,1\n-2,0,3,-2\n2,1,-2,-1\n")
        result = self.result_of("tridiag", file)
        self.assert_close(result["diagonal"], [4, 10 / 3, -33 / 25, 149 / 75])
        self.assert_close([abs(value) for value in result["off_diagonal"]], [3, 5 / 3, 68 / 75])
        summary = self.run_program("tridiag", file).stdout
        self.assertRegex(
            summary, r"^Tridiagonal form of the 4 x 4 matrix\n\n +Diagonal +Off-diagonal\n1 +4 +-?3\n"
        )

    def test_the_factor_rebuilds_real_and_hermitian_matrices(self):
        for n, unit, backend in itertools.product([1, 2, 7], [0, 1j], BACKENDS):
            with self.subTest(n=n, unit=unit, backend=backend):
                rows = [[math.cos(i * j + 1) + unit * (i - j) for j in range(n)] for i in range(n)]
                file = self.write("z.npy", complex_npy_bytes("d", rows)) if unit else self.array(rows)
                result = self.result_of("tridiag", file, "--q", "q.npy", "--check", "--backend", backend)
                self.assert_accurate(result)
                t = diagonal_matrix(result["diagonal"])
                for i, value in enumerate(result["off_diagonal"]):
                    t[i][i + 1] = t[i + 1][i] = value
                self.assert_close(product(self.factor("q.npy"), t, self.factor("q.npy")), rows)
        self.assert_fails(["tridiag", file, "--q", "q.csv"], "--q", ".npy")

    def test_the_factor_carries_the_names(self):
        self.result_of("tridiag", self.table(SECOND_DIFFERENCES), "--q", "q.csv")
        self.assertEqual(self.read_csv("q.csv")[0], ["", "Q1", "Q2", "Q3"])
        self.assertEqual([row[0] for row in self.read_csv("q.csv")], ["", "a", "b", "c"])

    def test_what_is_not_symmetric_is_refused(self):
        run = self.run_program("tridiag", self.table(SECOND_DIFFERENCES.replace("c,0,-1", "c,0,-1.25")))
        self.assertEqual(run.returncode, 2)
        self.assertRegex(run.stderr, r'not symmetric: .*column "[bc]" holds -1(.25)?\n$')
        self.assert_fails(["tridiag", "points.csv"], "4 rows and 2 columns")
        self.assert_fails(["tridiag", self.table(",b,a\na,0.5,1\nb,1,0.5\n")], "different orders")
        self.assert_fails(["tridiag", self.table(",a,b\na,1,\nb,0.5,1\n")], "tridiag needs both triangles")
        self.assert_fails(["tridiag", "table.csv", "--triangle", "lower"], "--triangle is for eigh")
        self.assert_fails(["tridiag", "table.csv", "--missing", "mean"], "symmetry that tridiag needs")


class PcaEigensolver(ProgramTest):
    def test_each_gives_the_variances(self):
        for solver in ("automatic", "jacobi", "tridiagonal"):
            self.assert_close(self.pca("points.csv", "--eigensolver", solver)["variances"], VARIANCES)


if __name__ == "__main__":
    main()
