"""Searches of a scene, by `paraxis cmace --search` and by `paraxis search`."""

import itertools
import random

from matrices import BACKENDS, MatrixTest
from program import main, npy_bytes, read_npy
from test_cmace import HEIGHT, TRAIN, WIDTH, CmaceTest, pgm, picture, two_pixel_sum

SCENE_WIDTH, SCENE_HEIGHT = 31, 20


def scene_with(pasted):
    """Faint noise, with the picture of each seed at its corner."""
    source = random.Random(0)
    pixels = [source.randrange(120, 136) for _ in range(SCENE_WIDTH * SCENE_HEIGHT)]
    for (x, y), seed in pasted.items():
        for i, value in enumerate(picture(seed)):
            pixels[(y + i // WIDTH) * SCENE_WIDTH + x + i % WIDTH] = value
    return pixels


def corners(scene):
    return [(match["x"], match["y"]) for match in scene["matches"]]


class SearchTest(CmaceTest, MatrixTest):
    def setUp(self):
        super().setUp()
        self.pixels = scene_with({(17, 3): 1, (2, 15): 2})
        self.write("scene.pgm", pgm(self.pixels, SCENE_WIDTH))
        self.result_of(*TRAIN, "--sigma", 10, "--save", "model")


class Matches(SearchTest):
    def test_trained_and_saved_filters_find_the_training_images(self):
        runs = ([*TRAIN, "--sigma", 10, "--search"], ["search", "model"])
        for run, backend in itertools.product(runs, BACKENDS):
            with self.subTest(run[0], backend=backend):
                result = self.result_of(*run, "scene.pgm", "--peaks", 2, "--backend", backend)
                (scene,) = result["scenes"]
                self.assertEqual(
                    (result["filter"], result["width"], result["height"]), ("cmace", WIDTH, HEIGHT)
                )
                self.assertEqual((scene["file"], scene["width"], scene["height"]), ("scene.pgm", 31, 20))
                self.assertCountEqual(corners(scene), [(17, 3), (2, 15)])
                self.assert_close([match["score"] for match in scene["matches"]], [1, 1], atol=1e-9)
                self.assertEqual(result["stderr"], "")

    def test_the_map_follows_the_definition(self):
        x, scene = [10, 30], [[25, 20, 3], [11, 28, 40]]
        self.write("x.pgm", pgm(x, 2))
        self.write("z.pgm", pgm(scene[0] + scene[1], 3))
        want = [[two_pixel_sum(z[i:], x, x, 15) / two_pixel_sum(x, x, x, 15) for i in (0, 1)] for z in scene]
        flags = ["--train", "x.pgm", "--sigma", 15, "--search", "z.pgm", "--score-map"]
        for method in ("direct", "factored"):
            self.result_of("cmace", *flags, "map.csv", "--method", method)
            self.assert_close(self.read_csv("map.csv"), [["x0", "x1"], *want])
        (found,) = self.result_of("cmace", *flags, "map.npy", "--dtype", "f32")["scenes"]
        self.assert_close(list(read_npy(self.folder / "map.npy")), ["f", want], 1e-7)
        self.assertEqual(found["matches"], [{"x": 0, "y": 1, "score": self.factor("map.npy")[1][0]}])

    def test_the_map_has_each_windows_own_score(self):
        windows = [
            [self.pixels[(y + i // WIDTH) * SCENE_WIDTH + x + i % WIDTH] for i in range(WIDTH * HEIGHT)]
            for y in range(SCENE_HEIGHT - HEIGHT + 1)
            for x in range(SCENE_WIDTH - WIDTH + 1)
        ]
        self.write("windows.npy", npy_bytes("d", windows))
        for kind in ("cmace", "mace"):
            self.result_of(*TRAIN, "--filter", kind, "--save", "model")
            self.result_of("search", "model", "scene.pgm", "--score-map", "map.npy")
            want = self.result_of("apply", "model", "windows.npy")["result"]
            self.assert_close([*itertools.chain(*self.factor("map.npy"))], want, atol=1e-9)

    def test_separation_keeps_matches_apart(self):
        for separation, count in ((15, 2), (16, 1)):
            flags = ["--peaks", 2, "--separation", separation]
            (scene,) = self.result_of("search", "model", "scene.pgm", *flags)["scenes"]
            self.assertEqual(len({(17, 3), (2, 15)} & {*corners(scene)}), count)

    def test_scenes_of_different_sizes_in_a_table_and_a_summary(self):
        self.write("=one.pgm", pgm(scene_with({(25, 15): 1}), SCENE_WIDTH))
        run = self.run_program("search", "model", "=one.pgm", "ann/2.pgm", "--matches", "m.csv")
        want = [["", "x", "y", "score"], ["'=one.pgm", 25, 15, 1], ["ann/2.pgm", 0, 0, 1]]
        self.assert_close(self.read_csv("m.csv"), want, atol=1e-9)
        lines = ["   Score   X   Y  Scene", "1.000000  25  15  =one.pgm", "1.000000   0   0  ann/2.pgm"]
        self.assertEqual(
            run.stdout.splitlines(), ["Searched 2 scenes with a filter of 6 x 5 pixels", "", *lines]
        )

    def test_a_scene_is_cropped_and_resized_by_the_flags_of_search_alone(self):
        (scene,) = self.result_of("search", "model", "scene.pgm", "--crop", "10,1,20,10")["scenes"]
        self.assertEqual((corners(scene), scene["width"]), ([(7, 2)], 20))
        result = self.result_of(*TRAIN, "--resize", "3x3", "--search", "scene.pgm")
        self.assertEqual((result["width"], result["scenes"][0]["width"]), (3, SCENE_WIDTH))
        self.assertIn("the scenes are not", result["stderr"])


class Refusals(SearchTest):
    def test_scenes_and_flags(self):
        search = ["search", "model", "scene.pgm"]
        self.write("small.pgm", pgm([0] * 28, 7))
        self.assert_fails([*search, "small.pgm", "--matches", "m.csv"], '"small.pgm" is 7 x 4', "6 x 5")
        self.assertFalse((self.folder / "m.csv").exists())
        self.assert_fails([*search, "absent.png"], "absent.png")
        self.assert_fails([*search, "ann", "--score-map", "m.npy"], "one scene, but there are 4")
        self.assert_fails([*search, "--resize", "400x400", "--memory", "1M"], "--memory")
        for flag in ("--peaks", "--separation"):
            self.assert_fails([*search, flag, 0], flag, "from 1 up")
            self.assert_fails([*TRAIN, flag, 2], f"{flag} needs --search")
        self.assert_fails(["apply", "model", "--search", "scene.pgm"], "paraxis search MODEL SCENE")

    def test_no_input_is_replaced(self):
        self.write("scene.npy", pgm(self.pixels, SCENE_WIDTH))
        self.write("model.npy", (self.folder / "model").read_bytes())
        for name in ("scene.npy", "model.npy"):
            self.assert_fails(["search", "model.npy", "scene.npy", "--score-map", name], "input file")
        self.assert_fails([*TRAIN, "--search", "scene.npy", "--matches", "scene.npy"], "input file")

    def test_models_that_cannot_search(self):
        self.assert_fails([*TRAIN, "--project", 8, "--search", "scene.pgm"], "--project")
        self.result_of(*TRAIN, "--project", 8, "--save", "model")
        self.assert_fails(["search", "model", "scene.pgm"], "random_projection")
        self.pca("points.csv", "--save", "model")
        self.assert_fails(["search", "model", "scene.pgm"], 'this model is "pca"')


if __name__ == "__main__":
    main()
