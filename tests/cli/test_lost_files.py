"""No run replaces an input, or goes on from a file that is damaged or has changed."""

import os
import subprocess
import time

from divided import as_array, observations
from program import POINTS, PROGRAM, ProgramTest, main

IMAGE = b"P5 2 2 255\n"


class Outputs(ProgramTest):
    def assert_kept(self, args, name, *parts):
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        self.assert_fails(args, name, *parts)
        self.assertEqual(
            {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}, before
        )

    def test_save_replaces_nothing_but_a_model(self):
        tables = [self.write(name, POINTS.replace(",", "\t")) for name in ("a.tsv", "b.tsv")]
        images = [self.write(f"{i}.pgm", IMAGE + bytes([i, 9, 40, 7 * i])) for i in (1, 2)]
        foreign = self.write("weights.safetensors", b"\x02" + bytes(7) + b"{}")
        self.assert_kept(["pca", "--save", *tables], "a.tsv", "not a paraxis model")
        self.assert_kept(["cmace", "--train", *images, "--save", images[0]], "1.pgm", "not a paraxis model")
        self.assert_kept(["svd", "points.csv", "--save", foreign], foreign, "not a paraxis model")
        self.write("empty", "")
        for command in (["pca"], ["kmeans", "-k", 2]):
            self.result_of(*command, "points.csv", "--save", "empty")
        self.assertEqual(self.result_of("apply", "empty", "points.csv")["model"], ["kmeans"])

    def test_no_output_replaces_any_input(self):
        start = self.write("start.csv", "x,y\n16,28\n4,12\n")
        self.assert_kept(["kmeans", "points.csv", "--init", start, "--labels", start], start, "input file")
        (self.folder / "faces").mkdir()
        for i in (1, 2, 3):
            self.write(f"faces/{i}.pgm", IMAGE + bytes([i, 9, 40, 7 * i]))
        (self.folder / "page.html").symlink_to("faces/2.pgm")
        self.assert_kept(["cmace", "--train", "faces", "--report", "page.html"], "page.html", "input file")
        self.result_of("pca", "points.csv", "--save", "axes")
        (self.folder / "axes.csv").symlink_to("axes")
        self.assert_kept(["apply", "axes", "points.csv", "--out", "axes.csv"], "axes.csv", "input file")

    def test_two_outputs_cannot_share_a_file(self):
        (self.folder / "plot.svg").symlink_to("out.csv")
        self.assert_kept(["pca", "points.csv", "--scores", "out.csv", "--plot", "plot.svg"], "the same file")

    def test_a_link_to_a_new_file_is_followed(self):
        (self.folder / "link.csv").symlink_to("new.csv")
        self.pca("points.csv", "--scores", "link.csv")
        self.assertTrue((self.folder / "link.csv").is_symlink())
        self.assertIn("PC1", (self.folder / "new.csv").read_text())


class Inputs(ProgramTest):
    def test_a_flipped_bit_in_a_model_is_refused(self):
        self.pca("points.csv", "--save", "axes")
        damaged = bytearray((self.folder / "axes").read_bytes())
        damaged[-30] ^= 1
        self.assert_fails(["apply", self.write("axes", bytes(damaged)), "points.csv"], '"axes" is damaged')

    def test_an_array_that_changes_during_the_run_ends_it(self):
        rows = observations(3000)
        os.mkfifo(self.folder / "start.csv")
        for later in (b"", as_array(rows)[:5000], as_array(rows[::-1])):
            self.write("table.npy", as_array(rows))
            before = sorted(self.folder.iterdir())
            command = [PROGRAM, "kmeans", "table.npy", "--init", "start.csv", "--labels", "out.csv"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
            with subprocess.Popen(command, cwd=self.folder, **pipes) as run:
                with (self.folder / "start.csv").open("w") as start:  # The table is open by then.
                    time.sleep(0.02)
                    self.write("table.npy", later)
                    start.write("11.5,12,13,14\n19,11,17,12\n")
                printed, said = run.communicate(timeout=120)
            self.assertEqual((run.returncode, printed), (2, ""), said)
            self.assertIn('"table.npy" changed', said)
            self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_redirected_file_that_is_emptied_gives_no_partial_answer(self):
        text = "a,b\n" + "1.5,2.5\n3.5,0.5\n" * 2_000_000
        for flags in ([], ["--memory", "4M"]):
            with (self.folder / self.write("t.csv", text)).open("r+b", buffering=0) as file:
                pipes = {
                    "stdin": file,
                    "stdout": subprocess.PIPE,
                    "stderr": subprocess.PIPE,
                    "encoding": "utf-8",
                }
                with subprocess.Popen([PROGRAM, "pca", "-", *flags], **pipes) as run:
                    while file.tell() == 0 and run.poll() is None:  # The two share a position.
                        time.sleep(0.001)
                    file.truncate(0)
                    printed, said = run.communicate(timeout=120)
            self.assertRegex(printed + said, "of 4000000 rows|standard input changed")


if __name__ == "__main__":
    main()
