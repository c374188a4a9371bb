"""Sparse files must give what the same numbers give as a dense array."""

import io
import math
import random
import struct
import zipfile
from typing import Any

from program import ProgramTest, main, matrix_market, npy_bytes, read_npy


def counts(rows: int, cols: int) -> list[list[float]]:
    """Each row draws from one of three topics, so that the leading axes stand out."""
    source = random.Random(1)
    table = [[0.0] * cols for _ in range(rows)]
    for i, row in enumerate(table):
        for _ in range(12):
            row[3 * int(cols / 3 * source.random() ** 4) + i % 3] += 1 + i % 3
    return table


COUNTS = counts(600, 450)  # Too many cells to be decomposed whole unasked.
HUGE = "%%MatrixMarket matrix coordinate real general\n40000 40000 4\n1 1 9\n2 2 5\n3 3 2\n9 9 1\n"


def npz_bytes(*, is_boolean: bool = False, **changes: list[int]) -> bytes:
    """[[0, 3, 0], [4, 0, 0]] as SciPy saves it, with some arrays replaced."""

    def member(kind: str, shape: str, data: bytes) -> bytes:
        header = f"{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}"
        return b"\x93NUMPY\x01\x00\x76\x00" + header.ljust(117).encode() + b"\n" + data

    arrays = {"indices": [1, 0], "indptr": [0, 1, 2], "shape": [2, 3], "data": [3, 4]} | changes
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in arrays.items():
            kind, code = ("|b1", "?") if is_boolean and name == "data" else ("<i8", "q")
            data = struct.pack(f"<{len(values)}{code}", *values)
            archive.writestr(f"{name}.npy", member(kind, f"{len(values)},", data))
        archive.writestr("format.npy", member("|S3", "", b"csr"))
    return file.getvalue()


class SparseTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.use(COUNTS)

    def use(self, rows: list[list[float]]) -> None:
        self.write("x.mtx", matrix_market(rows))
        self.write("x.npy", npy_bytes("d", rows))

    def assert_as_dense(self, command: list[Any], flags: list[Any], *keys: str) -> Any:
        sparse = self.result_of(*command, "x.mtx", *flags)
        dense = self.result_of(*command, "x.npy", *flags)
        for key in keys:
            self.assert_close(sparse[key], dense[key], 1e-7, 1e-7)
        return sparse | {"dense": dense}


class Answers(SparseTest):
    def test_pca_with_a_selection_and_its_interpretation(self) -> None:
        flags = ["--components", 3, "--drop", "7-9", "--drop-rows", "1-5", "--supplementary-rows", 6]
        flags += ["--categories", 30, "--supplementary", 4, "--report", "r.html"]
        result = self.assert_as_dense(["pca"], flags, "mean", "variances", "variance_ratio", "components")
        self.assertEqual((result["method"], result["rank"]), ("lanczos", None))
        self.assertLess(max(result["residuals"]), 3e-11)
        self.assertNotIn("dense table", result["stderr"])
        for name, points in result["interpretation"].items():
            for key, values in points.items() if isinstance(points, dict) else ():
                with self.subTest(name=name, key=key):
                    self.assert_close(values, result["dense"]["interpretation"][name][key], 1e-6, 1e-7)

    def test_svd_and_stats(self) -> None:
        self.assert_as_dense(["svd"], ["--components", 4, "--transpose"], "singular_values")
        flags = ["--columns", "1-20", "--weights", 21, "--report", "r.html"]
        self.assert_as_dense(["stats"], flags, "mean", "sd", "q3", "max", "correlation")

    def test_eigh_of_a_path(self) -> None:
        size = 600
        lines = "".join(f"{i + 1} {i}\n" for i in range(1, size))
        banner = "%%MatrixMarket matrix coordinate pattern symmetric"
        self.write("path.mtx", f"{banner}\n{size} {size} {size - 1}\n{lines}")
        result = self.result_of("eigh", "path.mtx", "--components", 2, "--vectors", "v.npy")
        self.assert_close(result["eigenvalues"], [2 * math.cos(k * math.pi / (size + 1)) for k in (1, 2)])
        self.assertEqual(result["method"], "lanczos")
        self.assertEqual(len(read_npy(self.folder / "v.npy")[1][0]), 2)
        self.assert_fails(
            ["eigh", "x.mtx", "--drop-rows", "451-600", "--components", 2, "--method", "lanczos"],
            "not symmetric",
        )

    def test_kmeans(self) -> None:
        self.write("start.npy", npy_bytes("d", COUNTS[:3]))
        flags = ["--init", "start.npy", "--centroid", "spherical", "--tol", 0, "--report", "r.html"]
        self.assert_as_dense(["kmeans"], flags, "sizes", "centroids", "inertia")
        self.assertIn("Largest values", self.run_program("kmeans", "x.mtx", "-k", 3).stdout)

    def test_models_apply_to_either_kind(self) -> None:
        for fit, flags in (
            (["pca", "--components", 2, "--whiten"], ["--memory", "1G"]),
            (["svd", "--components", 2], []),
            (["kmeans", "-k", 3], ["--nearest", 2]),
            (["kmeans", "-k", 3, "--scale", "minmax"], []),
        ):
            with self.subTest(fit):
                self.result_of(*fit, "x.mtx", "--save", "m.safetensors")
                self.assert_as_dense(["apply", "m.safetensors"], flags, "result")

    def test_missing_cells(self) -> None:
        self.use([[0, 1, 2], [math.nan, 0, 1], [3, 5, 1], [6, math.nan, 3], [0, 0, 1]])
        self.assert_fails(["stats", "x.mtx"], "row 2, column 1", "--missing drop")
        for rule in ("drop", "mean"):
            flags = ["--missing", rule, "--weights", 3, "--plot", "b.svg"]
            result = self.assert_as_dense(["stats"], flags, "rows", "mean", "sd")
            self.assertEqual(result["warnings"], result["dense"]["warnings"])


