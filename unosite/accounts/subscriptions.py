"""Web Push. A subscription's endpoint is user input, so it is checked when stored and again when used."""

import base64
import hashlib
import logging
import re
from functools import cache
from http import HTTPStatus

import requests
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from py_vapid import Vapid

from unosite.accounts.models import Subscription

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
KEPT_FOR_SECONDS = 24 * 3600
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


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


def send(subscription: Subscription, text: str) -> None:
    """Raises OSError if it is worth trying again. A subscription that is gone is removed."""
    # Imported here, since it brings in all of aiohttp, and most processes never push.
    from pywebpush import WebPushException, webpush

    if not is_push_service(subscription.endpoint):
        subscription.delete()
        return
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            webpush(
                {"endpoint": subscription.endpoint, "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth}},
                text,
                vapid_private_key=_vapid(),
                vapid_claims={"sub": f"mailto:{settings.SERVER_EMAIL}"},
                ttl=KEPT_FOR_SECONDS,
                timeout=TIMEOUT_SECONDS,
                requests_session=session,
            )
        except (WebPushException, requests.TooManyRedirects) as refused:
            _after_refusal(subscription, refused.response.status_code if refused.response is not None else 0)
        except requests.RequestException as error:
            # Its own message holds the endpoint, which is as good as a password to that device.
            raise OSError(f"the push service cannot be reached ({type(error).__name__})") from None


def _after_refusal(subscription: Subscription, status: int) -> None:
    if status in GONE:
        subscription.delete()
    elif status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise OSError(f"the push service answered {status}")
    else:
        logger.warning("The push service refused a notice for user %s with %s.", subscription.user_id, status)


@cache
def _vapid() -> Vapid:
    number = int.from_bytes(hashlib.sha256(settings.PUSH_SECRET.encode()).digest()) >> 1  # below the curve's order
    return Vapid(ec.derive_private_key(number, ec.SECP256R1()))


def _decode(text: str) -> bytes:
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
