"""Times each side of a call in a process of its own, so that none inherits another's threads or warmth."""

import multiprocessing
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from calls.call import Call, Clocked, Input, Judge, Side

Answer = TypeVar("Answer")


@dataclass
class Timing:
    side: str
    cold: float
    warm: float
    error: float


@dataclass
class Row:
    interface: str
    call: str
    input: str
    tolerance: float
    ours: Timing
    peers: list[Timing]

    def best_peer(self, is_cold: bool = False) -> Timing | None:
        """Of those with the right answer."""
        right = (peer for peer in self.peers if peer.error <= self.tolerance)
        return min(right, key=lambda peer: peer.cold if is_cold else peer.warm, default=None)


def in_child(work: Callable[[], Answer]) -> Answer | None:
    """Nothing if it raises an exception, which is printed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()))
    child.start()
    sender.close()
    try:
        answer: Answer = receiver.recv()
    except EOFError:
        return None
    finally:
        child.join()
    return answer


def clocked(work: Callable[[], Any]) -> Clocked:
    start = time.perf_counter()
    result = work()
    return result if isinstance(result, Clocked) else Clocked(time.perf_counter() - start, result)


def time_side(name: str, side: Side, x: Any, judge: Judge, seconds: float) -> Timing:
    """A side whose first call takes over ten times `seconds` is not called again."""
    work = side(x)
    cold, result = clocked(work)
    times: list[float] = []
    end = time.perf_counter() + seconds
    while cold < 10 * seconds and (len(times) < 3 or time.perf_counter() < end):
        times.append(clocked(work).seconds)
    return Timing(name, cold, statistics.median(times or [cold]), float(judge(x)(result)))


def measure(interface: str, call: Call, given: Input, seconds: float) -> Row:
    x = given.draw()
    sides = {"paraxis": call.ours, **call.peers}
    ours, *peers = (in_child(partial(time_side, *side, x, call.judge, seconds)) for side in sides.items())
    if ours is None:
        raise SystemExit(f"{call.name} failed on {given}")
    row = Row(interface, call.name, str(given), call.tolerance(given), ours, [peer for peer in peers if peer])
    if call.is_inertia:
        least = min(each.error for each in (ours, *row.peers))
        for each in (ours, *row.peers):
            each.error = each.error / least - 1
    return row
