"""Writing a backup's files, which hold every hand and every login, and saying how far that has got."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from tqdm import tqdm

from games.site.backups import BackupError

CHUNK = 1024**2


class Progress(NamedTuple):
    say: Callable[[str], object] | None = None  # without it, nothing is shown

    def step(self, words: str, total: int, unit: str = "B") -> "tqdm[Any]":
        self.tell(words)
        return progress_bar(total, unit, is_shown=bool(self.say))

    def tell(self, words: str) -> None:
        if self.say:
            self.say(words)


def progress_bar(total: int, unit: str, *, is_shown: bool = True) -> "tqdm[Any]":
    """It appears only if the work takes a while, and in a log only now and then."""
    pace, delay = (0.2, 1) if sys.stderr.isatty() else (10, 10)
    return tqdm(total=total, unit=unit, unit_scale=True, delay=delay, mininterval=pace, disable=not is_shown)


SILENT = Progress()


@contextmanager
def written_whole(file: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it gets its name only once it is all on the disk."""
    handle, draft = tempfile.mkstemp(".part", f".{file.name}.", file.parent)
    try:
        with os.fdopen(handle, "w+b") as opened:
            yield opened
            opened.flush()
            os.fsync(handle)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(".part", ".", folder) as scratch:
        yield Path(scratch)


def remove_drafts(folder: Path) -> None:
    """What a killed process has left."""
    for draft in folder.glob(".*.part"):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


def copy(source: IO[bytes], target: IO[bytes], bar: "tqdm[Any]") -> None:
    while chunk := source.read(CHUNK):
        bar.update(target.write(chunk))


def need_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise BackupError(f"the disk of {folder} has {free // 10**6} MB free, and needs {size // 10**6 + 1} MB")
