"""On an installed site, `sudo unosite` works as the site's own user, who cannot reach its caller's files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


def is_under_sudo() -> bool:
    return os.name == "posix" and os.getuid() != os.geteuid()


@contextmanager
def as_the_caller() -> Iterator[None]:
    """Only for opening a file that the caller has named."""
    if not is_under_sudo():
        yield
        return
    own = os.geteuid()
    os.seteuid(os.getuid())
    try:
        yield
    finally:
        os.seteuid(own)


def hand_over(file: IO[bytes]) -> None:
    """To the person behind `sudo`, so that they can copy it to another machine."""
    if os.name == "posix" and os.geteuid() == 0 and "SUDO_UID" in os.environ:
        with suppress(PermissionError):  # a memory stick's files have no owners
            os.fchown(file.fileno(), int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))
