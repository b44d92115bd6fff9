"""One intent has one effect, however often its request is sent, and to whichever process."""

import json
import time
from base64 import urlsafe_b64encode
from datetime import timedelta
from typing import Any, Self

from cryptography.fernet import Fernet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.models import Receipt
from games.runtime.threads import release_connection

KEPT_FOR = timedelta(days=7)
LONGEST_REQUEST = timedelta(minutes=3)  # an older one with no outcome died with its process
SECONDS_BETWEEN_LOOKS = 0.05


class Intent:
    """A block that only the first of several like requests has to itself. The others wait, and get its outcome.

    If the first leaves without calling `keep`, it had no effect, and the next request is taken as the first. An outcome
    can hold a login or a token, so it is encrypted with a key that only the request itself gives.
    """

    earlier: Any = None  # the first request's outcome, when this one is a repeat
    age = timedelta()

    def __init__(self, *request: object) -> None:
        key, secret = (salted_hmac(f"intent.{use}", json.dumps(request), algorithm="sha256") for use in ("key", "box"))
        self._key, self._box = key.hexdigest(), Fernet(urlsafe_b64encode(secret.digest()))
        self._unsettled = False

    def __enter__(self) -> Self:
        while True:
            receipt, self._unsettled = Receipt.objects.get_or_create(key=self._key, defaults={"at": timezone.now()})
            self.age = timezone.now() - receipt.at
            if receipt.outcome:
                self.earlier = json.loads(self._box.decrypt(receipt.outcome))
            if receipt.outcome or self._unsettled:
                return self
            if self.age > LONGEST_REQUEST:
                Receipt.objects.filter(key=self._key, at=receipt.at, outcome="").delete()
            else:
                release_connection()
                time.sleep(SECONDS_BETWEEN_LOOKS)

    def keep(self, outcome: object) -> None:
        self._unsettled = False
        sealed = self._box.encrypt(json.dumps(outcome).encode()).decode()
        Receipt.objects.filter(key=self._key).update(outcome=sealed, at=timezone.now())

    def __exit__(self, *error: object) -> None:
        if self._unsettled:
            Receipt.objects.filter(key=self._key).delete()
