"""A line in a box of 100 by 100, which the page stretches."""

from collections.abc import Sequence
from typing import NamedTuple


class Line(NamedTuple):
    points: str
    area: str  # the same, closed along the floor
    low: int
    high: int


def line(values: Sequence[int], low: int, high: int, length: int) -> Line:
    """`length` values fill the width."""
    across, up = max(1, length - 1), max(1, high - low)
    points = " ".join(f"{100 * x / across:.2f},{100 - 100 * (y - low) / up:.1f}" for x, y in enumerate(values))
    return Line(points, f"0,100 {points} {100 * (len(values) - 1) / across:.2f},100", low, high)
