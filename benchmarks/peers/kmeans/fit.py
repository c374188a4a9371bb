"""What every peer reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fit:
    seconds: float
    steps: int
    inertia: float  # Summed in float64, off the clock: a peer's own sum in float32 can be far out.
    description: str
    method: str = ""  # To follow its name, where it had a choice.
