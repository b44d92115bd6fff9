import gc
from typing import Any

from django.urls import get_resolver


def collect_less_often() -> None:
    """At Python's own pace, collecting takes a fifth of a process's start."""
    gc.set_threshold(10_000, 10, 10)


def quieten_the_collector(**signal: Any) -> None:
    """Call it once a process has started. A full collection stops every thread, and walks all that is not frozen."""
    _ = get_resolver().url_patterns  # which imports the rest of the site
    gc.collect()
    gc.freeze()
    collect_less_often()
