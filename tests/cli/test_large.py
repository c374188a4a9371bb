"""What only a large or slow input shows."""

import array
import os
import pty
import random
import resource

from program import ProgramTest, main, npy_header


def peak_memory():
    """In bytes, over the runs so far."""
    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


class Large(ProgramTest):
    def write_array(self, blocks, cols):
        generator = random.Random(1)
        block = array.array("f", [generator.random() for _ in range(1000 * cols)]).tobytes()
        with (self.folder / "large.npy").open("wb") as stream:
            stream.write(npy_header("f", 1000 * blocks, cols))
            for _ in range(blocks):
                stream.write(block)
        return blocks * len(block)

    def test_an_array_is_used_in_place(self):
        size = self.write_array(blocks=500, cols=100)
        self.pca("points.csv")
        program_alone = peak_memory()
        for flags in ([], ["--drop", 100], ["--missing", "drop"], ["--missing", "mean"]):
            self.assertEqual(self.pca("large.npy", "--threads", 2, *flags)["rows"], 500_000)
        self.assertLess(peak_memory() - program_alone, 1.5 * size)

    def test_progress_shows_on_a_terminal_alone(self):
        self.write_array(blocks=30, cols=400)
        args = ["large.npy", "--backend", "serial", "--simd", "baseline", "--method", "qr", "--components", 1]
        self.assertEqual(self.pca(*args)["stderr"], "")

        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        os.set_blocking(screen, False)
        self.pca(*args, stderr=terminal)
        self.assertRegex(os.read(screen, 65536), rb"\d+%")


if __name__ == "__main__":
    main()
