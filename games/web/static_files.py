"""Static files, hashed and compressed as a web process starts, so that a host has no `collectstatic` step.

One hash covers them all, and is a folder in their address: `/static/<hash>/lobby/room.js`. A module's relative imports
and a style sheet's `url()` then carry the hash too, and no file needs rewriting.
"""

import gzip
import hashlib
import logging
import os
import shutil
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage, staticfiles_storage
from django.http import HttpRequest
from django.urls import resolve
from django.utils import translation
from django.utils.encoding import filepath_to_uri
from servestatic.compress import Compressor
from servestatic.middleware import ServeStaticMiddleware

logger = logging.getLogger(__name__)

# Views at the site's root, whose answer depends on nothing but the language. `{% static %}` takes these names too.
GENERATED = ("cards.svg", "catalog.js")
# No page loads these, and they would be two thirds of the work. They keep their addresses without a hash.
NOT_COLLECTED = ["*.map", "redoc.*"]
# During an upgrade, processes of the release before still serve theirs.
MAX_COPIES = 3


class HashedFolderStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        if not self.version:
            return f"/{name}" if name in GENERATED else super().url(name)
        if name in GENERATED:
            name = f"{translation.get_language()}/{name}"
        return f"{self.base_url}{self.version}/{filepath_to_uri(name)}"  # `urljoin` is slow, and pages ask often

    @cached_property
    def version(self) -> str | None:
        """The hash, once its files are in place. Without one, files are served as they are, and revalidated."""
        if settings.DEBUG:
            return None
        try:
            return collect()
        except OSError as error:
            logger.warning("Static files will be neither compressed nor cached, since collecting failed: %s", error)
            return None


def serve_static_files(get_response: Any) -> Any:
    """servestatic's middleware, with the collected files added both with the hash and without it.

    It is asynchronous, and the others are not, so only a request for a static file is made to go through it.
    """
    files = ServeStaticMiddleware(sync_to_async(get_response))
    if version := cast(HashedFolderStorage, staticfiles_storage).version:
        for prefix in (settings.STATIC_URL, f"{settings.STATIC_URL}{version}/"):
            files.add_files(_folder_of(version), prefix)

    def middleware(request: HttpRequest) -> Any:
        return (async_to_sync(files) if request.path.startswith(settings.STATIC_URL) else get_response)(request)

    return middleware


def collect() -> str:
    """Copies the files to the data folder, where an upgrade cannot change them under a running process."""
    files = _read_static_files() | _render_generated_files()
    digests = [(name, hashlib.sha256(content).hexdigest()) for name, content in sorted(files.items())]
    version = hashlib.sha256(repr(digests).encode()).hexdigest()[:12]
    folder = _folder_of(version)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder, {name: content for name, content in files.items() if not _is_intact(folder / name, content)})
    with suppress(OSError):  # another process may be pruning too
        os.utime(folder.parent)
        for copy in sorted(settings.STATIC_CACHE_DIR.iterdir(), key=os.path.getmtime)[:-MAX_COPIES]:
            shutil.rmtree(copy)
    return version


def _folder_of(version: str) -> Path:
    return Path(settings.STATIC_CACHE_DIR, version, "files")


def _read_static_files() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*", "*~", *NOT_COLLECTED]):
            files.setdefault(Path(name).as_posix(), Path(storage.path(name)).read_bytes())
    return files


def _render_generated_files() -> dict[str, bytes]:
    request = HttpRequest()
    request.method = "GET"
    files: dict[str, bytes] = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            files |= {f"{language}/{name}": resolve(f"/{name}").func(request).content for name in GENERATED}
    return files


def _is_intact(path: Path, content: bytes) -> bool:
    """A power cut can leave a file cut short, and browsers would keep that for good."""
    zipped = Path(f"{path}.gz")
    try:
        return path.read_bytes() == content and (not zipped.exists() or gzip.decompress(zipped.read_bytes()) == content)
    except (OSError, EOFError, zlib.error):
        return False


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Each file is moved into place whole, after its compressed forms, so processes may do this at the same time."""
    if not files:
        return
    compressor = Compressor(use_brotli=False, quiet=True)  # Brotli, where it is installed, would take seconds
    with TemporaryDirectory(dir=folder.parent) as drafts:
        for name, content in files.items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(drafts, target.name)
            draft.write_bytes(content)
            compressed = compressor.compress(str(draft)) if compressor.should_compress(name) else []
            for path in map(Path, [*compressed, draft]):
                path.replace(target.with_name(path.name))
