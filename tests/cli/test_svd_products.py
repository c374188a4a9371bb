"""The pseudo-inverse, the null spaces and the approximation that `paraxis svd` writes."""

import itertools
import math

from matrices import BACKENDS, MatrixTest, adjoint, diagonal_matrix, times
from program import POINTS, complex_npy_bytes, main, matrix_market, read_npy

# (1, 2, 2)' (3, 4), whose one singular value is 15.
RANK_ONE = "name,x,y\nann,3,4\n=bob,6,8\ncy,6,8\n"
FLAGS = ["--pseudo-inverse", "--null-space", "--left-null-space"]


def of_rank_two(m, n, unit):
    left = [[math.cos(i * i + k * (i + 1)) + unit * (i + k) / m for k in range(2)] for i in range(m)]
    return times(
        left, [[math.sin(j * j + k * (j + 2) + 1) - unit * j / n for j in range(n)] for k in range(2)]
    )


class Products(MatrixTest):
    def test_penroses_conditions_and_both_null_spaces(self):
        for (m, n), unit, backend in itertools.product([(5, 3), (3, 6), (4, 4)], [0, 1j], BACKENDS):
            with self.subTest(m=m, n=n, unit=unit, backend=backend):
                a = of_rank_two(m, n, unit)
                file = self.write("z.npy", complex_npy_bytes("d", a)) if unit else self.array(a)
                outs = itertools.chain(*zip(FLAGS, ["p.npy", "n.npy", "l.npy"], strict=True))
                self.result_of("svd", file, *outs, "--rank-tolerance", 1e-10, "--backend", backend)
                p = self.factor("p.npy")
                self.assert_close(times(times(a, p), a), a)
                self.assert_close(times(times(p, a), p), p)
                for projector in (times(a, p), times(p, a)):
                    self.assert_close(adjoint(projector), projector)
                for name, matrix, size in (("n.npy", a, n - 2), ("l.npy", adjoint(a), m - 2)):
                    basis = self.factor(name)
                    self.assert_close(times(adjoint(basis), basis), diagonal_matrix([1] * size))
                    self.assert_close(times(matrix, basis), [[0] * size] * len(matrix))
        self.assert_fails(["svd", file, "--pseudo-inverse", "p.csv"], "--pseudo-inverse", ".npy")

    def test_components_truncate_the_approximation_and_the_inverse(self):
        # A A' is [[11, 1], [1, 11]], so the first left vector averages the two rows.
        flags = ["--components", 1, "--approximation", "k.npy", "--pseudo-inverse", "p.npy"]
        methods = ("automatic", "jacobi", "bidiagonal", "lanczos", "randomized")
        for method, backend in itertools.product(methods, BACKENDS):
            with self.subTest(method, backend=backend):
                file = self.array([[3, 1, 1], [-1, 3, 1]])
                self.result_of("svd", file, *flags, "--method", method, "--backend", backend)
                self.assert_close(self.factor("k.npy"), [[1, 2, 1], [1, 2, 1]])
                self.assert_close(self.factor("p.npy"), [[1 / 12] * 2, [1 / 6] * 2, [1 / 12] * 2])

    def test_csv_carries_the_names_as_text(self):
        outs = itertools.chain(*zip(FLAGS, ["p.csv", "n.csv", "l.csv"], strict=True))
        self.result_of("svd", self.table(RANK_ONE), *outs)
        rows = [[name, *(a * b / 225 for b in (1, 2, 2))] for name, a in (("x", 3), ("y", 4))]
        self.assert_close(self.read_csv("p.csv"), [["", "ann", "'=bob", "cy"], *rows])
        header, (x, along_x), (y, along_y) = self.read_csv("n.csv")
        self.assert_close([header, x, y, float(along_x) * float(along_y)], [["", "N1"], "x", "y", -0.48])
        self.assertEqual([row[0] for row in self.read_csv("l.csv")], ["", "ann", "'=bob", "cy"])
        self.result_of("svd", "table.csv", "--components", 1, "--approximation", "k.csv")
        want = [["", "x", "y"], ["ann", 3, 4], ["'=bob", 6, 8], ["cy", 6, 8]]
        self.assert_close(self.read_csv("k.csv"), want)

    def test_bare_and_sparse_matrices(self):
        flags = ["--components", 1, "--approximation", "k.csv", "--pseudo-inverse", "p.csv"]
        rows = [[0, 4], [2, 0], [0, 0]]
        for file in (self.array(rows), self.write("a.mtx", matrix_market(rows))):
            self.result_of("svd", file, *flags)
            self.assert_close(self.read_csv("k.csv"), [["X1", "X2"], [0, 4], [0, 0], [0, 0]])
            self.assert_close(self.read_csv("p.csv"), [["R1", "R2", "R3"], [0, 0, 0], [0.25, 0, 0]])
        vast = "%%MatrixMarket matrix coordinate real general\n100000 100000 1\n1 1 2\n"
        self.assert_fails(["svd", self.write("a.mtx", vast), *flags], "--pseudo-inverse needs a dense table")

    def test_the_tolerance_says_what_is_null(self):
        file = self.array([[2, 0], [0, 2**-10]], "f")
        flags = ["--pseudo-inverse", "p.npy", "--null-space", "n.npy", "--left-null-space", "l.csv"]
        self.assertIn("--null-space has no vectors", self.result_of("svd", file, *flags)["stderr"])
        self.assertEqual(read_npy(self.folder / "p.npy"), ("f", [[0.5, 0], [0, 1024]]))
        self.assertEqual((self.factor("n.npy"), self.read_csv("l.csv")), ([[], []], []))
        self.result_of("svd", file, *flags, "--rank-tolerance", 0.01)
        self.assert_close(self.factor("p.npy"), [[0.5, 0], [0, 0]])
        self.assert_close([abs(value) for (value,) in self.factor("n.npy")], [0, 1])

    def test_a_zero_matrix(self):
        flags = ["--pseudo-inverse", "p.npy", "--null-space", "n.npy"]
        self.result_of("svd", self.array([[0, 0], [0, 0], [0, 0]]), *flags)
        self.assertEqual(self.factor("p.npy"), [[0, 0, 0]] * 2)
        self.assert_close(times(adjoint(self.factor("n.npy")), self.factor("n.npy")), [[1, 0], [0, 1]])

    def test_refusals_leave_no_file(self):
        self.assert_fails(["svd", "points.csv", "--approximation", "k.csv"], "--components K")
        for flag in FLAGS[1:]:
            self.assert_fails(["svd", "points.csv", flag, "n.csv", "--components", 1], flag, "--components")
        for flag in FLAGS:
            self.assert_fails(["svd", "points.csv", flag, "points.csv"], flag, "input file")
            self.assert_fails(["svd", "points.csv", flag, "o.csv", "--u", "o.csv"], "same file")
        tiny = ["svd", self.array([[1e-320]]), "--u", "u.csv", "--pseudo-inverse", "p.csv"]
        self.assert_fails(tiny, "--pseudo-inverse: ", "overflow")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.npy", "points.csv"])
        self.assertEqual((self.folder / "points.csv").read_text(), POINTS)


if __name__ == "__main__":
    main()