class Limits(SparseTest):
    def test_a_huge_table_is_never_made_dense_unasked(self) -> None:
        self.write("huge.mtx", HUGE)
        self.assert_close(self.result_of("svd", "huge.mtx", "--components", 2)["singular_values"], [9, 5])
        for args in (
            ["pca", "--method", "qr"],
            ["svd", "--components", 2, "--check"],
            ["kmeans", "-k", "2-3"],
            ["kmeans", "-k", 2, "--scale", "standard"],
            ["outliers"],
        ):
            self.assert_fails([*args, "huge.mtx"], "needs a dense table", "11.9G", "--dense")
        self.assert_fails(["pca", "huge.mtx"], "components")
        self.assert_fails(["stats", "huge.mtx", "--json"], "--no-correlation")

    def test_a_smaller_one_is_with_a_note(self) -> None:
        flags = ["--components", 2, "--method", "covariance"]
        self.assertIn("--method covariance needs a dense table", self.pca("x.mtx", *flags)["stderr"])
        self.assert_fails(["pca", "x.mtx", *flags, "--memory", "1M"], "--dense")
        self.assertNotIn("needs a dense table", self.pca("x.mtx", *flags, "--dense")["stderr"])
        self.assert_fails(["pca", "-", "--memory", "1M"], "pipe", input=HUGE)

    def test_a_tiny_sparse_arff_file_has_its_rank(self) -> None:
        self.write("t.arff", "@relation r\n@attribute a real\n@attribute b real\n@data\n{0 1}\n{1 2}\n{}\n")
        result = self.pca("t.arff", "--components", 1)
        self.assertEqual((result["rank"], result["stderr"]), (2, ""))

    def test_repeated_cells_add_up_unless_they_are_booleans(self) -> None:
        for is_boolean, expected in ((False, [2, 1]), (True, [1, 1])):
            file = npz_bytes(is_boolean=is_boolean, data=[1, 1, 1], indices=[1, 1, 0], indptr=[0, 2, 3])
            self.assert_close(self.result_of("svd", self.write("a.npz", file))["singular_values"], expected)

    def test_an_archive_with_bad_indices_is_refused(self) -> None:
        self.assert_close(self.result_of("svd", self.write("a.npz", npz_bytes()))["singular_values"], [4, 3])
        for name, values, cause in (
            ("indices", [3, 0], "not from 0 to 2"),
            ("indices", [-1, 0], "is -1"),
            ("indices", [1], "another number of indices"),
            ("indptr", [0, 2, 1], "rise from 0 to 2"),
            ("indptr", [0, 2], "3 offsets"),
            ("shape", [2, 2**30], "claims"),
        ):
            self.assert_fails(["svd", self.write("a.npz", npz_bytes(**{name: values}))], cause)


class LeadingValues(SparseTest):
    def test_the_options_of_lanczos(self) -> None:
        args = ["pca", "x.npy", "--components", 5, "--method", "lanczos"]
        self.assertGreater(max(self.result_of(*args, "--tol", 0.01)["residuals"]), 3e-11)
        self.assert_fails([*args, "--max-iter", 1], "--max-iter or --tol", status=1)
        self.assertIn("Largest relative residual", self.run_program(*args).stdout)
        self.assertIn("--power-steps has no effect", self.result_of(*args, "--power-steps", 1)["stderr"])
        self.assertGreater(self.pca("x.mtx", "--components", 5, "--find-rank")["rank"], 400)

    def test_the_randomized_method_estimates_its_error(self) -> None:
        exact = self.result_of("svd", "x.mtx", "--components", 8)["singular_values"]
        args = ["svd", "x.npy", "--components", 8, "--method", "randomized"]
        rough = self.result_of(*args, "--power-steps", 0, "--oversampling", 0)
        fine = self.result_of(*args, "--power-steps", 20, "--oversampling", 30)
        self.assertGreater(rough["estimated_error"], 0.01)
        self.assertLess(fine["estimated_error"], 1e-4)
        self.assert_close(fine["singular_values"], exact, fine["estimated_error"])


if __name__ == "__main__":
    main()
