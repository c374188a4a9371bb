"""--memory: a table that exceeds it goes through in pieces, with the answer that it has in memory."""

import os
import pty
import select
import signal
import subprocess

from divided import LOOSE, NUMBERS, DividedTest, as_array, as_text, observations, with_gaps
from program import PROGRAM, main, npy_header

ROWS = observations(9000)
TEXT = as_text(ROWS)
LITTLE = ["--memory", "1M"]
CLUSTERS = ["-k", 3, "--starts", 1]


class MemoryTest(DividedTest):
    def setUp(self):
        super().setUp()
        self.table(TEXT)
        self.write("table.npy", as_array(ROWS))

    def run_divided(self, *args, **options):
        return self.run_program(*args, *LITTLE, **options)


class Answers(MemoryTest):
    def test_the_whole_file_decides_how_it_is_read(self):
        self.check_late_surprises()

    def test_pca(self):
        scores = {"outputs": ["out.csv"]}
        self.assert_as_in_memory("pca", "table.csv", "--weights", "weight", "--scores", "out.csv", **scores)
        self.assert_as_in_memory("pca", "table.npy", "--whiten", "--scores", "out.npy", outputs=["out.npy"])
        flags = ["--columns", "4,1", "--drop-rows", "2,4000-8000", "--keep", "2=:15", "--scores", "out.csv"]
        self.assert_as_in_memory("pca", "table.npy", *flags, **scores)
        flags = [*NUMBERS, "--dtype", "f32", "--drop-rows", "r8999,7", "--backend", "serial"]
        self.assert_as_in_memory("pca", "table.csv", *flags, tolerance={"rtol": 1e-4, "atol": 1e-4})

    def test_kmeans(self):
        flags = ["--weights", "weight", "--truth", "class", "--scale", "standard", "--labels", "out.csv"]
        self.assert_as_in_memory("kmeans", "table.csv", *CLUSTERS, *flags, outputs=["out.csv"])
        start = self.write("start.csv", "11.5,12,13,14\n19,11,17,12.5\n")
        flags = ["--init", start, "--scale", "minmax", "--centroid", "geometric", "--labels", "out.npy"]
        self.assert_as_in_memory("kmeans", "table.npy", *flags, outputs=["out.npy"])

    def test_a_capped_fit_writes_its_own_labels(self):
        args = ["kmeans", "table.npy", "-k", 4, "--starts", 1, "--max-iter", 6, "--max-cluster-size"]
        for limit in ([], LITTLE):
            result = self.result_of(*args, 2250, "--labels", "out.npy", *limit)
            labels = self.take_output("out.npy")[1]
            self.assertEqual([labels.count([cluster]) for cluster in range(4)], [2250] * 4)
            self.assertEqual(result["sizes"], [2250] * 4)
            self.assert_fails([*args, 2249, *limit], "cannot hold 9000 rows")
        self.assert_fails([*args, 2250, "--batch-size", 100, *LITTLE], "read only once")

    def test_a_row_of_weight_0_may_hold_anything(self):
        self.table(TEXT + "odd,NA,1,2,3,0,low\n")
        flags = ["--weights", "weight", "--labels", "out.csv"]
        self.assert_as_in_memory("kmeans", "table.csv", *CLUSTERS, *flags, outputs=["out.csv"])

    def test_stats(self):
        self.assert_as_in_memory("stats", "table.npy")
        self.assert_as_in_memory("stats", "table.csv", "--columns", "a,c", "--weights", "weight")

    def test_missing_cells(self):
        self.table(as_text(with_gaps(ROWS, [1, 3])) + "\nnote,,,,,1,\n")
        for rule in ("drop", "mean"):
            flags = ["--weights", "weight", "--missing", rule, "--scores", "out.csv"]
            self.assert_as_in_memory("pca", "table.csv", *flags, outputs=["out.csv"])

    def test_standard_input(self):
        self.assert_as_in_memory("pca", "-", piped=TEXT)
        self.assert_as_in_memory("pca", "-", "--scores", "out.csv", outputs=["out.csv"], piped=TEXT)
        self.assert_as_in_memory("kmeans", "-", *CLUSTERS, *NUMBERS, piped=TEXT)

    def test_a_saved_model_is_the_same(self):
        gaps = self.write("gaps.csv", as_text(with_gaps(ROWS, [2])))
        results = []
        for limit in ([], LITTLE):
            self.pca(gaps, *NUMBERS, "--missing", "mean", "--save", "axes.safetensors", *limit)
            results.append(self.result_of("apply", "axes.safetensors", "-", input="d,c,b,a\n1,2,NA,4\n"))
        self.assert_close(results[1]["result"], results[0]["result"], rtol=1e-9)

    def test_apply_nearest(self):
        self.result_of("kmeans", "table.npy", *CLUSTERS, "--save", "model")
        args = ["apply", "model", "table.npy", "--nearest", 2, "--out", "out.npy", "--distances", "far.csv"]
        files = []
        for limit in ([], LITTLE):
            self.assertEqual(self.run_program(*args, *limit).returncode, 0)
            files.append([self.take_output(name) for name in ("out.npy", "far.csv")])
        self.assertEqual(files[1], files[0])

    def test_apply(self):
        self.pca("table.csv", *NUMBERS, "--save", "axes.safetensors")
        few = self.write("few.csv", as_text(ROWS[:30]))
        self.assert_as_in_memory("apply", "axes.safetensors", few, few, "--drop-rows", 3)

        args = ["apply", "axes.safetensors", "table.npy", "-", "--out", "out.csv"]
        whole = self.run_program(*args, input=TEXT)
        written = self.take_output("out.csv")
        self.assertEqual(self.run_divided(*args, input=TEXT).stdout, whole.stdout)
        self.assert_close(self.take_output("out.csv"), written)
        result = self.result_of(*args, *LITTLE, input=TEXT)
        self.assertEqual((result["rows"], result["result"]), (18_000, None))
        self.assert_fails([*args[:3], "--json", *LITTLE], "write them with --out")


