"""What the commands that play many games share."""

import os
import signal
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.pool import Pool
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

INTERRUPTED = 130


def at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"it must be a whole number, 1 or more, not {text!r}")
    return int(text)


@contextmanager
def working_on(total: int, unit: str = " games", worth_a_pool: int = 200) -> Iterator[tuple[Pool | None, Any]]:
    """A pool if it is worth one, and a progress bar."""
    with ExitStack() as stack:
        pool = None
        if total >= worth_a_pool and (os.cpu_count() or 1) > 1:
            # Ctrl-C reaches the pool's processes too, and each would print a traceback.
            with suppress(OSError):  # where there are no semaphores, one core will do
                pool = stack.enter_context(Pool(initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)))
        try:
            yield pool, stack.enter_context(tqdm(total=total, unit=unit, leave=False, disable=None))
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=INTERRUPTED) from None
