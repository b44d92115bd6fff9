"""Web Push. A subscription's endpoint is user input, so it is checked when stored and again when used."""

import base64
import hashlib
import logging
import re
import time
from datetime import datetime, timedelta
from functools import cache, lru_cache
from http import HTTPStatus
from urllib.parse import urlsplit

import requests
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import parse_http_date_safe
from py_vapid import Vapid

from unosite.accounts.models import ServiceState, Subscription

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
SECONDS_TO_REUSE_A_TOKEN = 6 * 3600
LONGEST_WAIT_SECONDS = 24 * 3600
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
BUSY = (HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.TOO_MANY_REQUESTS)  # the first is how Windows throttles
PUBLIC_DOMAIN = re.compile(
    r"([\w-]+\.)+(?!(local|localhost|localdomain|lan|home|corp|internal|arpa|test|example|invalid)$)[a-z][\w-]+",
    re.IGNORECASE | re.ASCII,
)
NOBODY = "uno@example.com"  # a real domain that takes no mail


def is_push_service(endpoint: str) -> bool:
    """One pattern over the whole address, so that no two URL parsers can disagree about its host."""
    return bool(re.fullmatch(rf"https://({settings.PUSH_SERVICES})/[\w\-./:?=%&+~]*", endpoint, re.ASCII))


def are_keys(p256dh: str, auth: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := _decode(p256dh))
        return (len(point), len(_decode(auth))) == (65, 16)
    except ValueError:
        return False


def public_key() -> str:
    point = _vapid().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


class NotBefore(OSError):
    """A push service has said when to try again."""

    def __init__(self, time: datetime) -> None:
        super().__init__(f"the push service asks to wait until {time:%H:%M:%S} UTC")
        self.time = time


def send(subscription: Subscription, text: str, *, topic: str, urgent: bool, kept_for: timedelta) -> None:
    """Raises OSError if it is worth trying again. For a phone that is off, a service keeps a topic's last push."""
    # Imported here, since it brings in all of aiohttp, and most processes never push.
    from pywebpush import WebPusher

    if not is_push_service(subscription.endpoint):
        Subscription.objects.filter(pk=subscription.pk).delete()
        return
    if subscription.not_before and subscription.not_before > timezone.now():
        raise NotBefore(subscription.not_before)
    audience = f"https://{urlsplit(subscription.endpoint).netloc}"
    headers = {
        **_signature(audience, int(time.time()) // SECONDS_TO_REUSE_A_TOKEN),
        "Urgency": "high" if urgent else "normal",
        # Apple's service decodes it as base64, so its length is a multiple of four.
        "Topic": salted_hmac("accounts.push", topic).hexdigest()[:32],
    }
    device = {"endpoint": subscription.endpoint, "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth}}
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            pusher = WebPusher(device, requests_session=session)
            answer = pusher.send(text, headers, ttl=int(kept_for.total_seconds()), timeout=TIMEOUT_SECONDS)
        except requests.TooManyRedirects as redirected:
            answer = redirected.response
        except requests.RequestException as error:
            # Its own message holds the endpoint, which is as good as a password to that device.
            cause = type(error).__name__
            ServiceState.note_failure(ServiceState.Service.PUSH, cause)
            raise OSError(f"the push service cannot be reached ({cause})") from None
    if answer.status_code < HTTPStatus.MULTIPLE_CHOICES:
        ServiceState.note_success(ServiceState.Service.PUSH)
    else:
        words = f"HTTP {answer.status_code}"
        ServiceState.note_failure(ServiceState.Service.PUSH, words, is_ours=answer.status_code not in GONE)
    _heed(subscription, answer)


def _heed(subscription: Subscription, answer: requests.Response) -> None:
    status, row = answer.status_code, Subscription.objects.filter(pk=subscription.pk)
    if status in GONE:
        row.delete()
    elif status in BUSY or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        if not (later := _retry_after(answer)):
            raise OSError(f"the push service answered {status}")
        row.update(not_before=later)
        raise NotBefore(later)
    else:
        refused = status >= HTTPStatus.MULTIPLE_CHOICES
        if refused:
            logger.warning("The push service refused a notice for user %s with %s.", subscription.user_id, status)
        if refused != subscription.refused:
            row.update(refused=refused)


def _retry_after(answer: requests.Response) -> datetime | None:
    said = answer.headers.get("Retry-After", "")
    seconds = int(said[:9]) if said.isdecimal() else (parse_http_date_safe(said) or 0) - time.time()
    return timezone.now() + timedelta(seconds=min(seconds, LONGEST_WAIT_SECONDS)) if seconds > 0 else None


@lru_cache(maxsize=64)
def _signature(audience: str, period: int) -> dict[str, str]:
    """Apple asks for a new token at most once an hour, and RFC 8292 for one that lasts at most a day."""
    claims = {"aud": audience, "sub": f"mailto:{_contact()}", "exp": (period + 2) * SECONDS_TO_REUSE_A_TOKEN}
    return dict(_vapid().sign(claims))


def _contact() -> str:
    """Apple refuses a token whose subject is not at a public domain."""
    ours = (settings.SERVER_EMAIL, f"uno@{urlsplit(settings.SITE_URL).hostname}")
    return next((address for address in ours if PUBLIC_DOMAIN.fullmatch(address.rpartition("@")[2])), NOBODY)


@cache
def _vapid() -> Vapid:
    number = int.from_bytes(hashlib.sha256(settings.PUSH_SECRET.encode()).digest()) >> 1  # below the curve's order
    return Vapid(ec.derive_private_key(number, ec.SECP256R1()))


def _decode(text: str) -> bytes:
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
