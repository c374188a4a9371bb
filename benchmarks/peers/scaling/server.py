"""The requests of the rows that run the paraxis program on a large file."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from arrays import Array
from pca.reference import Answer
from scaling.big_table import BigTable

STEPS = 5

# A child's peak counts the memory of the process that started it, so a small one has to.
WITH_PEAK = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
)
LOCAL_RANKS = "mpirun --allow-run-as-root --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"


class ScalingServer:
    table: BigTable | None = None
    centroids: Array

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="paraxis-bench-")
        self.start = str(Path(self.folder.name, "start.npy"))

    def table_of(self, gigabytes: float) -> BigTable:
        rows = BigTable.rows_in(gigabytes)
        if self.table is None or self.table.rows != rows:
            self.table = BigTable(Path(self.folder.name, "table.npy"), rows, len(os.sched_getaffinity(0)))
            self.centroids = self.table.lloyd(STEPS)
            np.save(self.start, self.table.start)
        return self.table

    def run_program(self, program: str, command: str, gigabytes: str, flags: str) -> list[object]:
        table = self.table_of(float(gigabytes))
        line = [program, command, str(table.path), "--json", *flags.split()]
        if command == "kmeans":
            line += ["--init", self.start, "--max-iter", str(STEPS), "--tol", "0"]
        return self.measure(table, line)

    def run_ranks(self, program: str, command: str, gigabytes: str, ranks: str) -> list[object]:
        table = self.table_of(float(gigabytes))
        launcher = [*LOCAL_RANKS.split(), "--oversubscribe", "-n", ranks]
        return self.measure(table, [*launcher, program, command, str(table.path), self.start, str(STEPS)])

    def measure(self, table: BigTable, line: list[str]) -> list[object]:
        """The seconds of the fit and of the whole run, the error, and the peak of resident bytes."""
        began = time.perf_counter()
        done = subprocess.run([sys.executable, "-S", "-c", WITH_PEAK, *line], capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        output, peak = done.stdout.rstrip().rsplit("\n", 1)
        result = json.loads(output)
        if "centroids" in result:
            error = np.abs(result["centroids"] - self.centroids).max()
        else:
            error = table.pca.worst_error(
                Answer(np.array(result["variances"]), np.array(result["components"]))
            )
        return [result["fit_seconds"], seconds, error, 1024 * int(peak)]
