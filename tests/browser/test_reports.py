"""Opens reports in a headless Chromium that has no network, and uses them as a reader would."""

import itertools
import json
import math
import random
import shutil
import unittest

from program import ProgramTest, npy_bytes
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

HOSTILE = '<b>&"</script><img src=x onerror=alert(1)>'
ROWS = [HOSTILE, "=1+1", *(f"Athlete number {i}" for i in range(3, 41))]
VARIABLES = ["speed", "<i>jump", "throw", "stamina", "age"]


def crowded_table():
    draw = random.Random(1)
    lines = [",".join(["name", *VARIABLES, "team"])]
    for i, name in enumerate(ROWS):
        common = draw.gauss(0, 1)
        values = [round(common + draw.gauss(0, 0.6), 2) for _ in range(4)]
        lines.append(
            ",".join(['"' + name.replace('"', '""') + '"', *map(str, values), str(20 + i), "AB"[i % 2]])
        )
    return "\n".join(lines)


def factor_table(rows, cols):
    """Most of its variables follow one factor. Returns the table, and every name in it."""
    draw = random.Random(4)
    variables = [f"trait {j}" for j in range(cols)]
    entrants = [f"Entrant {i}" for i in range(rows)]
    lines = [",".join(["name", *variables, "team"])]
    for i, name in enumerate(entrants):
        factors = [draw.gauss(0, 1) for _ in range(3)]
        values = [factors[j % 3 if j < 12 else 0] + draw.gauss(0, 0.3 + j % 4 / 2) for j in range(cols)]
        lines.append(",".join([name, *(f"{value:.3f}" for value in values), "AB"[factors[1] > i % 2]]))
    return "\n".join(lines), [*variables, *entrants, "A", "B"]


