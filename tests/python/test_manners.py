"""Threads, signals, forks and imports. What could hang or abort runs in a process of its own."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import paraxis

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import paraxis
x = np.random.default_rng(0).standard_normal((20_000, 20))
def endless_fit():
    paraxis.KMeans(50, algorithm="lloyd", n_init=10**6).fit(x)
def threads():
    return len(os.listdir("/proc/self/task"))
"""


def output_of(code):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + dedent(code)], capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_importing_loads_numpy_alone():
    code = """
    paraxis.svd(x, full_matrices=False)
    print(*{"sklearn", "scipy", "pandas", "torch"} & set(sys.modules))
    print(*{line.split()[-1] for line in open("/proc/self/maps") if "libcu" in line or "libmpi" in line})
    """
    assert output_of(code) == []


def test_ctrl_c_cancels_a_fit():
    code = """
    def interrupt_soon(stage, fraction):
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with paraxis.progress(interrupt_soon):
            endless_fit()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("cancelled", paraxis.KMeans(2).fit(x).labels_.max())
    """
    assert output_of(code) == ["cancelled", "1"]


def test_python_can_end_while_daemon_threads_fit():
    code = """
    def short_fits():
        while True:
            paraxis.svdvals(x[:200])
    paraxis.KMeans
    for work in (endless_fit, short_fits):
        threading.Thread(target=work, daemon=True).start()
    time.sleep(0.5)
    print("ended")
    """
    assert output_of(code) == ["ended"]


class EnoughError(Exception):
    pass


def test_a_fit_shows_progress_and_leaves_the_gil_to_other_threads(place, rng):
    ticks, reports, has_ended = [], [], threading.Event()

    def tick():
        while not has_ended.wait(0.001):
            ticks.append(None)

    def watch(stage, fraction):
        reports.append((stage, fraction, len(ticks)))
        if len(reports) == 4:
            raise EnoughError

    kmeans = paraxis.KMeans(50, algorithm="lloyd", n_init=10**6, device=place.device)
    x = place.put(rng.standard_normal((20_000, 20)))
    threading.Thread(target=tick).start()
    try:
        with pytest.raises(EnoughError), paraxis.progress(watch):
            kmeans.fit(x)
    finally:
        has_ended.set()
    assert all(stage and 0 <= fraction <= 1 for stage, fraction, _ in reports)
    assert reports[-1][2] - reports[0][2] > 10  # A held GIL would allow about one tick for each report.
    assert not hasattr(kmeans, "cluster_centers_")


def test_threadpoolctl_limits_the_threads():
    code = """
    from threadpoolctl import threadpool_limits
    fit = paraxis.KMeans(50, algorithm="lloyd", n_init=3).fit
    before = threads()
    with threadpool_limits(1):
        fit(x)
    print(threads() - before)
    with threadpool_limits(2):
        fit(x)
    print(threads() - before, min(len(os.sched_getaffinity(0)), 2) - 1)
    """
    alone, with_two, expected = output_of(code)
    assert (alone, with_two) == ("0", expected)


@pytest.mark.parametrize("neighbour", ["numpy", "torch"])
def test_a_fit_after_fork_and_beside_another_pool(neighbour):
    pytest.importorskip(neighbour)
    code = f"""
    import {neighbour} as neighbour
    fit = lambda: paraxis.KMeans(50, random_state=0).fit(x).inertia_
    square = neighbour.ones((900, 900))
    before, _ = fit(), square @ square
    if (child := os.fork()) == 0:
        os._exit(int(fit() != before))
    print(os.waitpid(child, 0)[1], fit() == before)
    """
    assert output_of(code) == ["0", "True"]


def test_threads_share_a_model_and_fit_their_own(place, blobs):
    x = place.put(blobs)
    shared = paraxis.KMeans(7, random_state=0, device=place.device).fit(x)

    def work(_):
        own = paraxis.KMeans(7, random_state=0, device=place.device).fit(x)
        return place.get(own.labels_), place.get(shared.predict(x))

    with ThreadPoolExecutor(4) as pool:
        for labels in pool.map(work, range(16)):
            assert_array_equal(np.stack(labels), [place.get(shared.labels_)] * 2)


def test_a_step_that_reports_no_progress_can_be_cancelled_too():
    """Nearly all of this call goes to completing U."""

    def cancel(*_):
        raise EnoughError

    with pytest.raises(EnoughError), paraxis.progress(cancel):
        paraxis.svd(np.eye(12_000, 40) + 1)
