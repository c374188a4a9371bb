"""--scores: what it writes, and that nothing is lost when a run fails."""

import csv
import math
import resource
import signal
import subprocess
import time

from program import POINTS, PROGRAM, SCORES, ProgramTest, main, read_npy

WRITE_SCORES = ["pca", "points.csv", "--scores", "out.csv"]


class Scores(ProgramTest):
    def scores(self, *args):
        self.pca(*args, "--scores", "out.csv")
        with (self.folder / "out.csv").open(newline="", encoding="utf-8") as stream:
            return list(csv.reader(stream))

    def test_csv_names_axes_and_rows(self):
        rows = [[name, *scores] for name, scores in zip(["ann", "bob", "cy", "di"], SCORES, strict=True)]
        self.assert_close(self.scores("points.csv"), [["", "PC1", "PC2"], *rows])

    def test_npy_has_the_precision_of_the_fit(self):
        for dtype, code in (("f64", "d"), ("f32", "f")):
            self.pca("points.csv", "--dtype", dtype, "--scores", "out.NPY")
            self.assert_close(list(read_npy(self.folder / "out.NPY")), [code, SCORES], atol=1e-5)

    def test_whitened_scores_have_unit_variance(self):
        self.assert_close(self.scores("points.csv", "--whiten")[1], ["ann", math.sqrt(1.5), 0])

    def test_unnamed_rows_are_numbered_once_some_are_left_out(self):
        name = self.table("a\n1\n9\n5\n")
        self.assert_close(self.scores(name), [["PC1"], [-4], [4], [0]])
        self.assert_close(self.scores(name, "--drop-rows", 2), [["", "PC1"], ["1", -2], ["3", 2]])

    def test_row_names_stay_text(self):
        rows = self.scores(self.table('n,a\n=1+1,1\n"b,""c""",2\né,4\n'))
        self.assertEqual([row[0] for row in rows[1:]], ["'=1+1", 'b,"c"', "é"])


class Safety(ProgramTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / self.write("out.csv", "earlier")

    def contents(self):
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def assert_nothing_changed(self):
        self.assertEqual(self.contents(), {"points.csv": POINTS, "out.csv": "earlier"})

    def test_bad_input_keeps_the_earlier_file(self):
        self.assert_fails([*WRITE_SCORES, "--components", 3], "at most 2")
        self.assert_nothing_changed()

    def test_a_failed_write_keeps_the_earlier_file(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        self.assert_fails(WRITE_SCORES, 'cannot write "out.csv"', status=1, preexec_fn=limit_file_size)
        self.assert_nothing_changed()

    def test_a_failure_to_print_keeps_the_earlier_file(self):
        with self.out.open() as read_only:
            self.assert_fails(WRITE_SCORES, "standard output", status=1, stdout=read_only)
        self.assert_nothing_changed()

    def test_an_interrupted_run_leaves_no_draft(self):
        command = [PROGRAM, "pca", "-", "--scores", "out.csv"]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE) as waiting:
            deadline = time.monotonic() + 30
            while len(self.contents()) < 3:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            waiting.terminate()
            self.assertEqual(waiting.wait(), -signal.SIGTERM)
        self.assert_nothing_changed()

    def test_the_input_is_never_the_output(self):
        source = self.folder / "points.csv"
        (self.folder / "soft.csv").symlink_to(source)
        (self.folder / "hard.csv").hardlink_to(source)
        for name in ("points.csv", "./points.csv", "soft.csv", "hard.csv"):
            self.assert_fails(["pca", "points.csv", "--scores", name], "it is the input file")
        with source.open() as stream:
            self.assert_fails(["pca", "-", "--scores", "points.csv"], "it is the input file", stdin=stream)
        self.assertEqual(source.read_text(), POINTS)

    def test_a_path_that_cannot_be_written_is_refused_before_reading(self):
        (self.folder / "folder.csv").mkdir()
        self.assert_fails(["pca", "absent.csv", "--scores", "folder.csv"], "not a regular file")
        self.assert_fails(["pca", "absent.csv", "--scores", "no/out.csv"], '"no/out.csv"', "No such file")

    def test_replacing_a_file_keeps_its_permissions_and_links_to_it(self):
        self.out.chmod(0o640)
        (self.folder / "link.csv").symlink_to("out.csv")
        self.pca("points.csv", "--scores", "link.csv")
        self.assertIn("PC1", self.out.read_text())
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)

    def test_a_new_file_follows_the_umask(self):
        self.pca("points.csv", "--scores", "new.csv", umask=0o022)
        self.assertEqual((self.folder / "new.csv").stat().st_mode & 0o777, 0o644)


if __name__ == "__main__":
    main()
