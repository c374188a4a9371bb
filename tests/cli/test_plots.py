"""Plots, read back as XML. The reports' scripts are tested in tests/browser."""

import random
import re
from xml.etree import ElementTree

from program import ProgramTest, main, npy_bytes

SVG = "{http://www.w3.org/2000/svg}"
PCA_KINDS = ("overview", "plane", "circle", "biplot", "scree", "residuals", "boxes")


def random_rows(rows, cols, seed=1):
    draw = random.Random(seed)
    return [[draw.gauss(0, 1 + col % 3) for col in range(cols)] for _ in range(rows)]


def as_csv(rows):
    header = ",".join(["name", *(f"v{col + 1}" for col in range(len(rows[0])))])
    return "\n".join([header, *(",".join([f"r{i + 1}", *map(repr, row)]) for i, row in enumerate(rows))])


class Plots(ProgramTest):
    def plot(self, command, file, kind, *flags):
        self.result_of(command, file, "--plot", f"{kind}:plot.svg", *flags)
        return ElementTree.parse(self.folder / "plot.svg").getroot()

    def texts(self, *args):
        return [text.text for text in self.plot(*args).iter(SVG + "text")]

    def points(self, *args):
        """Each named mark's place, in pixels."""
        return {
            path.findtext(SVG + "title"): [
                float(n) for n in re.match(r"M(\S+) ([-\d.]+)", path.get("d")).groups()
            ]
            for path in self.plot(*args).iter(SVG + "path")
            if len(path)
        }

    def test_a_plane_has_one_scale_and_names_its_axes(self):
        at = self.points("pca", "points.csv", "plane")
        self.assertAlmostEqual(
            (at["ann"][0] - at["bob"][0]) / 20, (at["di"][1] - at["cy"][1]) / 10, delta=0.01
        )
        self.assertLessEqual(
            {"Dim 1 (80.00%)", "Dim 2 (20.00%)", "ann"}, set(self.texts("pca", "points.csv", "plane"))
        )
        turned = self.points("pca", "points.csv", "plane", "--axes", "2,1")
        self.assertGreater(turned["cy"][0], turned["di"][0])
        self.assertLess(turned["ann"][1], turned["bob"][1])

    def test_arrows_end_at_the_correlations(self):
        file = self.table(as_csv(random_rows(30, 4)))
        correlations = self.pca(file, "--interpret")["interpretation"]["variables"]["correlations"]
        tips = self.points("pca", file, "circle", "--axes", "1,3")
        circle = next(self.plot("pca", file, "circle").iter(SVG + "circle"))
        x, y, radius = (float(circle.get(key)) for key in ("cx", "cy", "r"))
        for i, (first, _, third, _) in enumerate(correlations):
            self.assert_close(tips[f"v{i + 1}"], [x + radius * first, y - radius * third], atol=0.02)

    def test_hiding_changes_the_picture_and_not_the_fit(self):
        file = self.table(as_csv(random_rows(12, 6)))
        every = {f"r{i}" for i in range(1, 13)}
        self.assertEqual(
            every - set(self.points("pca", file, "plane", "--hide-rows", "r3,7-8")), {"r3", "r7", "r8"}
        )
        shown = self.points("pca", file, "plane", "--drop-rows", "1", "--hide-range", "v2=0:", "--drop", "v2")
        self.assertEqual(
            set(shown), {f"r{i + 1}" for i, row in enumerate(random_rows(12, 6)) if i and row[1] < 0}
        )
        self.assertEqual(set(self.points("pca", file, "circle", "--hide", "v1,4-7")), {"v2"})

        found = self.pca(file, "--interpret")
        for flag, key, kind in [("--top", "variables", "circle"), ("--top-rows", "rows", "plane")]:
            points = found["interpretation"][key]
            ranked = sorted(
                zip((-sum(c[:2]) for c in points["squared_cosines"]), points["names"], strict=True)
            )
            self.assertEqual(set(self.points("pca", file, kind, flag, 2)), {name for _, name in ranked[:2]})
        hidden = self.pca(file, "--hide", "v1", "--hide-rows", "1", "--plot", "plot.svg")
        self.assertEqual(hidden["variances"], found["variances"])

    def test_large_tables_make_small_files(self):
        tall = self.write("tall.npy", npy_bytes("d", random_rows(120_000, 3)))
        wide = self.write("wide.npy", npy_bytes("d", random_rows(12, 7129)))
        for file, kinds in [(tall, PCA_KINDS), (wide, ("circle", "biplot", "boxes"))]:
            self.pca(file, *(word for kind in kinds for word in ("--plot", f"{kind}:{kind}.svg")))
            for kind in kinds:
                self.assertLess((self.folder / f"{kind}.svg").stat().st_size, 2e6)
        self.assertIn("Rows per square:", self.texts("kmeans", tall, "clusters", "-k", 3, "--starts", 1))
        self.assertEqual(len(self.points("pca", wide, "circle")), 30)

    def test_names_stay_text(self):
        names = ['<b>&"', "=1+1", "]]></svg>", "bell\a\ufffe"]
        quoted = ['"' + name.replace('"', '""') + '"' for name in names]
        rows = [
            ",".join([name, *map(repr, row)]) for name, row in zip(quoted, random_rows(4, 4), strict=True)
        ]
        file = self.table("\n".join([",".join(["name", *quoted]), *rows]))
        for kind in ("plane", "circle", "boxes"):
            texts = self.texts("pca", file, kind, "--title", "a<b")
            self.assertLessEqual({*names[:3], "bell  ", "a<b"}, set(texts))
        self.assertEqual(self.pca(file, "--interpret")["interpretation"]["rows"]["names"], names)

    def test_awkward_tables_draw_without_nan(self):
        rows = random_rows(9, 3)
        for name, change in {
            "constant": lambda value: 7,
            "huge": lambda value: value * 1e150,
            "tiny": lambda value: value * 1e-300,
            "offset": lambda value: value + 1e15,
        }.items():
            with self.subTest(name):
                file = self.table(as_csv([list(map(change, row)) for row in rows]))
                plots = [word for kind in PCA_KINDS for word in ("--plot", f"{kind}:{kind}.svg")]
                self.pca(file, *plots, "--report", "report.html")
                for kind in PCA_KINDS:
                    self.assertNotRegex((self.folder / f"{kind}.svg").read_text(), r"nan|inf|\d{25}")

    def test_other_commands_draw_their_results(self):
        file = self.table(
            as_csv([[row[0] + 30 * (i % 3), row[1]] for i, row in enumerate(random_rows(30, 2))])
        )
        self.assertIn("best: k = 3", self.texts("kmeans", file, "choose-k", "-k", "1-5"))
        self.assertIn("Cluster 2", self.texts("kmeans", file, "clusters", "-k", 3, "--scale", "minmax"))
        self.assertIn("v2", self.texts("stats", file, "boxes"))
        self.assertNotIn("v2", self.texts("outliers", file, "boxes", "--hide", "v2"))
        graded = self.table("1,0,0\n0,1e-9,0\n0,0,0\n")
        self.assertIn("Not shown: 1 value of 0.", self.texts("svd", graded, "singular-values"))

    def test_a_plot_that_cannot_be_drawn_leaves_earlier_files(self):
        self.write("plot.svg", "earlier")
        for flags, message in [
            (["--axes", "1,3"], "no axis 3"),
            (["--axes", "2,2"], "two different axes"),
            (["--components", 1], "needs two axes"),
            (["--hide", "z"], '"z"'),
            (["--plot", "pie:b.svg"], 'no kind "pie"'),
            (["--plot", "b.png"], ".svg"),
            (["--plot", "scree:./plot.svg"], "twice"),
            (["--report", "absent/r.html"], "cannot write"),
        ]:
            self.assert_fails(["pca", "points.csv", "--plot", "plot.svg", *flags], message)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"plot.svg", "points.csv"})
        self.assertEqual((self.folder / "plot.svg").read_text(), "earlier")


if __name__ == "__main__":
    main()
