"""Notifications by Web Push. An endpoint is user input, so it is checked when stored and again when used."""

import base64
import hashlib
import json
import logging
import re
import time
from datetime import datetime, timedelta
from functools import cache, lru_cache
from http import HTTPStatus
from typing import cast
from urllib.parse import urlsplit

import requests
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.urls import path
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from py_vapid import Vapid

from games.accounts.models import Subscription, User
from games.accounts.site_settings import ServiceState, SiteSettings
from games.models import Notification
from games.notifications.base import Kind, NotBefore, Transport
from games.web.links import absolute

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
SECONDS_TO_REUSE_A_TOKEN = 6 * 3600
MAX_WAIT_SECONDS = 24 * 3600
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
BUSY = (HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.TOO_MANY_REQUESTS)  # the first is how Windows throttles
PUBLIC_DOMAIN = re.compile(
    r"([\w-]+\.)+(?!(local|localhost|localdomain|lan|home|corp|internal|arpa|test|example|invalid)$)[a-z][\w-]+",
    re.IGNORECASE | re.ASCII,
)
NOBODY = "uno@example.com"  # a real domain that takes no mail

LINES_IN_A_PUSH = 3
MIN_TTL, USUAL_TTL, MAX_TTL = timedelta(seconds=10), timedelta(days=1), timedelta(days=28)

MAX_DEVICES = 10

A_TEST_LASTS = timedelta(minutes=10)


class Push(Transport):
    channel, label = "push", gettext_lazy("Device")
    delay = timedelta(seconds=5)  # until a forced move has had its chance

    def send(self, user: User, notifications: list[Kind]) -> None:
        """To each of the user's devices that has not had it."""
        [kind] = notifications
        row, failures = kind.row, []
        devices = list(user.subscriptions.exclude(pk__in=row.sent_to))
        if not devices:
            return
        # A device shows one notification for a tag, so a newer one replaces the last.
        letter, tag = kind.letter(), row.topic or f"game-{row.game_id}"
        text = payload(letter.title, "\n".join([letter.about, *letter.lines[-LINES_IN_A_PUSH:]]), letter.url, tag)
        until = kind.true_until(row.game) if row.game else row.true_until
        ttl = min(max(until - timezone.now(), MIN_TTL), MAX_TTL) if until else USUAL_TTL
        for device in devices:
            try:
                send_to_device(device, text, topic=tag, urgent=kind.is_urgent, ttl=ttl)
            except OSError as error:
                failures.append(error)
            else:
                row.sent_to = [*row.sent_to, device.pk]
                Notification.objects.filter(pk=row.pk).update(sent_to=row.sent_to)
        if failures:
            raise min(failures, key=lambda failure: getattr(failure, "time", timezone.now()))  # the soonest retry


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


def send_to_device(subscription: Subscription, text: str, *, topic: str, urgent: bool, ttl: timedelta) -> None:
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
            answer = pusher.send(text, headers, ttl=int(ttl.total_seconds()), timeout=TIMEOUT_SECONDS)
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
            logger.warning("The push service refused a notification for user %s with %s.", subscription.user_id, status)
        if refused != subscription.refused:
            row.update(refused=refused)


def _retry_after(answer: requests.Response) -> datetime | None:
    said = answer.headers.get("Retry-After", "")
    seconds = int(said[:9]) if said.isdecimal() else (parse_http_date_safe(said) or 0) - time.time()
    return timezone.now() + timedelta(seconds=min(seconds, MAX_WAIT_SECONDS)) if seconds > 0 else None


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


def payload(title: str, body: str, url: str, tag: str) -> str:
    """What the service worker shows."""
    title = " · ".join(filter(None, [title, SiteSettings.current().name]))
    return json.dumps({"title": title, "body": body, "url": url, "tag": tag}, ensure_ascii=False)


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)

    def clean(self) -> None:
        if self.errors or not are_keys(self.cleaned_data["p256dh"], self.cleaned_data["auth"]):
            raise forms.ValidationError(_("This browser sent a broken subscription."))
        if not is_push_service(self.cleaned_data["endpoint"]):
            raise forms.ValidationError(_("This browser’s push service is not one that the site knows."))


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def subscribe(request: HttpRequest) -> HttpResponse:
    """A browser belongs to whoever subscribed with it last. Past the limit, the oldest gives way."""
    if request.method == "GET":  # for the service worker, which has no page to read these from
        return JsonResponse({"key": public_key(), "csrfmiddlewaretoken": get_token(request)})
    user, form = cast(User, request.user), SubscriptionForm(request.POST)
    if ended := request.POST.get("ended", "").replace("\0", ""):
        user.subscriptions.filter(endpoint=ended).delete()
        if "endpoint" not in request.POST:
            return JsonResponse({})
    if not form.is_valid():
        return JsonResponse({"message": form.non_field_errors()[0]}, status=422)
    endpoint = form.cleaned_data.pop("endpoint")
    stored, _ = Subscription.objects.update_or_create(endpoint=endpoint, defaults={"user": user, **form.cleaned_data})
    for old in user.subscriptions.order_by("-pk")[MAX_DEVICES:]:
        old.delete()
    return JsonResponse({"refused": stored.refused})


def try_push(user: User) -> str | None:
    """To the user's own devices."""
    devices = list(user.subscriptions.all())
    if not devices:
        return _("First turn on notifications on one of your devices, in your own settings.")
    text = payload(_("A test"), _("Notifications work."), absolute("/"), "test")
    try:
        for device in devices:
            send_to_device(device, text, topic="test", urgent=True, ttl=A_TEST_LASTS)
    except OSError as error:
        return str(error)
    if user.subscriptions.filter(refused=False).count() == len(devices):
        return None
    return ServiceState.objects.filter(pk=ServiceState.Service.PUSH).values_list("error", flat=True).first()


urlpatterns = [path("settings/push/", subscribe, name="subscribe")]
