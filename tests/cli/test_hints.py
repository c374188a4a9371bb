"""The readers' messages name the program's flags, never the library's options."""

import subprocess

from program import PROGRAM, ProgramTest, main
from test_machine import MachineTest

LONG = "a,b\n" + "1.5,2\n3,4.25\n" * 100_000
BAD_CELL = "is not a number; correct it, or leave it out with --drop or --drop-rows"


class Hints(ProgramTest):
    def test_refusals_name_flags_and_their_values(self):
        for text, flags, advice in [
            ("a;b\n1,200;3\n2,500;4\n", [], "(pass --decimal ,) or between thousands (pass --decimal .)"),
            ("1,5 2,5\n2,25 3,1\n", [], "pass --separator , or --separator space"),
            ("3 2\n1 2\n3 4\n5 7\n", [], "pass --skip-rows 1 or --no-header"),
            ("n,a\nx,1\ny,2\nMin,1\nMax,2\n", [], "with --drop-rows 3,4, or pass --keep-totals if"),
            ("a,b\nkg,m\n1,2\n3,5\n", [], "pass --drop-rows 1; if it is the header, pass --skip-rows 1"),
            (b"n,a\nx,1\nAth\xe8nes,2\n", [], "with --encoding, such as"),
            ("a,b\n1,1e300\n2,3\n", ["--dtype", "f32"], "use --dtype f64"),
            ("a,b\n1,2\n", ["--skip-rows", 5], "empty after --skip-rows"),
            ("a,b\n1,2\n", ["--separator", "1"], "--separator cannot be"),
        ]:
            for pieces in ([], ["--memory", "1M"]):
                with self.subTest(advice, pieces=pieces):
                    self.assert_fails(["pca", self.table(text), *flags, *pieces], advice)

    def test_flags_that_go_together_can_be_pasted(self):
        text = "n,a,b\nlot,30000,60000\n" + "x,1,2\n" * 30_000 + "\n"
        self.assert_fails(["pca", "-", "--memory", "1M"], "with --drop-rows 1 --keep-totals, or", input=text)

    def test_notes_name_flags(self):
        rows = "7,2\n3,5\n4,1\n"
        for flags, text in (([], rows), (["--memory", "1M"], rows * 50_000)):
            self.assertIn("names the columns, pass --header\n", self.pca(self.table(text), *flags)["stderr"])

    def test_a_cell_is_quoted_as_it_is(self):
        for cell in ("`skip_rows`", "--header"):
            self.assert_fails(["pca", self.table(f"a,b\n1,2\n3,{cell}\n4,1\n")], f'"{cell}" {BAD_CELL}')

    def test_a_second_file_is_named_beside_the_flags(self):
        bad = self.write("bad.csv", "x,y\n1,2\n3,oops\n4,1\n")
        self.assert_fails(["kmeans", "points.csv", "--init", bad], "--init", BAD_CELL, "edit this file")
        self.pca("points.csv", "--save", "model.safetensors")
        self.assert_fails(["apply", "model.safetensors", "points.csv", bad], 'in "bad.csv"', BAD_CELL)


class HintsAcrossRanks(MachineTest):
    def test_the_last_ranks_refusal_names_flags(self):
        self.table(LONG + "5,oops\n1,2\n")
        for flags in ([], ["--missing", "mean"]):
            run = subprocess.run(
                [*self.mpirun(2), PROGRAM, "pca", "table.csv", *flags],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=120,
            )
            self.assertIn(BAD_CELL, run.stderr)


if __name__ == "__main__":
    main()
