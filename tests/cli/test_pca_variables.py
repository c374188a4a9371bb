"""The weights that `paraxis pca` gives its variables, and the loadings and correlations that it writes."""

import itertools
import math
import random
import statistics

from divided import as_text
from matrices import BACKENDS, MatrixTest
from program import POINTS, main, matrix_market, npy_bytes, read_npy

SOURCE = random.Random(3)
ROWS = [[round(SOURCE.gauss(0, 1 + j), 3) for j in range(8)] for _ in range(30)]
NAMES = "a,b,c,d,e,f,g,h"


def columns_of(rows):
    return list(zip(*rows, strict=True))


class ColumnWeights(MatrixTest):
    def weights(self, *values, table="points.csv"):
        flags = itertools.chain(*(("--column-weights", value) for value in values))
        return self.pca(table, *flags)["column_weights"]

    def test_a_weight_is_the_square_of_a_change_of_unit(self):
        stretched = self.table("x,y\n32,14\n8,6\n28,8.5\n12,11.5\n")
        want = self.pca(stretched, "--scores", "want.npy")
        for backend in BACKENDS:
            flags = ["--column-weights", "x=4,y=0.25", "--backend", backend]
            result = self.pca("points.csv", *flags, "--scores", "got.npy", "--save", "model")
            for key in ("variances", "components"):
                self.assert_close(result[key], want[key])
            self.assert_close(self.factor("got.npy"), self.factor("want.npy"))
            applied = self.result_of("apply", "model", "-", input="y,x\n28,16\n")
            self.assert_close(applied["result"], self.factor("want.npy")[:1])

    def test_weights_come_after_standardising(self):
        result = self.pca("points.csv", "--standardize", "--column-weights", "y=3")
        self.assert_close(sum(result["variances"]), 1 + 3)
        self.assertNotIn("column_weights", self.pca("points.csv"))

    def test_lists_pick_columns_as_other_flags_do(self):
        table = self.table('n,a,"b,c",t,d=e,f\np,1,2,u,3,7\nq,4,1,u,0,2\nr,2,7,v,1,1\n')
        self.assertEqual(self.weights("f=3", table=table), [1, 1, 1, 3])
        self.assertEqual(self.weights("1-5=2", "f=3", table=table), [2, 2, 2, 3])
        self.assertEqual(self.weights("a,f=2, b,c=5,d=e=1e-1", table=table), [2, 5, 0.1, 2])

    def test_a_file_has_a_row_or_a_column(self):
        by_name = ["y,X\n5,2\n", "x,z,y\n2,0,5\n", "name,weight\ny,5\nx,2\nz,0\n", "y,5\nx,2\n"]
        for text in [*by_name, "2,5\n", "2\n5\n", "weight\n2\n5\n"]:
            with self.subTest(text):
                self.assertEqual(self.weights(self.write("w=1.csv", text)), [2, 5])
        self.assertEqual(self.weights(self.write("w.npy", npy_bytes("d", [[2, 5]]))), [2, 5])

    def test_weights_in_a_file_are_not_taken_for_labels_or_totals(self):
        table = self.table(as_text(ROWS, NAMES))
        for weights, mark in itertools.product([[*range(1, 9)], [1, 2, 1, 4, 1, 3, 2, 14]], ",\n"):
            with self.subTest(weights=weights, mark=mark):
                file = self.write("w.csv", mark.join(map(str, weights)) + "\n")
                self.assertEqual(self.weights(file, table=table), weights)

    def test_bad_lists(self):
        for value, *parts in [
            ("x=0", '"x"', "above 0", "--drop"),
            ("x=-1", "above 0, not -1"),
            ("x=inf", "finite"),
            ("x=heavy", "LIST=WEIGHT"),
            ("x=2,y", "LIST=WEIGHT"),
            ("absent.csv", "a file that exists"),
            ("z=2", 'no column "z"'),
            ("name=2", "not among the variables"),
            ("x=2,2-3=4", '"x" two weights'),
        ]:
            with self.subTest(value):
                self.assert_fails(
                    ["pca", "points.csv", "--column-weights", value], "--column-weights", *parts
                )

    def test_bad_files(self):
        run = ["pca", "points.csv", "--column-weights", "w.csv"]
        for text, *parts in [
            ("x,z\n1,2\n", 'no column "y"'),
            ("x,2\nz,3\n", 'no row "y"'),
            ("n,w\nx,2\ny,3\nx,4\n", 'more than one row is named "x"'),
            ("x,y\n2,-1\n", "line 2", 'column "y"', "above 0"),
            ("n,w\nx,2\ny,NA\n", "line 3", "missing"),
            ("x,y\n2,\n", 'column "y"'),
            ("x,y\n2,heavy\n", 'column "y"'),
            ("2,5,9\n", "3 columns", "2 variables"),
            ("2\n5\n9\n", "3 rows", "2 variables"),
            ("x,y\n2,5\n3,1\n", "one row or one column"),
        ]:
            with self.subTest(text):
                self.write("w.csv", text)
                self.assert_fails(run, '--column-weights "w.csv"', *parts)
        self.assert_fails([*run, "--column-weights", "x=2"], "either lists or one file")
        self.assert_fails([*run, "--loadings", "w.csv"], "input file")


