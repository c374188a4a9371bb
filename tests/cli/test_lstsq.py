"""The lstsq command, on fits that can be worked out by hand."""

import math

from program import ProgramTest, main

# The best line is y = 3.5 + 1.4 x, which leaves squares that sum to 4.2.
LINE = "y,x\n6,1\n5,2\n7,3\n10,4\n"
FIT = ["lstsq", "table.csv", "--target", "y"]


class Lstsq(ProgramTest):
    def test_line_with_an_intercept(self):
        self.table(LINE)
        for backend, dtype, rtol in [
            ("serial", "f64", 1e-13),
            ("openmp", "f64", 1e-13),
            ("openmp", "f32", 1e-6),
        ]:
            result = self.result_of(*FIT, "--intercept", "--backend", backend, "--dtype", dtype)
            self.assert_close(result["coefficients"], [3.5, 1.4], rtol)
            self.assert_close(result["residual_norm"], math.sqrt(4.2), rtol)
            self.assertEqual((result["columns"], result["rank"]), (["(intercept)", "x"], 2))
        self.assertRegex(self.run_program(*FIT, "--intercept").stdout, r"\(intercept\) +3.5\nx +1.4\n")

    def test_time_stamps_keep_their_slope(self):
        self.table("y,t\n" + "".join(f"{3 + i / 4},{1_700_000_000_000_000 + i}\n" for i in range(20)))
        result = self.result_of(*FIT, "--intercept")
        self.assert_close([*result["coefficients"], result["rank"]], [3 - 1.7e15 / 4, 0.25, 2])

    def test_line_through_the_origin(self):
        self.table(LINE)
        self.assert_close(self.result_of(*FIT)["coefficients"], [77 / 30])

    def test_weights_count_as_repeated_rows(self):
        self.table("y,x,w\n6,1,2\n5,2,2\n99,9,0\n7,3,2\n10,4,2\n")
        result = self.result_of(*FIT, "--intercept", "--weights", "w")
        self.assert_close([*result["coefficients"], result["residual_norm"]], [3.5, 1.4, math.sqrt(8.4)])

    def test_dependent_columns_give_the_least_norm_with_a_warning(self):
        self.table("a,b,y\n1,2,5\n2,4,10\n4,8,20\n")
        result = self.result_of(*FIT)
        self.assert_close([*result["coefficients"], result["rank"]], [1, 2, 1])
        self.assertIn("least norm", result["warnings"][0])

    def test_the_target_keeps_step_with_rows_that_are_left_out(self):
        self.table("y,x\n6,1\n,9\n5,2\n3,\n7,3\n50,50\n10,4\n")
        result = self.result_of(*FIT, "--intercept", "--missing", "drop", "--keep", "y=:20")
        self.assert_close(result["coefficients"], [3.5, 1.4])
        self.assert_fails([*FIT, "--missing", "mean"], 'line 3, column "y"', "--target needs a value")

    def test_bad_cells_are_named_as_in_the_file(self):
        self.table("y,a,b\n1,2,3\n4,inf,1\n2,2,7\n")
        self.assert_fails([*FIT, "--intercept"], 'line 3, column "a"', "infinite")
        self.assert_fails(
            ["lstsq", "table.csv", "--target", "a", "--intercept"], 'line 3, column "a"', "infinite"
        )

    def test_the_target_is_a_column_of_numbers(self):
        self.assert_fails(["lstsq", "points.csv"], "--target")
        self.assert_fails(["lstsq", "points.csv", "--target", "name"], "row names")
        self.assert_fails(["lstsq", "points.csv", "--target", "z"], 'no column "z"')


if __name__ == "__main__":
    main()
