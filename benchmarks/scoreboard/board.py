"""The tables of the workloads: against peers, on each back end, and in detail."""

import re
from collections import defaultdict

from scoreboard import units
from scoreboard.limits import limit_of
from scoreboard.markdown import bold, section, table, table_of_used_columns
from scoreboard.results import Row
from scoreboard.verdicts import best_peer, has_rival, is_loss, is_void, targets_of, verdict_of

PLACES = {
    "serial": "Serial",
    "cpu": "OpenMP",
    "gpu": "CUDA, resident",
    "gpu_from_host": "CUDA, from the host",
    "gpu_slow_fp64": "CUDA, slow-FP64 kernels",
}


def summary_of(rows: list[Row]) -> str:
    def names(title: str, chosen: list[Row]) -> str:
        return f"- {bold(title)}: {', '.join(f'`{row.name}`' for row in chosen)}." if chosen else ""

    compared = [row for row in rows if has_rival(row) and not is_void(row)]
    losses = [row for row in compared if is_loss(row)]
    verdicts = [verdict for row in rows if (verdict := verdict_of(row))]
    wins = len(compared) - len(losses)
    lines = [
        f"- paraxis is the faster in {wins} of {len(compared)} rows with a peer." if compared else "",
        names("Slower than a peer", losses),
        f"- {verdicts.count('yes')} of {len(verdicts)} rows with targets meet them all." if verdicts else "",
        names("Short of a target", [row for row in rows if verdict_of(row) == "no"]),
    ]
    return "\n".join(filter(None, lines))


def board_line(row: Row) -> list[str]:
    peer, limit, verdict = best_peer(row), limit_of(row), verdict_of(row)
    against = [", ".join(f"{name} is absent" for name in dict.fromkeys(row.absent)), "", ""]
    peer_error = ""
    if peer:
        ratio = units.times(peer.seconds / row.seconds) + (", void" if is_void(row) else "")
        against = [peer.name, units.duration(peer.seconds), bold(ratio, is_loss(row))]
        if peer.error is not None:
            peer_error = units.error(peer.error)
        elif row.inertia_ratio is None and not row.name.startswith("vectors/"):  # Those are judged apart.
            peer_error = "the reference"
    return [
        f"`{row.name}`",
        units.duration(row.seconds),
        *against,
        "" if row.inertia_ratio is None else f"{row.inertia_ratio:.4f}",
        "; ".join(bold(target.text, target.is_met is False) for target in targets_of(row)),
        bold("NO") if verdict == "no" else verdict,
        f"{units.percent(limit.seconds / row.seconds)} of {limit.bound}" if limit else "",
        units.error(row.error),
        peer_error,
        units.memory(row.peak_bytes),
    ]


def board_section(rows: list[Row]) -> str:
    if not rows:
        return ""
    headings = (
        "Row,Ours,Best peer,Its time,Ratio,Our inertia over its,Target,Met,Share of the limit,Our error,"
        "Its error,Peak memory"
    )
    return section(
        "Scoreboard",
        summary_of(rows),
        "The ratio is the peer's time over ours. Bold marks a loss or a missed target.",
        table_of_used_columns(headings.split(","), map(board_line, rows)),
    )


def workload_of(row: Row) -> str:
    """Its name, less the parts that say where it runs or against what."""
    return re.sub(r"/(serial|cpu|gpu|resident|from_host|no_fp64_tensor|numpy|eigen)(?=/|$)", "", row.name)


def back_ends_section(rows: list[Row]) -> str:
    workloads: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        workloads[workload_of(row)].setdefault(row.place, row)
    places = [place for place in PLACES if any(row.place == place for row in rows)]
    lines = [
        [f"`{name}`", *(units.duration(on[at].seconds / on[at].steps) if at in on else "" for at in places)]
        for name, on in workloads.items()
        if len(on) > 1 and on.keys() & {"serial", "gpu_slow_fp64"}
    ]
    if not lines:
        return ""
    return section(
        "Back ends side by side",
        "k-means is given for one step; from the host, a fit's steps share one transfer.",
        table(["Workload", *(PLACES[place] for place in places)], lines),
    )


def detail_line(row: Row) -> list[str]:
    slower = [peer for peer in row.peers if peer is not best_peer(row)]
    notes = [
        *row.notes,
        *(
            f"{peer.name} takes {units.duration(peer.seconds)}, error {units.error(peer.error or 0)}"
            for peer in slower
        ),
        *dict.fromkeys(peer.handicap for peer in row.peers if peer.handicap),
        *(f"{name} is absent" for name in dict.fromkeys(row.absent)),
    ]
    work = [units.size(row.work.bytes), units.flops(row.work.flops)] if row.work.bytes else ["", ""]
    return [f"`{row.name}`", *work, "; ".join(notes)]


def details_section(rows: list[Row]) -> str:
    if not rows:
        return ""
    return section(
        "Each row's work",
        table_of_used_columns(["Row", "Least bytes", "Least flops", "Notes"], map(detail_line, rows)),
    )