class Metric(MatrixTest):
    def test_a_metric_is_a_change_of_basis(self):
        # M = B B' for B = [[2, 0], [1, 1]], so the rows times B have ordinary lengths.
        want = self.pca(self.table("x,y\n60,28\n20,12\n45,17\n35,23\n"), "--scores", "want.npy")
        files = [
            "4,2\n2,2\n",
            "y,x\n2,2\n2,4\n",
            "y,2,2\nx,2,4\n",
            ",y,x\nx,2,4\ny,2,2\n",
            "y,z,x\n2,0,2\n0,1,0\n2,0,4\n",
        ]
        for backend, text in itertools.product(BACKENDS, files):
            with self.subTest(backend=backend, text=text):
                flags = ["--metric", self.write("m.csv", text), "--backend", backend]
                self.assert_close(
                    self.pca("points.csv", *flags, "--save", "model")["variances"], want["variances"]
                )
                applied = self.result_of("apply", "model", "points.csv")["result"]
                sizes = [
                    [[abs(score) for score in row] for row in rows]
                    for rows in (applied, self.factor("want.npy"))
                ]
                self.assert_close(*sizes)

    def test_a_bad_metric_is_named(self):
        for text, cause in (
            ("1,2\n2,1\n", "not positive definite"),
            ("4,1\n2,4\n", "not symmetric: compare line 2"),
            ("y,x\n2,2\n2,\n", "line 3"),
            ("4,1,0\n1,4,0\n0,0,1\n", "2 variables"),
        ):
            self.assert_fails(["pca", "points.csv", "--metric", self.write("m.csv", text)], "--metric", cause)
        self.assert_fails(["pca", "points.csv", "--metric", "m.csv", "--column-weights", "x=2"], "only one")


class LoadingsAndCorrelations(MatrixTest):
    def test_known_values_with_names_as_text(self):
        x, y = math.sqrt(36 / 52), math.sqrt(64 / 73)
        table = self.table(POINTS.replace(",y", ",=y"))
        for backend in BACKENDS:
            self.pca(table, "--loadings", "l.csv", "--correlations", "c.csv", "--backend", backend)
            header = ["", "PC1", "PC2"]
            self.assert_close(self.read_csv("l.csv"), [header, ["x", 0.6, 0.8], ["'=y", 0.8, -0.6]])
            want = [header, ["x", x, math.sqrt(1 - x * x)], ["'=y", y, -math.sqrt(1 - y * y)]]
            self.assert_close(self.read_csv("c.csv"), want)

    def test_correlations_are_pearsons_with_the_scores_on_every_axis(self):
        self.write("table.mtx", matrix_market(ROWS))
        self.table(as_text(ROWS, NAMES))
        for *flags, axes in [
            ("table.csv", 8),
            ("table.csv", "--standardize", "--whiten", "--interpret", 8),
            ("table.csv", "--column-weights", "a=9,h=0.1", "--components", 3, 3),
            ("table.csv", "--supplementary", "h", 7),
            ("table.mtx", "--method", "lanczos", "--components", 2, 2),
        ]:
            with self.subTest(flags):
                result = self.pca(
                    *flags, "--correlations", "c.npy", "--scores", "s.npy", "--loadings", "l.npy"
                )
                scores = columns_of(self.factor("s.npy"))
                self.assertEqual(len(scores), axes)
                want = [[statistics.correlation(x, score) for score in scores] for x in columns_of(ROWS)]
                self.assert_close(self.factor("c.npy"), want, atol=1e-9)
                self.assertEqual(
                    self.factor("l.npy"), [list(row) for row in columns_of(result["components"])]
                )

    def test_the_file_does_not_change_what_is_printed(self):
        table = self.table(as_text(ROWS, NAMES))
        for flags in ([], ["--supplementary", "a"]):
            plain = self.run_program("pca", table, *flags)
            self.assertEqual(
                self.run_program("pca", table, *flags, "--correlations", "c.csv").stdout, plain.stdout
            )
        self.assertEqual([row[0] for row in self.read_csv("c.csv")], ["", *"bcdefgha"])

    def test_row_weights_count_and_a_constant_correlates_with_nothing(self):
        self.pca(self.table("x,y,k\n1,2,5\n1,2,5\n4,1,5\n3,7,5\n"), "--correlations", "want.npy")
        self.table("x,y,k,w\n1,2,5,2\n4,1,5,1\n3,7,5,1\n")
        self.pca("table.csv", "--weights", "w", "--correlations", "c.npy")
        self.assert_close(self.factor("c.npy"), [row[:2] for row in self.factor("want.npy")])
        self.assertEqual(self.factor("c.npy")[2], [0, 0])

    def test_a_table_in_pieces_has_weights_and_loadings(self):
        table = self.write("big.npy", npy_bytes("f", ROWS * 2000))
        flags = ["--column-weights", "1=100", "--components", 2, "--loadings"]
        self.pca(table, *flags, "want.npy")
        self.pca(table, *flags, "l.npy", "--memory", "1M")
        self.assert_close(list(read_npy(self.folder / "l.npy")), ["f", self.factor("want.npy")], atol=1e-5)
        self.assert_fails(["pca", table, "--correlations", "c.csv", "--memory", "1M"], "--correlations needs")

    def test_no_input_is_replaced(self):
        for flag in ("--loadings", "--correlations"):
            self.assert_fails(["pca", "points.csv", flag, "points.csv"], flag, "input file")
            self.assert_fails(["pca", "points.csv", flag, "o.csv", "--scores", "o.csv"], "same file")


if __name__ == "__main__":
    main()
