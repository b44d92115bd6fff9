from collections.abc import Sequence
from typing import Any

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.inclusion_tag("games/parts/chart.html")
def line_chart(series: Sequence[Sequence[int]], label: str, floor: int | None = None) -> dict[str, Any]:
    """A line for each series, in a box of 100 by 100 that the page stretches."""
    low = min(map(min, series)) if floor is None else floor
    high = max(max(map(max, series)), low + 1)
    steps = max(1, max(map(len, series)) - 1)
    lines = [
        " ".join(f"{100 * x / steps:.2f},{100 * (high - y) / (high - low):.1f}" for x, y in enumerate(values))
        for values in series
    ]
    return {"lines": lines, "low": low, "high": high, "label": label}


@register.filter
def seconds(ms: int | None) -> str:
    return "–" if ms is None else f"{number_format(f'{ms / 1000:.3f}', 3)} s"  # noqa: RUF001
