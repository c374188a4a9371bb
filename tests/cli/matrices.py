"""Small matrices as lists of rows, and the files that the program reads and writes them in."""

import csv

from program import ProgramTest, npy_bytes, read_npy

BACKENDS = ("serial", "openmp")


def diagonal_matrix(values):
    return [[value if i == j else 0 for j in range(len(values))] for i, value in enumerate(values)]


def product(u, middle, v):
    """U M V'."""
    terms = [(i, j, entry) for i, row in enumerate(middle) for j, entry in enumerate(row)]
    return [[sum(x[i] * entry * y[j].conjugate() for i, j, entry in terms) for y in v] for x in u]


def adjoint(a):
    return [[value.conjugate() for value in column] for column in zip(*a, strict=True)]


def times(a, b):
    return [[sum(x * y for x, y in zip(row, col, strict=True)) for col in zip(*b, strict=True)] for row in a]


class MatrixTest(ProgramTest):
    def array(self, rows, code="d"):
        return self.write("a.npy", npy_bytes(code, rows))

    def factor(self, name):
        return read_npy(self.folder / name)[1]

    def read_csv(self, name):
        return list(csv.reader((self.folder / name).read_text().splitlines()))

    def assert_accurate(self, result, bound=1e-14):
        self.assertLess(result["residual"], bound)
        self.assertLess(result["orthogonality"], bound)
