"""What the program makes of identifiers, skipped rows, and compressed or turned files."""

import gzip
import re
import shlex
import struct

from program import POINTS, VARIANCES, ProgramTest, main, npy_header

WHOLE_AND_IN_PIECES = ([], ["--memory", "1M"])


def long_rows(count=60_000):
    return "".join(f"{row % 97 + row % 2 * 300}.5,{row % 89 + row % 2 * 300}\n" for row in range(count))


class Reading(ProgramTest):
    def lines_of(self, name):
        return (self.folder / name).read_text().splitlines()

    def test_named_rows_reach_the_outputs(self):
        table = self.table("x,id,y\n16,70,28\n4,71,12\n14,95,17\n6,99,23\n")
        result = self.pca(table, "--row-names", "id", "--scores", "out.csv")
        self.assert_close(result["variances"], VARIANCES)
        self.assertEqual(
            [line[:4] for line in self.lines_of("out.csv")[1:]], ['"70"', '"71"', '"95"', '"99"']
        )
        self.assert_fails(["pca", table, "--row-names", "z"], '--row-names: the table has no column "z"')

    def test_codes_are_numbers_where_they_are_asked_for(self):
        table = self.table("x,month\n1,01\n5,02\n2,07\n")
        self.assertEqual(self.pca(table)["columns"], ["x"])
        self.assertEqual(self.pca(table, "--columns", "x,month", "--save", "m.st")["columns"], ["x", "month"])
        self.assertEqual(self.result_of("apply", "m.st", table)["rows"], 3)

    def test_rows_keep_their_numbers_past_an_empty_one(self):
        table = self.table("a,b\n" + long_rows() + ",\n1,2\n3,4\n")
        self.pca(table, "--save", "m.st")
        for flags in WHOLE_AND_IN_PIECES:
            for command in (["kmeans", table, "-k", 2, "--labels"], ["apply", "m.st", table, "--out"]):
                self.result_of(*command, "out.csv", *flags)
                self.assertEqual(
                    [line[:7] for line in self.lines_of("out.csv")[-3:-1]], ['"60000"', '"60002"']
                )
            self.pca(table, "--drop-rows", 60002, "--scores", "out.csv", *flags)
            self.assertEqual([line[:7] for line in self.lines_of("out.csv")[-2:]], ['"60000"', '"60003"'])

    def test_warnings_hold_what_was_left_out_skipped_or_rounded(self):
        table = self.table("Title\nx,y,kind\n1,9007199254740993,u\n,\n2,,u\n3,5,v\n4,1,v\n")
        warnings = " ".join(self.result_of("stats", table, "--missing", "drop")["warnings"])
        for part in ("title", "1 empty row", "2^53", 'text column: "kind"', "1 row with missing cells"):
            self.assertIn(part, warnings)

    def test_a_column_with_nearly_all_the_variance_is_named(self):
        table = self.table("x,id\n" + "".join(f"{row % 7},{row}\n" for row in range(60_000)))
        for flags in WHOLE_AND_IN_PIECES:
            for command in (["pca"], ["kmeans", "-k", 2]):
                self.assertRegex(self.result_of(*command, table, *flags)["warnings"][0], 'holds 99%.*: "id"')
        self.assertEqual(self.pca(table, "--standardize")["warnings"], [])

    def test_a_compressed_table_gives_the_plain_ones_result(self):
        text = "a,b\n" + long_rows()
        expected = self.result_of("kmeans", self.table(text), "-k", 2)["inertia"]
        packed = self.write("table.csv.gz", gzip.compress(text.encode(), 1))
        for flags in WHOLE_AND_IN_PIECES:
            self.assert_close(self.result_of("kmeans", packed, "-k", 2, *flags)["inertia"], expected, 1e-9)
            with (self.folder / packed).open("rb") as file:
                self.assertEqual(self.pca("-", *flags, stdin=file)["rows"], 60_000)
        self.assert_fails(
            ["outliers", self.write("big.gz", gzip.compress(3 * text[4:].encode(), 1)), "--memory", "1M"],
            "--memory",
        )

    def test_a_turned_table_gives_the_plain_ones_result(self):
        columns = zip(*(line.split(",") for line in POINTS.splitlines()), strict=True)
        table = self.table("\n".join(map(",".join, columns)))
        for flags in WHOLE_AND_IN_PIECES:
            result = self.pca(table, "--transpose", *flags)
            self.assertEqual(result["columns"], ["x", "y"])
            self.assert_close(result["variances"], VARIANCES)

    def test_half_precision_is_fitted_in_f32_and_arrays_are_written_in_c_order(self):
        values = struct.pack("8e", 16, 28, 4, 12, 14, 17, 6, 23)
        array = self.write("half.npy", npy_header("f", 4, 2).replace(b"f4", b"f2") + values)
        self.assertEqual(self.pca(array, "--scores", "out.npy")["dtype"], "f32")
        self.assertIn(b"'fortran_order': False", (self.folder / "out.npy").read_bytes())

    def test_advice_works_when_followed(self):
        rows = "0,1.5,2\n1,3,7.5\n2,4.5,1\n"
        for text, mean in [
            (",len,wid\n,mm,cm\n" + rows, 3),
            (",len,len\n,left,right\nid,,\n" + rows, 3),
            ("n,len,wid\nunit,mm,cm\nby,eye,eye\n" + rows.replace("\n1", "\n\nb").replace("\n2", "\nc"), 3),
            (",a,b\n" + rows + "\n3,9,10.5\n", 3),
            ("n\n15 231,5\n900,5\n", 8066),
            ("a;b\n15 231;2,5\n901;3\n", 8066),
        ]:
            with self.subTest(text):
                message = self.run_program("stats", self.table(text)).stderr.splitlines()[-1]
                advice = re.search(r"(?:pass|with) (--[a-z-]+ \S+?)[,;]?(?: |$)", message)
                result = self.result_of("stats", "table.csv", *shlex.split(advice[1]))
                self.assert_close(result["mean"][0], mean)

    def test_a_total_that_shows_only_at_the_end_can_be_dropped_in_pieces(self):
        table = self.table("n,a,b\nlot,120000,240000\n" + "x,1,2\nx,3,6\n" * 30_000)
        for flags in WHOLE_AND_IN_PIECES:
            self.assert_fails(["pca", table, *flags], "line 2", "with --drop-rows 1, or")
            self.assertEqual(self.pca(table, "--drop-rows", 1, *flags)["mean"], [2, 4])


if __name__ == "__main__":
    main()