class Reports(ProgramTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        # The sandbox cannot start as root, which is how containers run.
        for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1300,1100"):
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])  # Errors, and requests that were refused.

    def open_report(self, *args):
        result = self.result_of(*args, "--report", "report.html")
        self.browser.get((self.folder / "report.html").as_uri())
        return result

    def open_pca(self, *flags):
        return self.open_report(
            "pca", self.table(crowded_table()), "--standardize", "--supplementary", "team", *flags
        )

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map(node => {expression})"
        return self.browser.execute_script(script, selector)

    def drawn(self, plot):
        return set(self.each(f'.planes [aria-label="{plot}"] [data-name]', "node.dataset.name")) - {"A", "B"}

    def submit(self, form, **fields):
        for name, value in fields.items():
            self.find(f"form[name={form}] [name={name}]").send_keys(value)
        self.find(f"form[name={form}] button").click()

    def test_the_page_holds_every_section_and_shows_names_as_text(self):
        self.open_pca()
        headings = [
            "Axes",
            "Planes",
            "Variables",
            "Rows",
            "Statistics",
            "Outliers (iqr)",
            "Outliers (mahalanobis)",
        ]
        self.assertEqual(self.each("h2", "node.textContent")[:7], headings)
        self.assertLessEqual({*ROWS, *VARIABLES}, set(self.each("tbody th", "node.textContent")))
        self.assertEqual(self.drawn("Principal plane"), set(ROWS))
        self.assertEqual(len(set(self.each(".planes svg", "node.getBoundingClientRect().top"))), 1)
        self.assertEqual(self.each("b, i, img, [src]", "node.tagName"), [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])

    def test_the_reader_picks_the_axes(self):
        result = self.open_pca()
        Select(self.find("[name=up]")).select_by_index(2)
        self.assertIn(f"Dim 3 ({result['variance_ratio'][2]:.2%})", self.find(".planes").text)
        places = dict(self.each(".planes [data-name]", "[node.dataset.name, node.getAttribute('d')]"))
        (x0, y0), (x1, y1) = (map(float, places[name][1:].split("m")[0].split()) for name in ROWS[:2])
        first, second = result["interpretation"]["rows"]["coordinates"][:2]
        self.assert_close((x1 - x0) / (second[0] - first[0]), (y0 - y1) / (second[2] - first[2]), rtol=1e-2)

    def test_pointing_at_a_row_names_it_and_a_click_hides_it(self):
        self.open_pca("--hide-rows", "2-38")
        mark = self.find(".planes [data-name^='<b>']")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", mark)
        webdriver.ActionChains(self.browser).move_to_element(mark).perform()
        self.assertIn(HOSTILE, self.find("[role=tooltip]").text)
        webdriver.ActionChains(self.browser).click().perform()
        self.assertEqual(self.drawn("Principal plane"), set(ROWS[38:]))
        self.find("[name=all]").click()
        self.assertEqual(self.drawn("Principal plane"), set(ROWS))

    def test_hiding_is_undone_step_by_step(self):
        self.open_pca()
        self.submit("row", wanted="=1+1")
        self.submit("variable", wanted="<i>jump")
        Select(self.find("[name=column]")).select_by_visible_text("age")
        self.submit("range", low="30", high="57")
        self.submit("row", wanted="nobody")
        self.assertIn("No row here is named", self.find("[role=status]").text)
        for rows, variables in [
            ([HOSTILE, *ROWS[2:10], *ROWS[38:]], set(VARIABLES) - {"<i>jump"}),
            ([HOSTILE, *ROWS[2:]], set(VARIABLES) - {"<i>jump"}),
            ([HOSTILE, *ROWS[2:]], set(VARIABLES)),
            (ROWS, set(VARIABLES)),
        ]:
            self.assertEqual(
                (self.drawn("Principal plane"), self.drawn("Correlation circle")), (set(rows), variables)
            )
            self.find("[name=undo]").click()
        self.assertFalse(self.find("[name=undo]").is_enabled())

    def test_no_text_overlaps_or_leaves_its_plot(self):
        self.open_pca()
        inner = "(r => [r.left, r.top + 1, r.right, r.bottom - 1])(e.getBoundingClientRect())"
        plots = self.each(
            "svg", f"[node, ...node.querySelectorAll('text')].map(e => [e.textContent, {inner}])"
        )
        self.assertEqual(len(plots), 6)
        for (_, frame), *texts in plots:
            for text, box in texts:
                self.assertTrue(all(frame[i] <= box[i] and box[i + 2] <= frame[i + 2] for i in (0, 1)), text)
            for (first, a), (second, b) in itertools.combinations(texts, 2):
                self.assertFalse(all(a[i] < b[i + 2] and b[i] < a[i + 2] for i in (0, 1)), (first, second))

    def places_of(self, names, plots):
        """By plot, each name above the legend, its anchor, and its place from the circle's centre if any."""
        return self.each(
            plots,
            f"""[...node.querySelectorAll('text')]
              .filter(text => {json.dumps(names)}.includes(text.textContent) && text.getAttribute('y') < 510)
              .map(text => [text.textContent, text.getAttribute('text-anchor'), ...['x', 'y'].map(side =>
                text.getAttribute(side) - (node.querySelector('circle')?.getAttribute('c' + side) ?? 0))])""",
        )

    def assert_labels_as_printed(self, names, *args):
        shown = self.places_of(names, ".planes svg")
        self.result_of(*args, "--plot", "overview:printed.svg")
        self.browser.get((self.folder / "printed.svg").as_uri())
        printed = self.places_of(names, "g:has(> text[transform])")
        self.assertEqual(len(shown), 2)
        for drawn, expected in zip(map(sorted, shown), map(sorted, printed), strict=True):
            self.assertGreater(len(drawn), 5)
            self.assertEqual([label[:2] for label in drawn], [label[:2] for label in expected])
            for label, twin in zip(drawn, expected, strict=True):
                self.assertLess(math.dist(label[2:], twin[2:]), 0.03, label)

    def test_names_stand_where_the_printed_plots_put_them(self):
        # All rows are named, and then only the outermost; the many variables need columns beside the circle.
        for rows, cols in [(58, 9), (300, 28)]:
            with self.subTest(rows=rows):
                text, names = factor_table(rows, cols)
                fit = ["pca", self.table(text), "--standardize", "--supplementary", "team,trait 1"]
                fit += ["--supplementary-rows", "1-3"]
                self.open_report(*fit)
                self.assert_labels_as_printed(names, *fit)

                self.open_report(*fit)
                Select(self.find("[name=up]")).select_by_index(2)
                self.submit("row", wanted="Entrant 7")
                self.submit("variable", wanted="trait 2")
                changes = ["--axes", "1,3", "--hide-rows", "Entrant 7", "--hide", "trait 2"]
                self.assert_labels_as_printed(names, *fit, *changes)

    def test_a_huge_table_is_a_density_and_a_sample(self):
        draw = random.Random(2)
        rows = [[draw.gauss(0, 3), draw.gauss(0, 2), draw.random()] for _ in range(60_000)]
        rows[777][0] = 50
        self.open_report("pca", self.write("tall.npy", npy_bytes("d", rows)))
        self.assertIn("Rows per square", self.find("body").text)
        self.assertIn("778", self.drawn("Principal plane"))
        self.assertLess((self.folder / "report.html").stat().st_size, 2e6)

    def test_kmeans_has_its_own(self):
        result = self.open_report("kmeans", self.table(crowded_table()), "-k", "2-4", "--scale", "standard")
        self.assertEqual(
            self.each("h2", "node.textContent")[:3], ["Number of clusters", "Clusters", "Planes"]
        )
        sizes = self.each("#section-2 + p + div td:first-of-type", "Number(node.textContent)")
        self.assertEqual(sizes, result["sizes"])
        self.assertIn("Cluster 1", self.drawn("Principal plane"))

    def test_cmace_has_its_own(self):
        draw = random.Random(3)
        for name in ["ann1", "ann2", "ann3", "<b>1", "<b>2"]:
            face = random.Random(name[:3])
            self.write(
                f"{name}.pgm",
                b"P5 8 8 255\n" + bytes(face.randrange(240) + draw.randrange(9) for _ in range(64)),
            )
        images = [
            "--train",
            "ann1.pgm",
            "ann2.pgm",
            "--test",
            "ann3.pgm",
            "--impostors",
            "<b>1.pgm",
            "<b>2.pgm",
        ]
        result = self.open_report("cmace", *images)
        self.assertIn(f"AUC {result['auc']:.4f}", self.find('[aria-label="ROC curve"]').text)
        self.assertIn("<b>1.pgm", self.each("tbody th", "node.textContent"))


if __name__ == "__main__":
    unittest.main(verbosity=2)
