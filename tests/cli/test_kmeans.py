"""The kmeans command, on clusters that can be worked out by hand."""

import array
import math
import random

from program import ProgramTest, main, npy_bytes

# Two groups of three. The class of "fay" is not her group's.
GROUPS = "name,x,y,kind\nann,1,10,a\nbob,2,20,a\ncy,4,40,a\ndi,100,400,b\ned,200,200,b\nfay,150,300,a\n"
ROWS = [[1, 10], [2, 20], [4, 40], [100, 400], [200, 200], [150, 300]]
CENTROIDS = [[7 / 3, 70 / 3], [150, 300]]
SQUARES = [14 / 3 + 5000, 1400 / 3 + 20000]  # About the centroids, by column.
FIT = ["kmeans", "table.csv"]
TWO = [*FIT, "-k", 2]


def silhouette(groups):
    def mean_distance(point, group, others):
        return sum(math.dist(point, other) for other in group) / others

    scores = []
    for own in groups:
        for point in own:
            near = mean_distance(point, own, len(own) - 1)
            far = min(mean_distance(point, group, len(group)) for group in groups if group is not own)
            scores.append((far - near) / max(far, near))
    return sum(scores) / len(scores)


class KmeansTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.table(GROUPS)

    def assert_groups(self, result, centroids=CENTROIDS, rtol=1e-12):
        self.assert_close(sorted(result["centroids"]), centroids, rtol)

    def lines_of(self, name):
        return (self.folder / name).read_text().splitlines()


