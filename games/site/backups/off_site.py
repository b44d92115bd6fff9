"""The other place to which daily backups go: a folder, or a bucket of any service that speaks S3."""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from games.site.backups import BackupError
from games.site.backups.files import Progress, written_whole

logger = logging.getLogger(__name__)

SENT = re.compile(r"daily-(?P<day>\d{4}-\d\d-\d\d)-\d{6}-(?P<site>[0-9a-f]{8})\.zip")
SECONDS_TO_CONNECT, SECONDS_TO_READ = 10, 60


class Folder:
    def __init__(self, address: str) -> None:
        self.path = Path(address)

    def put(self, file: Path, name: str) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file.open("rb") as source, written_whole(self.path / name) as target:
            shutil.copyfileobj(source, target)

    def sizes(self) -> dict[str, int]:
        return {file.name: file.stat().st_size for file in self.path.glob("*.zip")}

    def remove(self, name: str) -> None:
        (self.path / name).unlink()


class Bucket:
    def __init__(self, address: str) -> None:
        import boto3  # it takes half a second and 30 MB, and most processes have no use for it
        from botocore.config import Config

        # Left to find its own, the library would ask the network for credentials.
        if not (settings.S3["aws_access_key_id"] and settings.S3["aws_secret_access_key"]):
            raise BackupError("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to the bucket's key")
        self.name, _, path = address[len("s3://") :].partition("/")
        self.prefix = path.strip("/") and f"{path.strip('/')}/"
        config = Config(
            connect_timeout=SECONDS_TO_CONNECT,
            read_timeout=SECONDS_TO_READ,
            retries={"mode": "standard", "total_max_attempts": 3},
            # Many services other than Amazon's refuse the newer checksums. A zip has its own.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        self.client: Any = boto3.Session().client("s3", config=config, **settings.S3)

    def put(self, file: Path, name: str) -> None:
        self.client.upload_file(str(file), self.name, self.prefix + name)

    def get(self, name: str, target: IO[bytes], progress: Progress) -> None:
        size = self.client.head_object(Bucket=self.name, Key=self.prefix + name)["ContentLength"]
        with progress.step("Downloading the backup.", size) as bar:
            self.client.download_fileobj(self.name, self.prefix + name, target, Callback=bar.update)

    def sizes(self) -> dict[str, int]:
        pages = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.name, Prefix=self.prefix, Delimiter="/"
        )
        found = (each for page in pages for each in page.get("Contents", []))
        return {each["Key"].removeprefix(self.prefix): each["Size"] for each in found if each["Key"].endswith(".zip")}

    def remove(self, name: str) -> None:
        self.client.delete_object(Bucket=self.name, Key=self.prefix + name)


def is_a_bucket(address: str) -> bool:
    return address.lower().startswith("s3://")


@contextmanager
def _failing_plainly() -> Iterator[None]:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError, OSError, ValueError) as error:
        raise BackupError(" ".join(str(error).split()).rstrip(".")) from None


def _place(address: str) -> Folder | Bucket:
    return Bucket(address) if is_a_bucket(address) else Folder(address)


def send(file: Path, name: str, site: str, days_kept: int) -> None:
    """It then removes this site's copies but for the last few days', and never anything else."""
    with _failing_plainly():
        place = _place(settings.BACKUP_URL)
        place.put(file, name)
    try:
        with _failing_plainly():
            ours = [found for found in map(SENT.fullmatch, place.sizes()) if found and found["site"] == site]
            kept_days = sorted({found["day"] for found in ours})[-days_kept:]
            for found in ours:
                if found["day"] not in kept_days:
                    place.remove(found[0])
    except BackupError as error:  # a key that can only add is a fair choice
        logger.warning("Older backups are left at UNO_BACKUP_URL: %s", error)


def sizes_at(address: str) -> dict[str, int]:
    with _failing_plainly():
        return _place(address).sizes()


def fetch(address: str, target: IO[bytes], progress: Progress) -> None:
    folder, _, name = address.rpartition("/")
    with _failing_plainly():
        Bucket(folder).get(name, target, progress)


def is_on_the_sites_disk() -> bool:
    """A copy there has not left the machine, unless another program takes it on."""
    if not settings.BACKUP_URL or is_a_bucket(settings.BACKUP_URL):
        return False
    try:
        return bool(Path(settings.BACKUP_URL).stat().st_dev == settings.DATA_DIR.stat().st_dev)
    except OSError:
        return False
