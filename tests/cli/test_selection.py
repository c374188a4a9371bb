"""The flags that pick rows and columns, weigh rows and deal with missing cells."""

import math

from program import POINTS, VARIANCES, ProgramTest, main, npy_bytes

WIDE = 'id,a,b c,"d,e",kind,1-2x\nx,1,2,3,u,4\ny,3,5,1,u,0\nz,4,4,9,v,2\n'
HOLES = "name,x,y,w\nann,1,2,1\nbob,5,3,3\n\ncy,9,NA,1\ndi,2,7,0\n"


class Columns(ProgramTest):
    def test_lists_take_names_numbers_and_ranges(self):
        for flags, columns in [
            (["--columns", "1-3"], ["a", "b c"]),
            (["--columns", "6, b c,2,2"], ["1-2x", "b c", "a"]),
            (["--columns", "d,e", "--columns", "a"], ["d,e", "a"]),
            (["--drop", "2-4,kind"], ["1-2x"]),
            (["--columns", "2-6", "--drop", "1-2x", "--weights", "a"], ["b c", "d,e"]),
        ]:
            with self.subTest(flags):
                self.assertEqual(self.pca(*flags, self.table(WIDE))["columns"], columns)

    def test_text_columns_are_left_out_with_a_note(self):
        self.assertIn('left out 1 text column: "kind"', self.pca(self.table(WIDE))["stderr"])
        self.assertEqual(self.pca(self.table(WIDE), "--drop", "id,kind")["stderr"], "")

    def test_a_bad_list_names_its_fault(self):
        for flags, cause in [
            (["--drop", "A"], 'no column "A"; its columns are numbered 1-6 and named "id", "a"'),
            (["--drop", "0"], 'no column "0"'),
            (["--drop", "2-7"], 'no column "2-7"'),
            (["--drop", "3-2"], 'no column "3-2"'),
            (["--columns", ""], 'no column ""'),
            (["--columns", "kind"], '"kind" holds text'),
            (["--weights", "id"], "row names"),
            (["--weights", "2-3"], "takes one column"),
            (["--drop", "1-6"], "no column of numbers is left"),
            (["--drop-rows", "4"], 'no row "4"'),
            (["--drop-rows", "1-3"], "--drop-rows leaves no rows"),
        ]:
            with self.subTest(flags):
                self.assert_fails(["pca", self.table(WIDE), *flags], cause)

    def test_a_name_that_is_also_a_number_is_not_guessed(self):
        name = self.table(",0,1,2\n0,1.5,2,3\n1,3.5,5,1\n2,4.5,4,9\n")
        self.assert_fails(["pca", name, "--drop", "2"], "number:2", "name:2")
        self.assertEqual(self.pca(name, "--drop", "02")["columns"], ["1", "2"])
        self.assertEqual(self.pca(name, "--drop", "name:2")["columns"], ["0", "1"])
        self.assertEqual(self.pca(name, "--drop", "0")["columns"], ["1", "2"])


class Rows(ProgramTest):
    def test_rows_are_dropped_by_name_number_or_range(self):
        name = self.table(POINTS + "ed,oops,1\nTotal,40,81\n")
        for rows in ("ed,Total", "5,6", "5-6"):
            self.assert_close(self.pca(name, "--drop-rows", rows)["variances"], VARIANCES)

    def test_keep_includes_its_bounds_and_its_column(self):
        result = self.pca("points.csv", "--keep", "x=6:16", "--keep", "y=:23")
        self.assertEqual((result["rows"], result["mean"]), (2, [10, 20]))
        self.assert_fails(["pca", "points.csv", "--keep", "x=100:"], "--keep leaves no rows")
        self.write("single.npy", npy_bytes("f", [[0], [0.1], [0.2]]))
        self.assertEqual(self.pca("single.npy", "--keep", "1=0:0.1")["rows"], 2)

    def test_weights_count_as_repeats(self):
        weighted = self.pca(self.table("x,w,y\n1,2,2\n5,1,3\n900,0,NA\n2,1,7\n"), "--weights", "w")
        repeated = self.pca(self.table("x,y\n1,2\n1,2\n5,3\n2,7\n"))
        for key in ("columns", "mean", "variances", "components"):
            self.assert_close(weighted[key], repeated[key])

    def test_a_bad_weight_is_located(self):
        for weight in ("-1", "inf", "NA"):
            name = self.table(f"x,w\n1,1\n5,{weight}\n2,1\n")
            self.assert_fails(["pca", name, "--weights", "w", "--missing", "mean"], 'line 3, column "w"')


class Missing(ProgramTest):
    def test_a_missing_cell_is_located_in_the_file_not_in_the_selection(self):
        args = ["pca", self.table(HOLES), "--drop", "x", "--drop-rows", "1"]
        self.assert_fails(args, 'line 5 (row "cy"), column "y"', "--missing drop")
        self.write("hole.npy", npy_bytes("f", [[1, 2], [3, 4], [5, math.nan]]))
        self.assert_fails(["pca", "hole.npy"], "row 3, column 2", "missing")
        self.assert_fails(["pca", self.table("a,b\n-,-\n1,2\n3,5\n")], "line 2", "the row has no values")

    def test_drop_leaves_out_incomplete_rows_alone(self):
        result = self.pca(self.table(HOLES), "--missing", "drop")
        self.assert_close(result["mean"], [8 / 3, 4, 4 / 3])
        self.assertIn("left out 1 row with missing cells", result["stderr"])
        self.assertEqual(self.pca(self.table(HOLES), "--missing", "drop", "--drop", "y")["rows"], 4)

    def test_mean_fills_with_the_weighted_mean(self):
        result = self.pca(self.table(HOLES), "--missing", "mean", "--columns", "y")
        self.assert_close([result["rows"], result["mean"], result["variances"]], [4, [4], [14 / 3]])
        self.assertIn("filled 1 missing cell", result["stderr"])
        self.assert_close(
            self.pca(self.table(HOLES), "--missing", "mean", "--weights", "w")["mean"], [5, 2.75]
        )

    def test_mean_needs_a_value(self):
        name = self.table("a,b\n1,\n2,\n3,4\n")
        self.assert_fails(["pca", name, "--missing", "mean", "--drop-rows", 3], '"b" has no value')

    def test_keep_cannot_judge_a_missing_cell(self):
        args = [self.table(HOLES), "--drop", "y", "--keep", "y=0:10"]
        self.assert_fails(["pca", *args], "line 5", "--keep")
        self.assertEqual(self.pca(*args, "--missing", "drop")["rows"], 3)

    def test_infinity_is_never_taken_for_missing(self):
        name = self.table("a,b\n1,2\n3,inf\n4,\n5,1\n")
        for rule in ("refuse", "drop", "mean"):
            self.assert_fails(["pca", name, "--missing", rule], 'line 3, column "b"', "infinite")


if __name__ == "__main__":
    main()
