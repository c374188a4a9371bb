"""--save, and the apply command."""

import array
import csv
import json
import math
import resource
import shutil
from pathlib import Path

from program import COMPONENTS, POINTS, SCORES, ProgramTest, complex_npy_bytes, main, npy_bytes, read_npy
from test_cmace import HEIGHT, TRAIN, WIDTH, CmaceTest, pgm, picture

FIXTURES = Path(__file__).parent.parent / "models" / "v1"
SAVE = ["--save", "model"]
APPLY = ["apply", "model"]
XY = [[16, 28], [4, 12], [14, 17], [6, 23]]
GROUPS = "mass,size\n1000,1\n1010,1.1\n1200,1\n1005,9\n1190,9.1\n1210,9\n"


def read_model(path):
    """The metadata, and each tensor's shape and values, as the safetensors format lays them out."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    metadata = header.pop("__metadata__")
    tensors = {}
    for name, entry in header.items():
        begin, end = (start + offset for offset in entry["data_offsets"])
        values = array.array({"F32": "f", "F64": "d", "I64": "q"}[entry["dtype"]], data[begin:end])
        assert begin % values.itemsize == 0
        assert len(values) == math.prod(entry["shape"])
        tensors[name] = entry["shape"], values.tolist()
    return metadata, tensors


class ModelTest(ProgramTest):
    def applied(self, *args, **options):
        return self.result_of(*APPLY, *args, **options)["result"]

    def text_of(self, name):
        return (self.folder / name).read_text()


class Saving(ModelTest):
    def test_the_file_can_be_read_by_hand(self):
        self.pca("points.csv", "--components", 1, "--dtype", "f32", *SAVE)
        metadata, tensors = read_model(self.folder / "model")
        told = [metadata[key] for key in ("format", "format_version", "kind", "scalar")]
        self.assertEqual(told, ["paraxis", "1", "pca", "float32"])
        self.assertEqual(json.loads(metadata["columns"]), ["x", "y"])
        options = json.loads(metadata["options"])
        self.assertEqual((options["components"], options["method"]), (1, "automatic"))
        self.assertEqual(tensors["mean"], ([2], [10, 20]))
        self.assertEqual(tensors["components"][0], [1, 2])
        self.assert_close(tensors["components"][1], COMPONENTS[0], rtol=1e-6)

    def test_a_failed_run_keeps_the_earlier_model(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.pca("points.csv", "--components", 1, *SAVE)
        earlier = (self.folder / "model").read_bytes()
        self.assert_fails(["pca", "points.csv", "--components", 9, *SAVE], "9")
        self.assert_fails(["pca", "points.csv", *SAVE], "cannot write", status=1, preexec_fn=limit_file_size)
        self.assertEqual((self.folder / "model").read_bytes(), earlier)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["model", "points.csv"])

    def test_what_cannot_be_saved_is_refused(self):
        for command in ("stats", "outliers", "bidiag", "tridiag", "lstsq"):
            self.assert_fails([command, "points.csv", *SAVE], f"{command} has no model")
        self.assert_fails(["pca", "points.csv", "--save", "scores.csv"], "model.safetensors")
        self.assert_fails(["pca", self.write("points", POINTS), "--save", "points"], "input file")
        start = ["--init", self.write("model", "x,y\n1,2\n")]
        self.assert_fails(["kmeans", "points.csv", *start, *SAVE], "input file")

    def test_repeated_names_are_not_saved(self):
        table = self.table(POINTS.replace("x,y", "x,x"))
        self.assertIn("saved without names", self.pca(table, *SAVE)["stderr"])
        self.assert_close(self.applied(table), SCORES)


class Columns(ModelTest):
    def setUp(self):
        super().setUp()
        self.pca("points.csv", *SAVE)

    def test_they_are_matched_by_name_in_any_order(self):
        table = self.table("y,remark,extra,x\n28,a,1,16\n12,a,oops,4\n17,b,3,14\n")
        self.assert_close(self.applied(table), SCORES[:3])
        self.assert_close(self.applied("-", input="y,x\n28,16\n"), SCORES[:1])

    def test_a_missing_repeated_or_text_column_is_named(self):
        self.assert_fails([*APPLY, self.table("x,z\n1,2\n")], 'lacks 1 column of the model: "y"')
        self.assert_fails([*APPLY, "points.csv", "table.csv"], 'in "table.csv"', '"y"')
        self.assert_fails([*APPLY, self.table("x,y\n1,a\n2,a\n")], 'column "y" holds text')
        self.assert_fails([*APPLY, self.table("y,x,y\n0,16,28\n")], 'columns 1 and 3 are both named "y"')
        self.assert_close(self.applied("table.csv", "--drop", 1), SCORES[:1])

    def test_without_names_they_go_by_position(self):
        result = self.result_of(*APPLY, self.write("xy.npy", npy_bytes("d", XY)))
        self.assert_close(result["result"], SCORES)
        self.assertIn("by position", result["stderr"])

        wide = self.write("wide.npy", npy_bytes("d", [[7, *row] for row in XY]))
        self.pca(wide, "--drop", 1, *SAVE)
        self.assert_close(self.applied("points.csv"), SCORES)
        wider = self.write("wider.npy", npy_bytes("d", [[7, 8, *row] for row in XY]))
        self.assert_fails([*APPLY, wider], "takes 2 columns, and the table has 4", "--drop")
        self.assert_close(self.applied(wider, "--drop", "1,2"), SCORES)

    def test_a_table_as_wide_as_the_fitted_one_gives_the_same_columns(self):
        for rows, picks in (([[y, x] for x, y in XY], "2,1"), ([[y, 7, x] for x, y in XY], "3,1")):
            table = self.write("table.npy", npy_bytes("d", rows))
            self.pca(table, "--columns", picks, *SAVE)
            for flags in ([], ["--memory", "1M"], ["--columns", picks]):
                self.assert_close(self.applied(table, *flags), SCORES)
        self.assertIn("took columns 3, 1, as the fit did", self.result_of(*APPLY, table)["stderr"])
        self.assert_close(self.applied(table, "--drop", 2), SCORES)
        self.assertIn("the fit took 3, 1 of 3", self.result_of(*APPLY, table, "--drop", 3)["stderr"])

        whole = (self.folder / "model").read_bytes().replace(b"crc32", b"other")
        for damaged in (b"4,1", b"0,1", b"311"):
            self.write("model", whole.replace(b'\\"3,1\\"', b'\\"' + damaged + b'\\"'))
            self.assert_fails([*APPLY, table], "damaged", "column_numbers")

    def test_letter_case_counts_only_where_it_tells_columns_apart(self):
        self.assert_close(self.applied(self.table("Y,X\n28,16\n")), SCORES[:1])
        self.assert_close(self.applied(self.table("Y,X,y\n0,16,28\n")), SCORES[:1])
        self.pca(self.table(POINTS.replace("x,y", "x,X")), *SAVE)
        self.assert_close(self.applied(self.table("X,x\n28,16\n")), SCORES[:1])
        self.assert_fails([*APPLY, self.table("X,z\n28,16\n")], 'lacks 1 column of the model: "x"')

    def test_rows_keep_their_numbers_past_a_gap_whatever_is_written(self):
        for text, names in (("x,y\n16,28\n4,12\n", None), ("x,y\n16,28\n,\n4,12\n", ["1", "3"])):
            for out in ([], ["--out", "out.npy"], ["--out", "out.csv"]):
                result = self.result_of(*APPLY, self.table(text), "--memory", "1M", *out)
                self.assertEqual(result["names"], names)

    def test_names_that_are_numbers_are_not_taken_for_a_row(self):
        for x, y in (("2019", "2020"), ("450.5", "680"), ("2", "1")):
            self.pca(self.table(POINTS.replace("name,x,y", f"name,{x},{y}")), "--header", *SAVE)
            for flags in ([], ["--memory", "1M"]):
                self.assert_fails([*APPLY, self.table(f"{y},{x}\n28,16\n"), *flags], "--header")
                self.assert_close(self.applied("table.csv", "--header", *flags), SCORES[:1])
            self.assertEqual(len(self.applied("table.csv", "--no-header")), 2)
            self.assert_close(self.applied(self.table("16,28\n")), SCORES[:1])

    def test_missing_cells_are_refused_dropped_or_filled(self):
        table = self.table("x,y\n16,28\n,25\n4,12\n")
        self.assert_fails([*APPLY, table], "line 3", 'column "x"', "missing")
        dropped = self.result_of(*APPLY, table, "--missing", "drop")
        self.assertEqual(dropped["names"], ["1", "3"])
        self.assert_close(dropped["result"], SCORES[:2])
        self.assert_close(self.applied(table, "--missing", "mean")[1], [4, -3])

    def test_several_files_follow_each_other(self):
        run = self.run_program(*APPLY, "points.csv", self.table("y,x\n20,10\n"), "--out", "out.csv")
        self.assertIn("Applied pca to 5 rows", run.stdout)
        lines = self.text_of("out.csv").splitlines()
        self.assertEqual([row[0] for row in csv.reader(lines[1:])], ["ann", "bob", "cy", "di", "1"])
        self.applied("points.csv", "table.csv", "--out", "out.npy")
        self.assert_close(read_npy(self.folder / "out.npy")[1], [*SCORES, [0, 0]])

    def test_a_failed_run_keeps_the_earlier_output(self):
        out = ["--out", self.write("out.csv", "earlier")]
        self.assert_fails([*APPLY, "points.csv", self.table("x,y\n1,inf\n2,3\n"), *out], "infinite")
        self.assert_fails([*APPLY, "points.csv", "out.csv", *out], "it is the input file")
        self.assert_fails([*APPLY, "points.csv", "--dtype", "f32", *out], "fitted in f64")
        self.assertEqual(self.text_of("out.csv"), "earlier")

    def test_a_bad_model_is_refused(self):
        whole = (self.folder / "model").read_bytes()
        newer = whole.replace(b'"format_version":"1"', b'"format_version":"7"')
        for contents, fault in (
            (whole[:-1], "cut short"),
            (POINTS, "not a safetensors"),
            (newer, "version 7"),
        ):
            self.assert_fails(["apply", self.write("bad", contents), "points.csv"], '"bad"', fault)
        self.assert_fails(["apply", "absent", "points.csv"], "cannot open")
        self.assert_fails(APPLY, "FILE is required")
        self.assert_fails(
            ["apply", FIXTURES / "batched_svd-float64.safetensors", "points.csv"], "batched_svd"
        )


class Kinds(ModelTest):
    def test_pca_repeats_its_scores_on_any_cpu_back_end(self):
        for flags in (["--standardize", "--whiten"], ["--dtype", "f32"]):
            self.pca("points.csv", *flags, "--scores", "fitted.csv", *SAVE)
            self.applied("points.csv", "--backend", "serial", "--out", "applied.csv")
            self.assertEqual(self.text_of("applied.csv"), self.text_of("fitted.csv"))

    def test_kmeans_repeats_its_labels_through_its_scaler(self):
        table = self.table(GROUPS)
        for scale, kinds in (
            ("minmax", ["minmax_scaler", "kmeans"]),
            ("standard", ["standard_scaler", "kmeans"]),
        ):
            self.result_of("kmeans", table, "-k", 2, "--scale", scale, "--labels", "fitted.csv", *SAVE)
            result = self.result_of(*APPLY, table, "--out", "applied.csv")
            self.assertEqual(self.text_of("applied.csv"), self.text_of("fitted.csv"))
            self.assertEqual(result["model"], kinds)
            self.assertIn(result["result"], ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0]))

    def test_nearest_lists_each_row_s_clusters_and_distances(self):
        start = self.write("start.csv", "0\n10\n30\n")
        self.result_of("kmeans", self.table("x\n0\n10\n30\n"), "--init", start, *SAVE)
        queries = self.write("queries.csv", "name,x\nann,5\nbob,27\n")
        files = ["--out", "near.csv", "--distances", "far.npy"]
        result = self.result_of(*APPLY, queries, queries, "--nearest", 2, *files)
        self.assertEqual(result["result"], [[0, 1], [2, 1]] * 2)
        self.assertEqual(result["distances"], [[5, 5], [3, 17]] * 2)
        lines = self.text_of("near.csv").replace('"', "").split()
        self.assertEqual(lines, [",cluster1,cluster2", *["ann,0,1", "bob,2,1"] * 2])
        self.assertEqual(read_npy(self.folder / "far.npy"), ("d", result["distances"]))
        shown = self.run_program(*APPLY, queries, "--nearest", 2).stdout.splitlines()
        self.assertEqual(shown[-1].split(), ["bob", "2", "3", "1", "17"])

        self.assert_fails([*APPLY, queries, "--nearest", 4], "--nearest is 4", "only 3 clusters")
        self.assert_fails([*APPLY, queries, "--nearest", 0], "--nearest")
        self.assert_fails([*APPLY, queries, "--distances", "far.csv"], "needs --nearest")
        self.pca("points.csv", *SAVE)
        self.assert_fails([*APPLY, "points.csv", "--nearest", 1], "needs a k-means model")

    def test_a_cap_may_leave_equal_centroids_in_a_model(self):
        table = self.table("x\n1\n1\n1\n1\n5\n6\n")
        result = self.result_of("kmeans", table, "-k", 3, "--max-cluster-size", 2, *SAVE)
        self.assertEqual(sorted(result["centroids"]), [[1], [1], [5.5]])
        self.assertEqual(len(set(self.applied(table))), 2)

    def test_a_range_of_k_saves_the_best(self):
        best = self.result_of("kmeans", self.table(GROUPS), "-k", "2-4", *SAVE)
        centroids = [value for centroid in best["centroids"] for value in centroid]
        self.assertEqual(
            read_model(self.folder / "model")[1]["centroids"], ([best["clusters"], 2], centroids)
        )

    def test_a_row_without_a_direction_is_located(self):
        self.result_of("kmeans", "points.csv", "-k", 2, "--centroid", "spherical", *SAVE)
        self.assert_fails([*APPLY, self.table("x,y\n1,5\n0,0\n")], "line 3", "direction")

    def test_the_means_of_the_fit_fill_missing_cells(self):
        table = self.table("x,y\n0,1\n1,2\n100,3\n101,5\n130,7\n,4\n")
        self.result_of("kmeans", table, "-k", 2, *SAVE, "--missing", "drop")
        self.assert_fails([*APPLY, table, "--missing", "mean"], "no means")
        self.result_of("svd", table, *SAVE, "--missing", "mean")
        filled = self.applied("-", input="x,y\n66.4,9\n")
        self.assert_close(self.applied("-", input="x,y\nNA,9\n"), filled)
        self.assert_close(self.applied("-", input="x,y\n,9\n5,5\n")[:1], filled)
        self.assert_fails([*APPLY, table, "--missing", "refuse"], "line 7")

    def test_decompositions_give_coordinates_along_their_vectors(self):
        centred = self.write("centred.npy", npy_bytes("d", [[x - 10, y - 20] for x, y in XY]))
        self.result_of("svd", centred, *SAVE)
        self.assert_close(self.applied(centred), SCORES)
        self.result_of("eigh", self.write("a.npy", npy_bytes("d", [[52, 36], [36, 73]])), *SAVE)
        self.assert_close(self.applied(centred), SCORES)
        self.assert_fails([*APPLY, self.table("x,y\n1,2\n3,\n")], "line 3", "missing")

    def test_a_complex_decomposition_takes_complex_and_real_rows(self):
        matrix = self.write("a.npy", complex_npy_bytes("d", [[0, 2j], [1, 0]]))
        self.result_of("svd", matrix, *SAVE)
        self.assert_close(self.applied(matrix, "--out", "out.npy")[0], [[0, 2], [0, 0]])
        self.assert_close(read_npy(self.folder / "out.npy")[1], [[2j, 0], [0, 1]])
        self.assert_close(self.applied("points.csv")[0], [[28, 0], [16, 0]])
        self.assert_fails([*APPLY, matrix, "--out", "out.csv"], ".npy")

    def test_the_models_that_only_the_library_saves_apply_too(self):
        rows = {cols: self.write(f"{cols}.npy", npy_bytes("d", [range(1, cols + 1)])) for cols in (4, 6)}

        def applied(name, cols):
            shutil.copy(FIXTURES / f"{name}-float64.safetensors", self.folder / "model")
            return self.applied(rows[cols])[0], read_model(self.folder / "model")[1]

        scaled, tensors = applied("standard_scaler", 4)
        terms = zip(range(1, 5), tensors["mean"][1], tensors["scale"][1], strict=True)
        self.assert_close(scaled, [(x - mean) / scale for x, mean, scale in terms])
        label, tensors = applied("mace_bank", 6)
        scores = [sum(i * h for i, h in enumerate(tensors[f"{each}.filter"][1], 1)) for each in (0, 1)]
        self.assertEqual(label, tensors["classes"][1][scores.index(max(scores))])


class Filters(CmaceTest, ModelTest):
    def test_images_are_prepared_as_they_were_for_the_fit(self):
        prepared = ["--crop", "1,0,4,4", "--resize", "2x3"]
        for flags in (
            ["--shifts", 1],
            ["--method", "direct"],
            [*prepared, "--project", 4],
            ["--filter", "mace"],
        ):
            fit = self.result_of(*TRAIN, *flags, "--test", "bob", "ann/10.pgm", *SAVE)
            result = self.result_of(*APPLY, "bob", "ann/10.pgm")
            self.assert_close(result["result"], fit["scores"])
            self.assertEqual(result["names"], fit["files"])

    def test_an_image_of_another_size_is_refused(self):
        self.result_of(*TRAIN, "--project", 4, *SAVE)
        turned = self.write("turned.pgm", pgm(picture(5), HEIGHT))
        self.assert_fails([*APPLY, turned], "is 5 x 6 pixels, but the model takes 6 x 5")
        self.assertEqual(len(self.applied(turned, "--resize", f"{WIDTH}x{HEIGHT}")), 1)

    def test_a_table_holds_an_image_in_each_row(self):
        self.result_of(*TRAIN, *SAVE)
        self.assert_close(
            self.applied(self.write("rows.npy", npy_bytes("f", [picture(1), picture(2)]))), [1, 1]
        )


if __name__ == "__main__":
    main()