class Fits(KmeansTest):
    def test_every_backend_precision_and_seeding(self):
        for backend, dtype, rtol in [
            ("serial", "f64", 1e-13),
            ("openmp", "f64", 1e-13),
            ("openmp", "f32", 1e-6),
        ]:
            for init in ("automatic", "kmeans++", "scalable", "random"):
                result = self.result_of(*TWO, "--init", init, "--backend", backend, "--dtype", dtype)
                self.assert_groups(result, rtol=rtol)
                self.assert_close(result["inertia"], sum(SQUARES), rtol)
                self.assertEqual(
                    (result["sizes"], result["converged"], result["dtype"]), ([3, 3], True, dtype)
                )
        self.assertEqual((result["rows"], result["columns"], result["clusters"]), (6, ["x", "y"], 2))
        self.assertFalse({"accuracy", "table", "weights"} & result.keys())

    def test_scaling_changes_the_inertia_but_not_the_units(self):
        totals = [
            sum((value - sum(column) / 6) ** 2 for value in column) for column in zip(*ROWS, strict=True)
        ]
        for flags, divisors in [
            (["minmax"], [199**2, 390**2]),
            (["standard"], [total / 5 for total in totals]),
            (["standard", "--ddof", 0], [total / 6 for total in totals]),
        ]:
            result = self.result_of(*TWO, "--scale", *flags)
            self.assert_groups(result)
            self.assert_close(result["inertia"], SQUARES[0] / divisors[0] + SQUARES[1] / divisors[1])

    def test_geometric_centroids(self):
        result = self.result_of(*TWO, "--centroid", "geometric")
        self.assert_groups(result, [[2, 20], [3e6 ** (1 / 3), 24e6 ** (1 / 3)]])
        # On [1, 10] these are 1, 4, 9 and 10.
        self.table("x\n-10\n-4\n6\n8\n")
        result = self.result_of(*TWO, "--centroid", "geometric", "--scale", "minmax")
        self.assert_groups(result, [[-8], [2 * math.sqrt(90) - 12]])

    def test_spherical_centroids_follow_directions(self):
        self.table("x,y\n3,4\n300,400\n-5,0\n-0.01,0\n")
        self.assert_groups(self.result_of(*TWO, "--centroid", "spherical"), [[-1, 0], [0.6, 0.8]])

    def test_mini_batches_find_the_groups(self):
        self.assertEqual(self.result_of(*TWO, "--batch-size", 4)["sizes"], [3, 3])

    def test_weights_count_as_repeated_rows(self):
        self.table("x,w\n0,3\n4,1\n50,0\n1000,2\n")
        result = self.result_of(*TWO, "--weights", "w")
        self.assert_groups(result, [[1], [1000]])
        self.assertEqual((sorted(result["sizes"]), sorted(result["weights"])), ([1, 3], [2, 4]))

    def test_seed_and_limits_reach_the_fit(self):
        source = random.Random(1)
        file = self.write(
            "noise.npy", npy_bytes("d", [[source.random(), source.random()] for _ in range(300)])
        )
        fit = ["kmeans", file, "-k", 12, "--starts", 1]
        first, again, other = (self.result_of(*fit, "--seed", seed)["centroids"] for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        cut = self.result_of(*fit, "--max-iter", 1)
        self.assertEqual((cut["iterations"], cut["converged"], len(cut["warnings"])), (1, False, 1))
        self.assertEqual(self.result_of(*fit, "--tol", 1000)["iterations"], 1)

    def test_passes_choose_moving_averages(self):
        rows = [[10 * (i % 6) + i / 1000, i % 2] for i in range(600)]
        fit = ["kmeans", self.write("groups.npy", npy_bytes("d", rows)), "-k", 6, "--init", "random"]
        result = self.result_of(*fit, "--passes", 5)
        self.assertEqual((result["iterations"], result["sizes"]), (5, [100] * 6))
        self.assertEqual(self.result_of(*fit, "--method", "moving-average")["sizes"], [100] * 6)

    def test_a_constant_column_is_named(self):
        self.table("x,flat\n1,7\n2,7\n9,7\n")
        result = self.result_of(*TWO, "--scale", "minmax")
        self.assert_groups(result, [[1.5, 7], [9, 7]])
        self.assertIn('"flat"', result["warnings"][0])


class Starts(KmeansTest):
    def test_a_file_is_in_the_tables_units_and_sets_k_and_the_order(self):
        for contents in [
            "x,y\n150,300\n2,20\n",
            ",0,1\n0,150.5,300\n1,2,20\n",
            "Y,X\n300,150\n20,2\n",
            "X,y,x\n0,300,150\n900,20,2\n",
            "id,y,extra,x\nfar,300,0,150\nnear,20,900,2\n",
            "150.5 300\n2 20\n",
            npy_bytes("f", [[150, 300], [2, 20]]),
        ]:
            for scale in ("none", "minmax", "standard"):
                result = self.result_of(*FIT, "--init", self.write("start", contents), "--scale", scale)
                self.assert_close(result["centroids"], CENTROIDS[::-1])

    def test_a_table_without_names_is_matched_by_place(self):
        file = self.write("rows.npy", npy_bytes("d", ROWS))
        result = self.result_of("kmeans", file, "--init", self.write("start", "x,y\n2,20\n150,300\n"))
        self.assert_close(result["centroids"], CENTROIDS)

    def test_both_files_may_be_as_pandas_writes_them(self):
        self.table(",0,1\n" + "".join(f"{i},{x},{y}\n" for i, (x, y) in enumerate(ROWS)))
        for contents in (",0,1\n0,2.5,20\n1,150,300\n", ",0,1,2\n0,2.5,20,7\n1,150,300,4\n"):
            result = self.result_of(*FIT, "--init", self.write("start", contents))
            self.assert_close(result["centroids"], CENTROIDS)

    def test_a_forced_header_takes_no_row_in_silence(self):
        self.table("1,2\n" + "".join(f"{x},{y}\n" for x, y in ROWS))
        run = self.run_program(*FIT, "--header", "--init", self.write("start", "9,7\n2,20\n150,300\n"))
        self.assertIn("its first row is not a centroid", run.stderr)

    def test_a_file_that_does_not_fit_is_named(self):
        for contents, flags, parts in [
            ("x,z\n1,2\n3,5\n", [], ['--init "start"', 'no column "y"']),
            ("x,y,y\n1,2,7\n3,5,1\n", [], ['more than one column is named "y"']),
            ("1.5,2,7\n3,5,1\n", [], ["3 columns", "2 variables"]),
            ("x,y\n1,2\n3,\n", [], ['--init "start": line 3, column "y"', "missing"]),
            ("x,y\n1,2\n3,5\n", ["-k", 3], ["-k is 3", "2 centroids"]),
            ("x,y\n1,2\n3,5\n", ["-k", "2-3"], ["range"]),
            ("x,y\n1,2\n0,0\n", ["--centroid", "spherical"], ['--init "start": line 3', "direction"]),
        ]:
            self.assert_fails([*FIT, "--init", self.write("start", contents), *flags], *parts)
        self.assert_fails([*TWO, "--init", "kmeans+"], "kmeans++", "no file")


class Truth(KmeansTest):
    def test_text_numbers_and_nominal_digits(self):
        digits = "".join(f"{x},{y},{kind}\n" for (x, y), kind in zip(ROWS, "777337", strict=True))
        header = "@relation r\n@attribute x real\n@attribute y real\n@attribute kind {3,7}\n@data\n"
        for contents in (GROUPS, "x,y,kind\n" + digits, header + digits):
            result = self.result_of("kmeans", "-", "-k", 2, "--truth", "kind", input=contents)
            self.assertEqual(result["columns"], ["x", "y"])
            self.assert_close([result["accuracy"], result["adjusted_rand"]], [5 / 6, 12 / 37])

    def test_classes_follow_the_rows_that_are_left(self):
        self.table(GROUPS.replace("bob,2,", "bob,,").replace(",a\n", ",none\n").replace("300,none", "300,NA"))
        self.assert_fails([*TWO, "--truth", "kind"], 'line 7 (row "fay"), column "kind"', "--missing drop")
        result = self.result_of(*TWO, "--truth", "kind", "--missing", "drop")
        self.assertEqual((result["rows"], result["accuracy"]), (4, 1))


class Ranges(KmeansTest):
    def test_the_best_silhouette_is_the_result(self):
        groups = [[[x, 0], [x, 1], [x + 1, 0]] for x in (0, 20, 50)]
        self.table("x,y,kind\n" + "".join(f"{x},{y},c{i}\n" for i in range(3) for x, y in groups[i]))
        result = self.result_of(*FIT, "-k", "1-5", "--truth", "kind", "--labels", "labels.csv")
        table = result["table"]
        self.assertEqual([row["clusters"] for row in table], [1, 2, 3, 4, 5])
        self.assertIsNone(table[0]["silhouette"])
        self.assert_close(table[2]["silhouette"], silhouette(groups), 1e-9)
        self.assert_close([row["accuracy"] for row in table[:3]], [1 / 3, 2 / 3, 1])
        self.assertEqual((result["clusters"], result["inertia"]), (3, table[2]["inertia"]))
        self.assertEqual(set(self.lines_of("labels.csv")[1:]), {"0", "1", "2"})
        summary = self.run_program(*FIT, "-k", "1-5").stdout
        self.assertRegex(summary, r"(?s)Silhouette.*\n1 +\S+ +- .*\n3 clusters, by the best silhouette")


class Output(KmeansTest):
    def test_labels_count_from_0(self):
        fit = [*FIT, "--init", self.write("start.csv", "x,y\n150,300\n2,20\n"), "--drop-rows", "bob,ed"]
        self.result_of(*fit, "--labels", "labels.csv")
        self.assertEqual(
            self.lines_of("labels.csv"), [',"cluster"', '"ann",1', '"cy",1', '"di",0', '"fay",0']
        )
        self.result_of(*fit, "--labels", "labels.npy")
        data = (self.folder / "labels.npy").read_bytes()
        self.assertRegex(data[:128], rb"i4'.*\(4, 1\)")
        self.assertEqual(array.array("i", data[128:]).tolist(), [1, 1, 0, 0])
        self.assert_fails([*fit, "--labels", "start.csv"], "input file")

    def test_a_failed_run_keeps_the_earlier_labels(self):
        self.write("labels.csv", "earlier")
        self.assert_fails([*FIT, "-k", 7, "--labels", "labels.csv"], "distinct", "-k")
        self.assertEqual(self.lines_of("labels.csv"), ["earlier"])
        self.assertFalse(list(self.folder.glob(".paraxis-*")))

    def test_summary(self):
        summary = self.run_program(*TWO, "--truth", "kind").stdout
        self.assertIn("2 clusters; inertia 25471.33; converged", summary)
        self.assertIn("2 classes in kind: accuracy 83.33%, adjusted Rand index 0.3243", summary)
        self.assertRegex(summary, r"\d +3 +50.00% +150 +300\n")

    def test_summary_tells_time_stamps_apart(self):
        self.table("time\n1700000001\n1700000002\n1700000050\n1700000051\n")
        summary = self.run_program(*TWO).stdout
        self.assertIn(" 1700000001.5\n", summary)
        self.assertIn(" 1700000050.5\n", summary)
        self.assert_fails([*TWO, "--dtype", "f32"], "only 1 at the precision of f32")

    def test_notes_say_what_becomes_of_rows_of_weight_0(self):
        self.table("x,w,kind\n1,1,a\n2,1,a\ninf,0,a\n8,1,b\n")
        notes = self.run_program(*TWO, "--weights", "w", "--truth", "kind").stderr
        self.assertIn("no cluster for 1 row of weight 0", notes)
        self.assertIn("counts each row once", notes)

    def test_summary_of_a_large_result_is_short(self):
        source = random.Random(1)
        file = self.write(
            "wide.npy", npy_bytes("f", [[source.random() for _ in range(50)] for _ in range(40)])
        )
        lines = self.run_program("kmeans", file, "-k", 30, "--starts", 1).stdout.splitlines()
        self.assertLess(len(lines), 27)
        self.assertLessEqual(max(map(len, lines)), 110)
        self.assertRegex(lines[-1], r"20 of 30 clusters and \d+ of 50 variables")


class Refusals(KmeansTest):
    def test_usage(self):
        self.assert_fails(FIT, "needs -k")
        for count in ("0", "2.5", "5-2", "0-3", "2-", "two"):
            self.assert_fails([*FIT, "-k", count], "-k takes")
        for flag, value in [("--starts", 0), ("--max-iter", 0), ("--batch-size", 0), ("--truth", "absent")]:
            self.assert_fails([*TWO, flag, value], flag)
        self.assert_fails([*TWO, "--centroid", "geometric", "--scale", "standard"], "--scale minmax")

    def test_the_librarys_faults_name_line_and_column(self):
        fit = [*TWO, "--drop-rows", 1, "--columns", "y,x"]
        for cells, flags, parts in [
            ("3,", [], ['line 4, column "y"', "missing"]),
            ("inf,1", ["--scale", "minmax"], ['line 4, column "x"', "infinite"]),
            ("-3,1", ["--centroid", "geometric"], ['line 4, column "x"', "above 0", "--scale minmax"]),
            ("0,0", ["--centroid", "spherical"], ["line 4", "direction"]),
            ("1,1", ["--centroid", "spherical", "--scale", "minmax"], ["line 4", "after scaling"]),
        ]:
            self.table(f"x,y\n9,9\n2,5\n{cells}\n7,3\n")
            self.assert_fails([*fit, *flags], *parts)


if __name__ == "__main__":
    main()
