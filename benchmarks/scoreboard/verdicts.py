"""A row against its peers and its targets."""

from scoreboard.results import Condition, Peer, Row
from scoreboard.units import TIMES


def best_peer(row: Row) -> Peer | None:
    return min(row.peers, key=lambda peer: peer.seconds, default=None)


def ratio_of(row: Row) -> float | None:
    peer = best_peer(row)
    return peer.seconds / row.seconds if peer else None


def is_void(row: Row) -> bool:
    """Any peer's handicap counts, since without it that one might have been the fastest."""
    return any(peer.handicap for peer in row.peers)


def has_rival(row: Row) -> bool:
    return any(not peer.is_ours for peer in row.peers)


def is_loss(row: Row) -> bool:
    return any(not peer.is_ours and peer.seconds < row.seconds for peer in row.peers)


def targets_of(row: Row) -> list[Condition]:
    if row.target_ratio is None:
        return row.conditions
    ratio = ratio_of(row)
    is_met = None if ratio is None or is_void(row) else ratio >= row.target_ratio
    return [Condition(f"{row.target_ratio:g}{TIMES}", is_met), *row.conditions]


def verdict_of(row: Row) -> str:
    """One of "yes", "no" and "unknown", or nothing for a row without targets."""
    verdicts = {target.is_met for target in targets_of(row)}
    if not verdicts:
        return ""
    if False in verdicts:
        return "no"
    return "unknown" if None in verdicts else "yes"
