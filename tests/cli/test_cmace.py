"""The cmace command, on images small enough to score by its definition."""

import math
import random

from program import ProgramTest, main

WIDTH, HEIGHT = 6, 5
TRAIN = ["cmace", "--train", "ann/1.pgm", "ann/2.pgm"]


def picture(seed):
    source = random.Random(seed)
    return [source.randrange(256) for _ in range(WIDTH * HEIGHT)]


def pgm(pixels, width=WIDTH):
    return f"P5 {width} {len(pixels) // width} 255\n".encode() + bytes(pixels)


def two_pixel_sum(a, b, x, sigma):
    """T(a, b), with V from the one image x, whose inverse is known up to a factor."""

    def kernel(gap):
        return math.exp(-((gap / sigma) ** 2) / 2)

    inverse = [[2, -kernel(x[0] - x[1])], [-kernel(x[0] - x[1]), 2]]
    return sum(inverse[i][j] * kernel(a[i] - b[j]) for i in (0, 1) for j in (0, 1))


class CmaceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for person, first in (("ann", 0), ("bob", 20)):
            (self.folder / person).mkdir()
            for number in (1, 2, 10):
                self.write(f"{person}/{number}.pgm", pgm(picture(first + number)))


class Scores(CmaceTest):
    def test_scores_follow_the_definition(self):
        x, z = [10, 30], [25, 20]
        files = ["--train", self.write("x.pgm", pgm(x, 2)), "--test", self.write("z.pgm", pgm(z, 2)), "x.pgm"]
        expected = [two_pixel_sum(z, x, x, 15) / two_pixel_sum(x, x, x, 15), 1]
        for flags in (["--method", "direct"], ["--method", "factored"], ["--backend", "serial"]):
            self.assert_close(self.result_of("cmace", *files, "--sigma", 15, *flags)["scores"], expected)
        self.assert_close(self.result_of("cmace", *files)["sigma"], (4 / 6) ** 0.2 * math.sqrt(200))

    def test_training_images_score_their_targets(self):
        for flags in ([], ["--filter", "mace"], ["--project", 12], ["--resize", "4x3", "--crop", "1,0,5,5"]):
            result = self.result_of(
                *TRAIN, "--train-impostors", "bob/1.pgm", "--test", "ann/2.pgm", "bob/1.pgm", *flags
            )
            self.assert_close(result["scores"], [1, 0], atol=1e-10)
            self.assertEqual(result["sigma"] is None, "mace" in flags)
        self.assertEqual((result["width"], result["height"]), (4, 3))

    def test_a_folder_gives_its_images_in_natural_order(self):
        self.write("ann/3.PGM", pgm(picture(3)))
        self.write("ann/notes.txt", "not an image")
        self.write("ann/._1.pgm", "left by a Mac")
        result = self.result_of(*TRAIN, "--test", "ann")
        self.assertEqual(result["files"], ["ann/1.pgm", "ann/2.pgm", "ann/3.PGM", "ann/10.pgm"])
        self.assertIn('left out "notes.txt"', result["stderr"])

    def test_impostors_give_the_curve(self):
        flags = [*TRAIN, "--test", "ann/1.pgm", "ann/2.pgm", "--impostors", "bob", "--false-accept-rate", 0]
        result = self.result_of(*flags)
        self.assertEqual((result["auc"], result["equal_error_rate"], result["true_accept_rate"]), (1, 0, 1))
        self.assertEqual((result["threshold"], len(result["impostor_scores"])), (min(result["scores"]), 3))
        summary = self.run_program(*flags).stdout
        self.assertIn("Against 3 impostors: AUC 1.0000, equal error rate 0.00%", summary)
        self.assertIn(" 1.000000  ann/2.pgm\n", summary)

    def test_an_unfair_trial_is_a_warning(self):
        flags = ["--test", "ann", "--impostors", "bob", "./ann/10.pgm", "--false-accept-rate", 0.01]
        training, shared, few = self.result_of(*TRAIN, *flags)["warnings"]
        self.assertRegex(training, '^--test holds training images.*"ann/1.pgm", "ann/2.pgm"$')
        self.assertRegex(shared, '^--impostors holds images of --test.*"./ann/10.pgm"$')
        self.assertIn("too low to measure on 4 impostors", few)

    def test_shifts_find_a_moved_image(self):
        flat, moved = [50] * WIDTH * HEIGHT, [50] * WIDTH * HEIGHT
        flat[14:16] = moved[9:11] = [200, 120]
        files = ["--train", self.write("a.pgm", pgm(flat)), "--test", self.write("b.pgm", pgm(moved))]
        self.assertLess(self.result_of("cmace", *files)["scores"][0], 0.9)
        self.assert_close(self.result_of("cmace", *files, "--shifts", 1)["scores"], [1], atol=1e-10)

    def test_noise_is_seeded_and_spares_the_training_images(self):
        def score(*flags):
            return self.result_of(*TRAIN, "--test", "ann/1.pgm", "--noise-db", *flags)["scores"][0]

        self.assertLess(score(-3), score(30))
        self.assertLess(score(30), 1)
        self.assertEqual(score(10), score(10, "--seed", 0))
        self.assertNotEqual(score(10), score(10, "--seed", 1))

    def test_a_repeated_image_is_a_warning(self):
        self.write("copy.pgm", pgm(picture(1)))
        result = self.result_of(*TRAIN, "copy.pgm", "--test", "copy.pgm")
        self.assert_close(result["scores"], [1], atol=1e-10)
        self.assertRegex(result["warnings"][0], 'no weight: "copy.pgm"$')


