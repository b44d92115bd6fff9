"""One process at a time holds the ledger. It is a lease and no transaction, so a long recount locks nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.models import Pulse

LEASE = timedelta(seconds=30)


class LeaseLost(Exception):
    """This process stood still for so long that another has taken the ledger."""


class Lease:
    until: datetime | None = None

    def take(self) -> bool:
        now = timezone.now()
        Pulse.objects.get_or_create(kind=Pulse.LEDGER, defaults={"at": now})
        return self._move(Q(good_until=None) | Q(good_until__lt=now), now + LEASE)

    def renew(self) -> None:
        if not self._move(Q(good_until=self.until), timezone.now() + LEASE):
            raise LeaseLost

    def close(self) -> None:
        self._move(Q(good_until=self.until), None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        held = self.until
        try:
            with transaction.atomic():
                self.renew()
                yield
        except Exception:
            self.until = held  # the renewal was rolled back too
            raise

    def _move(self, only_if: Q, until: datetime | None) -> bool:
        moved = Pulse.objects.filter(only_if, kind=Pulse.LEDGER).update(at=timezone.now(), good_until=until)
        if moved:
            self.until = until
        return bool(moved)