class Refusals(MemoryTest):
    def test_a_fault_is_found_in_its_place(self):
        for last in ("x,1,NA,3,4,1,low", "x,1,two,3,4,1,low", "x,1", "Total,1,2,3,4,1,low"):
            self.table(f"{TEXT}{last}\n")
            self.assert_refused_as_in_memory("pca", "table.csv", "--drop-rows", 5, "--scores", "out.csv")
        self.assert_refused_as_in_memory("pca", "-", piped=TEXT + "x,1,inf,3,4,1,low\n")
        self.write("table.npy", as_array([*ROWS, ["x", 1, -2, float("nan"), 4]]))
        self.assert_refused_as_in_memory("stats", "table.npy")
        flags = ["--drop", 3, "--centroid", "geometric"]
        self.assert_refused_as_in_memory("kmeans", "table.npy", *CLUSTERS, *flags)

    def test_flags_are_checked_against_the_whole_table(self):
        self.assert_refused_as_in_memory("pca", "table.npy", "--drop-rows", 9001)
        self.assert_refused_as_in_memory("pca", "table.npy", "--keep", "1=50:")
        self.assert_refused_as_in_memory("pca", "table.npy", "--keep", "1=50:", "--missing", "mean")

    def test_numbers_below_an_empty_head_are_not_lost(self):
        self.table(as_text([[*row[:2], "", *row[3:]] for row in ROWS[:8500]] + ROWS[8500:]))
        result = self.pca("table.csv", "--missing", "drop", *LITTLE)
        self.assert_close(
            result["variances"], self.pca("table.csv", "--missing", "drop")["variances"], **LOOSE
        )
        self.assertIn('does not hold: left out 1 empty column: "b"', result["stderr"])
        self.assert_as_in_memory("pca", "table.csv", "--drop", 3)

    def test_what_needs_all_the_rows_works_only_if_they_fit(self):
        self.assert_as_in_memory("pca", "table.npy", "--drop-outliers", "sigma")
        self.write("large.npy", as_array(ROWS * 4))
        for args, name in (
            (["pca", "--interpret"], "--interpret"),
            (["pca", "--drop-outliers", "iqr"], "--drop-outliers"),
            (["stats", "--plot", "boxes.svg"], "--plot"),
            (["kmeans", "-k", "2-3"], "a range of -k"),
            (["svd"], "this command"),
            (["outliers"], "this command"),
        ):
            self.assert_fails([args[0], "large.npy", *args[1:], *LITTLE], name, "1.1M", "--memory is 1M")
        self.assert_fails(["svd", "-", *LITTLE], "this command", input="1,2,3\n" * 2_000_000)

    def test_a_summary_must_fit_too(self):
        self.write("wide.npy", npy_header("d", 500, 400) + as_array(ROWS)[128:16_128] * 100)
        refusal = ["--memory is too little for 400 variables", "up to 1.22M"]
        self.assert_fails(["pca", "wide.npy", *LITTLE], *refusal)

    def test_a_name_that_repeats_late_does_not_drop_two_rows(self):
        self.table(TEXT.replace("\nr8000,", "\nr5,"))
        self.assert_fails(["pca", "table.csv", "--drop-rows", "r5", *LITTLE], 'both named "r5"')

    def test_sizes(self):
        for size in ("2G", "1.5GB", "64m", "1MiB", "1000000"):
            self.assertEqual(self.pca("points.csv", "--memory", size)["rows"], 4)
        for size in ("256", "10K", "0", "-1G"):
            self.assert_fails(["pca", "points.csv", f"--memory={size}"], "too little")
        for size in ("lots", "1X", "1MM", "inf", "G"):
            self.assert_fails(["pca", "points.csv", "--memory", size], "such as 256M")


