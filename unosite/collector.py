import gc
from typing import Any

from django.urls import get_resolver


def quieten_the_collector(**signal: Any) -> None:
    """Call it once a process has started. A full collection stops every thread, and walks all that is not frozen."""
    _ = get_resolver().url_patterns  # which imports the rest of the site
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)
