"""Whole runs of the program on CSV files, beside pandas and the quickest Python for the job."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn.cluster
import sklearn.decomposition
import sklearnex.cluster
import torch

from calls import functions, judges
from calls.call import SQUARES, SYMMETRIC, TABLES, WIDE, Call, Clocked, Input, Judge, Side, against
from calls.judges import CLUSTERS
from calls.library import bidiagonal, tridiagonal
from calls.measure import clocked


def seconds_to_run(command: list[str]) -> Clocked:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=True)
    return Clocked(time.perf_counter() - start, done.stdout)


class Files:
    """Each input is written once, in full precision, whichever side first needs it."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.python_start = min(seconds_to_run([sys.executable, "-c", "import pandas"])[0] for _ in range(3))

    def of(self, x: Any) -> Path:
        path = self.folder / f"{x.shape[0]}x{x.shape[1]}_{x.sum():.9g}.csv"
        if not path.exists():
            pd.DataFrame(x).add_prefix("v").to_csv(path, index=False)
        return path

    def run(self, *words: object) -> Clocked:
        """Its JSON is parsed off the clock."""
        seconds, output = seconds_to_run([self.program, *map(str, words), "--json"])
        return Clocked(seconds, json.loads(output))

    def as_script(self, work: Callable[[], Any]) -> Callable[[], Clocked]:
        """A script would first start Python and import pandas. Its other imports are not charged."""

        def run() -> Clocked:
            seconds, result = clocked(work)
            return Clocked(self.python_start + seconds, result)

        return run

    def ours(self, line: str, read: Callable[[Any], Any]) -> Side:
        def run(path: Path) -> Clocked:
            command, *flags = line.split()
            seconds, found = self.run(command, path, *flags)
            return Clocked(seconds, read(found))

        return lambda x: partial(run, self.of(x))

    def theirs(self, jobs: dict[str, Callable[[Any], Any]]) -> dict[str, Side]:
        def side(job: Callable[[Any], Any], engine: str) -> Side:
            def work(path: Path) -> Any:
                return job(pd.read_csv(path, engine=engine).to_numpy())

            return lambda x: self.as_script(partial(work, self.of(x)))

        readers = {"pandas": "c", "PyArrow": "pyarrow"}
        return {
            f"{reader}, {name}": side(job, engine)
            for name, job in jobs.items()
            for reader, engine in readers.items()
        }

    def applied(self, x: Any) -> Callable[[], Clocked]:
        model, out = self.folder / "model.safetensors", self.folder / "scores.npy"
        self.run("pca", self.of(x), "--components", 3, "--save", model)
        return lambda: Clocked(self.run("apply", model, self.of(x), "--out", out).seconds, np.load(out))

    def applied_by_sklearn(self, x: Any) -> Callable[[], Any]:
        model, path = sklearn.decomposition.PCA(3).fit(x), self.of(x)

        def run() -> Any:
            np.save(
                self.folder / "scores.npy",
                scores := model.transform(pd.read_csv(path, engine="pyarrow").to_numpy()),
            )
            return scores

        return self.as_script(run)


def rows(files: Files) -> Iterator[Call]:
    def call(
        line: str,
        inputs: Sequence[Input],
        judge: Judge,
        key: str | Callable[[Any], Any],
        jobs: dict[str, Any],
    ) -> Call:
        read = (lambda found: np.array(found[key])) if isinstance(key, str) else key
        return Call(
            line, inputs, judge, files.ours(line, read), files.theirs(jobs), line.startswith("kmeans")
        )

    figures = ("mean", "sd", "min", "q1", "median", "q3", "max")
    jobs: dict[str, Any] = {"NumPy": lambda x: (functions.described(x), np.corrcoef(x.T))[0]}
    yield call(
        "stats", TABLES, against(functions.described), lambda found: [found[key] for key in figures], jobs
    )
    odd = functions.odd_by_quartiles
    yield call(
        "outliers",
        TABLES,
        functions.same_rows(odd),
        lambda found: np.array(found["outliers"]) - 1,
        {"NumPy": odd},
    )
    jobs = {"scikit-learn": lambda x: sklearn.decomposition.PCA().fit(x).explained_variance_}
    yield call("pca", (*TABLES, WIDE), judges.variances, "variances", jobs)
    jobs = {"NumPy": np.linalg.svdvals, "MKL": lambda x: torch.linalg.svdvals(torch.from_numpy(x))}
    yield call("svd", SQUARES, against(np.linalg.svdvals), "singular_values", jobs)
    jobs = {"NumPy": np.linalg.eigvalsh, "MKL": lambda x: torch.linalg.eigvalsh(torch.from_numpy(x))}
    yield call("eigh", SYMMETRIC, against(np.linalg.eigvalsh), lambda found: found["eigenvalues"][::-1], jobs)
    for line, inputs, reduce in (("bidiag", SQUARES, bidiagonal), ("tridiag", SYMMETRIC, tridiagonal)):
        judge = against(
            partial(lambda x, way: np.abs(way(x)[:5]), way=reduce), lambda found: np.abs(found[:5])
        )
        yield call(line, inputs, judge, "diagonal", {"LAPACK": reduce})
    jobs = {"NumPy": lambda x: np.linalg.lstsq(x[:, 1:], x[:, 0])[0]}
    yield call("lstsq --target v0", TABLES, functions.least_squares, "coefficients", jobs)
    jobs = {
        name + suffix: partial(
            lambda x, peer, starts: peer(CLUSTERS, n_init=starts, random_state=0).fit(x).cluster_centers_,
            peer=peer,
            starts=starts,
        )
        for name, peer in (("scikit-learn", sklearn.cluster.KMeans), ("oneDAL", sklearnex.cluster.KMeans))
        for suffix, starts in (("", "auto"), (", ten starts", 10))
    }
    yield call(f"kmeans -k {CLUSTERS}", TABLES, judges.inertia, "centroids", jobs)
    yield Call(
        "apply", TABLES, judges.scores, files.applied, {"PyArrow, scikit-learn": files.applied_by_sklearn}
    )


def calls(program: str, folder: Path) -> list[Call]:
    return list(rows(Files(program, folder)))
