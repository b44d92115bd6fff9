"""What this process alone knows of itself, and the limits that it sets on its files and its interpreter."""

import errno
import gc
import os
import sys
import time
from collections import Counter
from contextlib import ExitStack
from typing import Any

from django.urls import get_resolver

SECONDS_OF_SILENCE = 3  # a heartbeat that is this late means that no move can be made
SPARE_FILES = 8
OUT_OF_FILES = "This process has reached its limit of %(limit)s open files, so new pages cannot connect. Raise it."

counts: Counter[str] = Counter()
heartbeat_at: float | None = None  # on the monotonic clock; None in a process that serves nobody
beating_since: float | None = None  # while one is under way

open_sockets: Counter[object] = Counter()  # on this process, by user or TV


def heartbeat_is_late() -> bool:
    return heartbeat_at is not None and time.monotonic() - heartbeat_at > SECONDS_OF_SILENCE


def heartbeat_is_stuck() -> bool:
    return (since := beating_since) is not None and time.monotonic() - since > SECONDS_OF_SILENCE


if sys.platform == "win32":

    def file_limit() -> int:
        return sys.maxsize

    def raise_file_limit() -> None:
        """Windows has none for sockets."""

else:
    import resource

    def file_limit() -> int:
        soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        return sys.maxsize if soft == resource.RLIM_INFINITY else soft

    def raise_file_limit() -> None:
        """Each socket is an open file, and the usual limit is 1,024. macOS refuses its hard limit of none."""
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(file_limit(), 10_240) if hard == resource.RLIM_INFINITY else hard, hard)
        )


def is_out_of_files() -> bool:
    """The event loop drops connections without a word, so this tries whether a few more files would open."""
    with ExitStack() as opened:
        try:
            for _ in range(SPARE_FILES):
                opened.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            return error.errno in (errno.EMFILE, errno.ENFILE)
    return False


def collect_less_often() -> None:
    """At Python's own pace, collecting takes a fifth of a process's start."""
    gc.set_threshold(10_000, 10, 10)


def tune_the_interpreter(**signal: Any) -> None:
    """Call it once a process has started. A full collection stops every thread, and walks all that is not frozen."""
    _ = get_resolver().url_patterns  # which imports the rest of the site
    gc.collect()
    gc.freeze()
    # Each one walks every running game's state and views, for 70 ms at 500 tables, and only closed sockets are garbage.
    gc.set_threshold(80_000, 10, 10)
    # A thread that is back from the database waits this long for one that computes. Python's own 5 ms add up.
    sys.setswitchinterval(0.001)
