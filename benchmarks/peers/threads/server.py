"""Times a job on the default back end and on the serial one, in fresh processes, beside other busy ones."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

LEAST_ROUNDS = 5
LEAST_SECONDS = 1.5


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    """Each process spins while its parent lives. Unless it is bound, luck decides who must share a core."""
    spin = (
        "import os\nparent = os.getppid()\nprint(flush=True)\nwhile os.getppid() == parent: sum(range(9999))"
    )
    with ExitStack() as stack:
        for core in sorted(os.sched_getaffinity(0))[:count]:
            rival = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", spin], stdout=subprocess.PIPE)
            )
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, {core})
            assert rival.stdout is not None
            rival.stdout.readline()
        yield


class ThreadsServer:
    def compare(self, program: str, job: str, rows: str, cols: str, start: str, busy: str) -> list[float]:
        """The median seconds of the default back end and of the serial one, which take turns."""
        times: dict[str, list[float]] = {"openmp": [], "serial": []}
        answers = set()
        with busy_cores(int(busy)):
            deadline = time.monotonic() + LEAST_SECONDS
            while len(times["serial"]) < LEAST_ROUNDS or time.monotonic() < deadline:
                for backend, found in times.items():
                    command = [program, job, rows, cols, backend, start]
                    seconds, answer = subprocess.check_output(command, text=True).split()
                    found.append(float(seconds))
                    answers.add(float.fromhex(answer))
        return [*map(statistics.median, times.values()), max(answers) / min(answers) - 1]
