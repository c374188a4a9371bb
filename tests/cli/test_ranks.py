"""Runs under mpirun, on local ranks that talk through shared memory."""

import os
import random
import shutil
import subprocess
import unittest

from divided import NUMBERS, DividedTest, as_array, as_text, observations, with_gaps
from program import PROGRAM, main, matrix_market

MPIRUN = os.environ.get("PARAXIS_MPIRUN")
LOCAL = ["--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"]
LOCAL += ["--mca", "oob_tcp_if_include", "lo", "--mca", "pml", "ob1", "--mca", "mpi_yield_when_idle", "1"]
LOCAL += ["--mca", "btl_vader_single_copy_mechanism", "none", "--mca", "odls_base_sigkill_timeout", "0"]
ROWS = observations(300)


class RanksTest(DividedTest):
    def setUp(self):
        if not shutil.which(MPIRUN):
            self.skipTest("mpirun is absent")
        super().setUp()
        self.table(as_text(ROWS))
        self.write("table.npy", as_array(ROWS))

    def launch(self, *args, **options):
        return subprocess.run(
            [MPIRUN, *LOCAL, "--timeout", "100", *map(str, args)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **(options or {"stdin": subprocess.DEVNULL}),
        )

    def run_divided(self, *args, ranks=3, extra=(), **options):
        return self.launch("-n", ranks, PROGRAM, *args, *extra, **options)


class Answers(RanksTest):
    def test_pca(self):
        for ranks, table, out in (
            (1, "table.csv", "o.csv"),
            (2, "table.npy", "o.npy"),
            (3, "table.csv", "o.csv"),
        ):
            self.assert_as_in_memory("pca", table, "--scores", out, outputs=[out], ranks=ranks)

    def test_selection_counts_through_the_ranks(self):
        self.table(as_text(with_gaps(ROWS, [1, 3])))
        flags = ["--drop-rows", "1-120,r299", "--missing", "mean", "--weights", "weight", "--scores", "o.csv"]
        self.assert_as_in_memory("pca", "table.csv", *flags, "--backend", "serial", outputs=["o.csv"])
        self.assert_as_in_memory(
            "pca", "table.npy", "--drop-rows", 300, "--scores", "o.csv", outputs=["o.csv"]
        )

    def test_the_first_rank_takes_a_matrix_market_file_alone(self) -> None:
        self.write("counts.mtx", matrix_market([[3, 0], [0, 4], [0, 0]]))
        result = self.result_from(self.run_divided("svd", "counts.mtx", "--json"))
        self.assert_close(result["singular_values"], [4, 3])
        self.assertIn("works alone", result["stderr"])

    def test_pca_weighs_columns_and_writes_loadings(self):
        flags = [*NUMBERS, "--column-weights", "b=3", "--loadings", "o.csv"]
        self.assert_as_in_memory("pca", "table.csv", *flags, outputs=["o.csv"])

    def test_the_first_rank_makes_a_pseudo_inverse_alone(self):
        run = self.run_divided("svd", self.table("a,b\n2,0\n0,4\n"), "--pseudo-inverse", "o.npy", "--json")
        self.assertRegex(self.result_from(run)["stderr"], "--pseudo-inverse.*works alone")
        self.assert_close(self.take_output("o.npy"), ["d", [[0.5, 0], [0, 0.25]]])

    def test_the_whole_file_decides_how_it_is_read(self):
        self.check_late_surprises()

    def test_ranks_may_be_empty(self):
        two = self.write("two.npy", as_array(ROWS[:2]))
        self.assert_as_in_memory("pca", two, "--scores", "o.npy", outputs=["o.npy"])

    def test_kmeans(self):
        flags = ["--weights", "weight", "--truth", "class", "--scale", "minmax", "--labels", "o.csv"]
        self.assert_as_in_memory("kmeans", "table.csv", "-k", 3, "--starts", 1, *flags, outputs=["o.csv"])

    def test_stats(self):
        self.assert_as_in_memory("stats", "table.csv", "--weights", "weight", ranks=2)

    def test_svd(self):
        outputs = ["u.csv", "v.npy"]
        self.assert_as_in_memory(
            "svd", "table.csv", *NUMBERS, "--u", "u.csv", "--v", "v.npy", outputs=outputs
        )

    def test_within_a_memory_limit(self):
        self.table(as_text(observations(20_000)))
        args = ["kmeans", "table.csv", "-k", 3, "--starts", 1, *NUMBERS, "--labels", "o.npy"]
        self.assert_as_in_memory(*args, outputs=["o.npy"], ranks=2, extra=["--memory", "1M"])

    def test_cmace(self):
        source = random.Random(1)
        files = [self.write(f"{i}.pgm", b"P5 6 5 255\n" + source.randbytes(30)) for i in range(9)]
        lists = [
            "--train",
            files[0],
            "--train-impostors",
            files[1],
            "--test",
            *files[2:5],
            "--impostors",
            *files[5:],
        ]
        self.assert_as_in_memory("cmace", *lists)
        self.assert_as_in_memory("cmace", *lists, "--filter", "mace", "--project", 12)

    def test_a_saved_model_is_the_same(self):
        fit = ["pca", "table.csv", *NUMBERS, "--save", "axes.safetensors"]
        results = []
        for run in (self.run_program, self.run_divided):
            self.assertEqual(run(*fit).returncode, 0)
            results.append(self.result_of("apply", "axes.safetensors", "table.csv")["result"])
        self.assert_close(*results, atol=1e-9)

    def test_the_first_rank_does_alone_what_cannot_be_shared(self):
        for args, cause in ((["outliers"], "the outliers command"), (["pca", "--interpret"], "--interpret")):
            run = self.run_divided(*args, "table.npy")
            self.assertEqual((run.returncode, run.stdout), (0, self.run_program(*args, "table.npy").stdout))
            self.assertEqual(run.stderr.count(f"{cause} cannot be shared"), 1)
        piped = self.result_from(self.run_divided("pca", "-", "--json", input=as_text(ROWS)))
        self.assertEqual(piped["rows"], 300)
        self.assertEqual(self.run_divided("--version").stdout, self.run_program("--version").stdout)


class Refusals(RanksTest):
    def test_a_fault_on_one_rank_ends_all(self):
        for last in ("x,1,NA,3,4,1,low", "x,1"):
            self.table(f"{as_text(ROWS)}{last}\n")
            self.assert_refused_as_in_memory("kmeans", "table.csv", "-k", 2, "--labels", "o.csv")
        self.write("table.npy", as_array([*ROWS[:150], ["x", 1, 2, float("inf"), 4], *ROWS[150:]]))
        self.assert_refused_as_in_memory("svd", "table.npy")
        self.assert_refused_as_in_memory("pca", "points.csv", "--scores", "no/o.csv")

    def test_a_fault_on_every_rank_is_printed_once(self):
        self.assert_refused_as_in_memory("pca", "absent.csv", ranks=2)
        self.assert_refused_as_in_memory("pca", "table.csv", "--components", "x", ranks=2)
        self.assert_refused_as_in_memory("stats", "table.csv", "--keep", "a=50:", ranks=2)
        self.assert_refused_as_in_memory("stats", self.write("one.npy", as_array(ROWS[:1])), ranks=2)

    def test_ranks_need_the_same_arguments(self):
        run = self.launch("-n", 1, PROGRAM, "pca", "table.csv", ":", "-n", 1, PROGRAM, "pca", "points.csv")
        self.assertEqual((run.returncode, run.stderr.count("the same arguments")), (2, 1))


class WithoutMpi(DividedTest):
    def test_it_refuses_to_be_one_of_several_ranks(self):
        ranks = os.environ | {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "2"}
        self.assert_fails(["pca", "points.csv"], "built without MPI", status=1, env=ranks)


def load_tests(loader, _found, _pattern):
    """Each build runs the cases that apply to it."""
    cases = [Answers, Refusals] if MPIRUN else [WithoutMpi]
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, cases))


if __name__ == "__main__":
    main()