class Refusals(CmaceTest):
    def test_usage(self):
        self.assert_fails(["cmace", "--test", "ann"], "needs --train")
        self.assert_fails([*TRAIN, "--impostors", "bob"], "needs --test")
        self.assert_fails([*TRAIN, "--project", 4, "--shifts", 1], "--shifts cannot go with --project")
        for flag, values in {
            "--sigma": (0, -1, "nan", "inf"),
            "--crop": ("1,2,3", "0,0,0,4", "1,2,3,4,5"),
            "--resize": ("32", "0x4", "20000x20000"),
            "--project": (0, 31),
            "--noise-db": ("loud",),
            "--false-accept-rate": (5, 0.1),
        }.items():
            for value in values:
                self.assert_fails([*TRAIN, flag, value], flag)

    def test_bad_images_are_named(self):
        (self.folder / "empty").mkdir()
        for name, part in [
            (self.write("wide.pgm", pgm(picture(1), 10)), 'is 10 x 3 pixels, but "ann/1.pgm" is 6 x 5'),
            (self.write("half.pgm", pgm(picture(1))[:25]), "cut short"),
            ("points.csv", "not a BMP"),
            ("absent.png", "cannot open"),
            ("empty", "holds no BMP"),
        ]:
            self.assert_fails([*TRAIN, "--test", name], "--test", f'"{name}"', part)
        self.assert_fails([*TRAIN, "--crop", "2,2,6,5"], '"ann/1.pgm"', "does not lie within")

    def test_images_that_no_filter_can_learn_are_named(self):
        black = self.write("black.pgm", pgm([0] * WIDTH * HEIGHT))
        copy = self.write("copy.pgm", pgm(picture(2)))
        self.assert_fails([*TRAIN, "--train-impostors", copy], '"copy.pgm" repeats "ann/2.pgm"')
        self.assert_fails([*TRAIN, "--train-impostors", "./ann/2.pgm"], 'both hold "./ann/2.pgm"')
        self.assert_fails([*TRAIN, "--filter", "mace", "--project", 1], "cannot meet 2 targets with 1 value")
        self.assert_fails([*TRAIN, black, "--filter", "mace"], '"black.pgm" is blank')
        self.assert_fails(["cmace", "--train", black, "--sigma", 10], 'blank: "black.pgm"')


if __name__ == "__main__":
    main()
