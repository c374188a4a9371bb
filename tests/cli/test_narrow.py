"""Arrays of 16-bit floats and of bytes, and files of vectors: the answers of their floats, in less memory."""

import gzip
import random
import struct
import subprocess
import sys

from program import PROGRAM, ProgramTest, main, npy_bytes, npy_header, read_npy

GENERATOR = random.Random(1)
ROWS = [[30 * (row % 3) + GENERATOR.randrange(20) for _ in range(5)] for row in range(60)]


def narrow_npy(kind, code, rows):
    header = npy_header("f", len(rows), len(rows[0])).replace(b"=f4", kind)
    return header + b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)


def vecs(code, rows):
    return b"".join(struct.pack(f"<i{len(row)}{code}", len(row), *row) for row in rows)


FILES = {
    "halves.npy": narrow_npy(b"<f2", "e", ROWS),
    "signed.npy": narrow_npy(b"|i1", "b", ROWS),
    "bytes.npy": narrow_npy(b"|u1", "B", ROWS),
    "base.bvecs": vecs("B", ROWS),
    "base.fvecs": vecs("f", ROWS),
    "base.bvecs.gz": gzip.compress(vecs("B", ROWS)),
}


class Answers(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("floats.npy", npy_bytes("f", ROWS))
        for name, contents in FILES.items():
            self.write(name, contents)

    def assert_as_floats(self, command, keys, *flags, files=FILES):
        want = self.result_of(*command, "floats.npy", *flags)
        for name in files:
            with self.subTest(name=name, flags=flags):
                got = self.result_of(*command, name, *flags)
                for key in ["dtype", *keys]:
                    self.assert_close(got[key], want[key], 1e-5, 1e-5)

    def test_kmeans(self):
        keys = ["centroids", "inertia"]
        self.assert_as_floats(["kmeans"], keys, "-k", 3)
        for flags in [
            ["-k", "2-3", "--weights", 1, "--drop-rows", 4],
            ["-k", 3, "--scale", "standard"],
            ["-k", 3, "--memory", "1M"],
            ["-k", 3, "--plot", "clusters.svg"],
        ]:
            self.assert_as_floats(["kmeans"], keys, *flags, files=["base.bvecs", "base.bvecs.gz"])

    def test_pca(self):
        keys = ["variances", "components"]
        self.assert_as_floats(["pca"], keys, "--scores", "scores.npy")
        for flags in [
            ["--columns", "4,1"],
            ["--interpret"],
            ["--drop-outliers", "mahalanobis"],
            ["--dtype", "f64"],
        ]:
            self.assert_as_floats(["pca"], keys, *flags, files=["bytes.npy"])

    def test_apply(self):
        self.result_of("kmeans", "floats.npy", "-k", 3, "--scale", "minmax", "--save", "clusters")
        self.pca("floats.npy", "--dtype", "f64", "--save", "axes")
        self.assert_as_floats(["apply", "clusters"], ["result"])
        self.assert_as_floats(["apply", "axes"], ["result", "names"], "--drop-rows", 2, files=["halves.npy"])

    def test_other_commands_take_bytes_as_doubles(self):
        self.assertEqual(self.result_of("svd", "base.bvecs")["dtype"], "f64")

    def test_vectors_on_a_pipe_need_their_format(self):
        with (self.folder / "base.fvecs").open("rb") as file:
            self.assert_fails(["pca", "-"], "looks like a .fvecs", "--format", stdin=file)
        with (self.folder / "base.fvecs").open("rb") as file:
            self.assertEqual(self.pca("-", "--format", "fvecs", stdin=file)["rows"], len(ROWS))

    def test_faults_are_named(self):
        self.write("cut.fvecs", FILES["base.fvecs"][:-3])
        self.assert_fails(["kmeans", "cut.fvecs", "-k", 2], "cut short: vector 60")
        self.write("gap.npy", narrow_npy(b"<f2", "e", [*ROWS, [1, 2, float("nan"), 4, 5]]))
        self.pca("floats.npy", "--save", "axes")
        for command in [["pca"], ["kmeans", "-k", 2], ["apply", "axes"]]:
            self.assert_fails([*command, "gap.npy", "--drop-rows", 1], "row 61, column 3", "is missing")
        self.assertEqual(self.pca("gap.npy", "--missing", "drop")["rows"], len(ROWS))


class Memory(ProgramTest):
    def peak_bytes(self, *args):
        """From a small parent, since a child starts with its parent's peak."""
        measure = (
            "import resource, subprocess, sys;"
            "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-c", measure, PROGRAM, *map(str, args), "--threads", "2"]
        return 1024 * int(subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout)

    def test_no_command_widens_the_whole_table(self):
        vectors = [struct.pack("<i", 128) + GENERATOR.randbytes(128) for _ in range(1000)]
        self.write("small.bvecs", b"".join(vectors))
        self.write("large.bvecs", b"".join(vectors) * 200)
        for command in [
            ["pca", "--components", 2, "--scores", "scores.npy"],
            [
                "kmeans",
                "-k",
                2,
                "--starts",
                1,
                "--max-iter",
                2,
                "--save",
                "model",
                "--labels",
                "fit.npy",
            ],
            ["apply", "model", "--out", "applied.npy"],
        ]:
            small, large = (self.peak_bytes(*command, name) for name in ["small.bvecs", "large.bvecs"])
            # The file takes a byte a value, and its floats would take four more.
            self.assertLess(large - small, 3 * 200_000 * 128, command)
        self.assertEqual(read_npy(self.folder / "applied.npy"), read_npy(self.folder / "fit.npy"))


if __name__ == "__main__":
    main()