class Resources(MemoryTest):
    def peak_memory_of(self, *args):
        command = [PROGRAM, *map(str, args), "--threads", "2"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as run:
            _, status, usage = os.wait4(run.pid, 0)
        self.assertEqual(status, 0)
        return 1024 * usage.ru_maxrss

    def test_resident_memory_stays_near_the_limit(self):
        block = as_array(ROWS)[128:]
        with (self.folder / "large.npy").open("wb") as stream:
            stream.write(npy_header("d", 450 * 400, 80))
            for _ in range(400):
                stream.write(block)
        limit = self.peak_memory_of("pca", "table.npy") + 24e6
        for args in (
            ["pca", "--components", 2, "--scores"],
            ["kmeans", *CLUSTERS, "--max-iter", 2, "--labels"],
        ):
            self.assertLess(
                self.peak_memory_of(args[0], "large.npy", *args[1:], "o.npy", "--memory", "16M"), limit
            )

    def test_ctrl_c_wipes_the_progress_and_keeps_the_earlier_file(self):
        self.pca("points.csv", "--save", "axes.safetensors")
        earlier = self.folder / "axes.safetensors"
        model = earlier.read_bytes()
        before = sorted(self.folder.iterdir())
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [PROGRAM, "pca", "-", "--no-header", "--save", earlier, *LITTLE]

        def heed_ctrl_c():
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=terminal, preexec_fn=heed_ctrl_c) as run:
            while not select.select([screen], [], [], 0.01)[0]:
                run.stdin.write(b"1,2\n4,3\n" * 5000)
                run.stdin.flush()
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(30), -signal.SIGINT)
        shown = b""  # A terminal may pass on the last bytes after the program has ended.
        while not shown.endswith(b"\x1b[K") and select.select([screen], [], [], 5)[0]:
            shown += os.read(screen, 65536)
        self.assertRegex(shown, rb"\d+ rows\r\x1b\[K$")
        self.assertEqual((sorted(self.folder.iterdir()), earlier.read_bytes()), (before, model))


if __name__ == "__main__":
    main()
