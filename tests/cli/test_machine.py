"""Which cores and GPUs a run takes."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from program import PROGRAM, ProgramTest, main
from test_ranks import LOCAL, MPIRUN

FAKE_GPUS = os.environ.get("PARAXIS_FAKE_GPUS")
CORES = os.sched_getaffinity(0)


class MachineTest(ProgramTest):
    def mpirun(self, ranks, *flags):
        if not MPIRUN or not shutil.which(MPIRUN):
            self.skipTest("mpirun is absent")
        return [MPIRUN, *LOCAL, "--timeout", "100", "-n", str(ranks), *flags]


class Cores(MachineTest):
    def threads_after_reading(self, launcher, cores=CORES):
        """The cores of each of a run's threads, once it has read and fitted nothing but a long table."""
        self.table("a,b\n" + "1.5,2\n3,4.25\n" * 200_000)
        os.mkfifo(self.folder / "start.csv")
        command = [*launcher, PROGRAM, "kmeans", "table.csv", "--init", "start.csv"]
        environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
        with subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        ) as run:
            with (self.folder / "start.csv").open("w") as start:  # It opens when the table has been read.
                process = run.pid
                if launcher:
                    process = int(Path(f"/proc/{process}/task/{process}/children").read_text())
                time.sleep(0.05)
                threads = sorted(int(task.name) for task in Path(f"/proc/{process}/task").iterdir())
                found = [os.sched_getaffinity(thread) for thread in [process, *set(threads) - {process}]]
                start.write("a,b\n1,2\n3,4\n")
            self.assertEqual(run.wait(), 0)
        (self.folder / "start.csv").unlink()
        return found

    def test_the_readers_keep_to_the_affinity(self):
        one = {min(CORES)}
        self.assertEqual(self.threads_after_reading([], one), [one])

    def test_only_a_binding_that_was_asked_for_holds(self):
        self.assertEqual(self.threads_after_reading(self.mpirun(1))[0], CORES)
        bound = self.threads_after_reading(self.mpirun(1, "--bind-to", "hwthread"))
        self.assertEqual([len(cores) for cores in bound], [1])


class Gpus(MachineTest):
    def run_on(self, cards, launcher=(), **more):
        if not FAKE_GPUS:
            self.skipTest("built without CUDA")
        settings = {"LD_PRELOAD": FAKE_GPUS, "FAKE_GPUS": cards, **more}
        command = [*launcher, "env", *(f"{name}={value}" for name, value in settings.items()), PROGRAM]
        run = subprocess.run(
            [*command, "pca", "points.csv", "--backend", "cuda"],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        self.assertEqual(run.returncode, 1, run.stderr)
        return run.stderr, sorted(map(int, re.findall(r"context on GPU (\d)", run.stderr)))

    def test_a_card_that_cannot_be_used_is_not_available(self):
        said, contexts = self.run_on("61")
        self.assertIn("no usable GPU: GPU 0 has compute capability 6.1", said)
        self.assertEqual(contexts, [])
        self.assertIn("built for other GPUs", self.run_on("90", FAKE_GPUS_LACK_KERNELS=1)[0])

    def test_a_rank_opens_a_context_only_on_its_own_card(self):
        for cards, expected in (("90 90 90", [0, 1, 2]), ("52 80 80", [1, 1, 2])):
            said, contexts = self.run_on(cards, self.mpirun(3))
            self.assertIn("this GPU is a fake", said)
            self.assertEqual(contexts, expected)


if __name__ == "__main__":
    main()
