"""Checks a running site through its public address, as a visitor reaches it, and says what to mend."""

import json
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Literal, NamedTuple, TypedDict
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from games.accounts import mail
from games.accounts.site_settings import ServiceState, SiteSettings
from games.notifications.email import try_mail
from games.site.backups import local, off_site
from games.web.sockets import Socket

SALT, PROOF_LASTS = "games.checkup", timedelta(minutes=5)
SECONDS_TO_ANSWER = 10
MADE_UP_VISITOR = "192.0.2.1"  # reserved for examples, by RFC 5737
A_DAY_AND_A_BIT = timedelta(hours=26) + local.PUT_OFF_FOR_AT_MOST
THIS_SITE = "the admin's This site page"


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "mend"]
    words: str


class Seen(TypedDict):
    """How a request reached the site, and how the site was started."""

    host: str
    forwarded_for: str
    site_url: str
    trusts_proxy: bool
    debug: bool


@never_cache
def echo(request: HttpRequest) -> JsonResponse:
    """Only for whoever has this site's key, so an answer also proves that the address leads here."""
    try:
        signing.loads(request.headers.get("X-Checkup", ""), salt=SALT, max_age=PROOF_LASTS)
    except signing.BadSignature:
        raise Http404 from None
    seen: Seen = {
        "host": request.get_host(),
        "forwarded_for": request.headers.get("X-Forwarded-For", ""),
        "site_url": settings.SITE_URL,
        "trusts_proxy": settings.TRUST_PROXY,
        "debug": settings.DEBUG,
    }
    return JsonResponse(seen)


class CheckupSocket(Socket):
    """The others refuse a stranger, just as a proxy that passes no sockets might."""

    async def connect(self) -> None:
        await self.accept()
        await self.close()


def _get(url: str, path: str) -> tuple[int, str, str]:
    """Its status, where it redirects to, and its text."""
    parts = urlsplit(url)
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    headers = {"X-Checkup": signing.dumps("", salt=SALT), "X-Forwarded-For": MADE_UP_VISITOR}
    with closing(kind(parts.netloc, timeout=SECONDS_TO_ANSWER)) as server:
        server.request("GET", path, headers=headers)
        answer = server.getresponse()
        return answer.status, answer.getheader("Location", ""), answer.read(2**16).decode(errors="replace")


def from_outside(url: str) -> Iterator[Finding]:
    try:
        status, location, text = _get(url, reverse("checkup"))
        if status != 200 or '"trusts_proxy"' not in text:
            yield Finding("mend", _why_not_the_site(url, status, location))
            return
        seen: Seen = json.loads(text)
        yield from _address(url, seen)
        yield _proxy(url, seen)
        yield _socket(url)
        status, _, problems = _get(url, "/readyz")
    except (OSError, HTTPException) as error:
        yield Finding("mend", _why_unreachable(url, error))
        return
    if status == 200:
        yield Finding("ok", "The database and the worker are running.")
    else:
        yield from (Finding("mend", problem) for problem in problems.splitlines()[:10])


def _why_unreachable(url: str, error: Exception) -> str:
    host = urlsplit(url).hostname
    if isinstance(error, socket.gaierror):
        return f"The name {host} is not known. Where you bought the domain, add an A record with this server's address."
    if isinstance(error, ssl.SSLError):
        why = getattr(error, "verify_message", None) or error.reason
        return (
            f"{host} has no good certificate ({why}). Its name must lead to this server, with ports 80 and 443 open. "
            "The proxy's log says more: on an installed server, sudo journalctl -u caddy"
        )
    return (
        f"Nothing answers at {url} ({error}). See that the name leads to this server, that the proxy is running, and "
        "that the firewall lets ports 80 and 443 in."
    )


def _why_not_the_site(url: str, status: int, location: str) -> str:
    if location == url + reverse("checkup"):
        return "Every page redirects to itself. Have the proxy set X-Forwarded-Proto: https."
    if status == 400 or (urlsplit(location).path == reverse("checkup") and location.startswith("https://127.")):
        return f"The site refuses that address. Set UNO_SITE_URL to {url} and restart it, and have the proxy pass Host."
    if status in (502, 503, 504):
        where = "on an installed server, sudo journalctl -u uno"
        return f"The proxy answers {status}, so the site or its database is down. Its log says why: {where}"
    if location:
        return f"{url} redirects to {location}. Set UNO_SITE_URL to the address that players end up at."
    return f"{url} answers {status}, and is not this site. See where the name and the proxy lead."


def _address(url: str, seen: Seen) -> Iterator[Finding]:
    if seen["site_url"] != url:
        yield Finding("mend", f"The site does not know its address. Set UNO_SITE_URL to {url} and restart it.")
    elif url.startswith("https:"):
        yield Finding("ok", f"{url} leads to this site, with a good certificate.")
    else:
        yield Finding("note", f"{url} leads to this site, but without HTTPS. That is fit only for a home network.")
    if seen["debug"]:
        yield Finding("mend", "Error pages show players' cards. Unset UNO_DEBUG.")


def _proxy(url: str, seen: Seen) -> Finding:
    last = seen["forwarded_for"].rpartition(",")[2].strip()
    is_set_by_a_proxy = last not in ("", MADE_UP_VISITOR)
    if seen["host"] != urlsplit(url).netloc:
        return Finding("mend", f"The proxy changes the Host header to {seen['host']}. Have it pass that on unchanged.")
    if seen["trusts_proxy"] and not is_set_by_a_proxy:
        how = "Have the proxy set X-Forwarded-For or, if there is no proxy, unset UNO_TRUST_PROXY."
        return Finding("mend", f"A visitor can claim any address, and so escape the rate limits. {how}")
    if not seen["trusts_proxy"] and (is_set_by_a_proxy or url.startswith("https:")):
        how = "Set UNO_TRUST_PROXY=on, and have the proxy set X-Forwarded-For."
        return Finding("mend", f"All visitors seem to have the proxy's address, and share one rate limit. {how}")
    return Finding("ok", "The site sees each visitor's own address.")


def _socket(url: str) -> Finding:
    try:
        with connect(f"ws{url.removeprefix('http')}/ws/checkup/", proxy=None, open_timeout=SECONDS_TO_ANSWER):
            return Finding("ok", "Sockets get through, so tables are live.")
    except (OSError, WebSocketException) as error:
        why = f"it answers {error.response.status_code}" if isinstance(error, InvalidStatus) else error
        return Finding("mend", f"Sockets do not get through ({why}). Have the proxy pass WebSockets on, under /ws/.")


def mailing(send_to: str | None) -> Finding:
    if not mail.has_mail_server():
        return Finding("note", f"No mail is sent, so nobody can reset a password. Set a server on {THIS_SITE}.")
    failure = try_mail(send_to) if send_to else None
    state = ServiceState.objects.filter(pk=ServiceState.Service.MAIL).first()
    if failure := failure or (state.error if state and state.is_failing else None):
        return Finding("mend", f"Mail is failing: {failure}. Check its settings on {THIS_SITE}.")
    if state and state.worked_at:
        return Finding("ok", f"Mail last went out on {state.worked_at:%Y-%m-%d %H:%M} UTC.")
    return Finding("note", "No mail has been sent yet. To try it: unosite checkup --mail-to you@example.org")


def backups() -> Iterator[Finding]:
    if local.are_left_to_the_host():
        yield Finding("note", "UNO_BACKUPS_KEPT is 0, so backing up PostgreSQL and the keys is left to you.")
        return
    if not SiteSettings.current().backups_kept:
        yield Finding("mend", f"No backups are made. Set how many to keep on {THIS_SITE}, or unset UNO_BACKUPS_KEPT.")
        return
    states, since = ServiceState.objects.in_bulk(), timezone.now() - A_DAY_AND_A_BIT
    made, sent = (states.get(each) for each in (ServiceState.Service.BACKUP, ServiceState.Service.OFF_SITE))
    now = "To do so now: unosite backup"
    if made and made.is_failing:
        yield Finding("mend", f"The daily backup fails: {made.error}.")
    elif not (last := max(filter(None, [local.last_made(), made.worked_at if made else None]), default=None)):
        yield Finding("note", "The first backup is made a minute after the site starts.")
    elif last < since:
        yield Finding("mend", f"No backup has been made since {last:%Y-%m-%d}. {now}")
    else:
        yield Finding("ok", f"The last backup was made on {last:%Y-%m-%d %H:%M} UTC.")
    if not settings.BACKUP_URL:
        yield Finding("mend", "If this machine is lost, its backups are too. Set UNO_BACKUP_URL; see docs/backups.md.")
    elif sent and sent.is_failing:
        yield Finding("mend", f"Backups cannot be sent to {settings.BACKUP_URL}: {sent.error}.")
    elif not (sent and sent.worked_at and sent.worked_at > since):
        yield Finding("mend", f"No backup has been sent to {settings.BACKUP_URL} in the last day. {now}")
    elif off_site.is_on_the_sites_disk():
        yield Finding("note", f"{settings.BACKUP_URL} is on the site's own disk, so something else must copy it away.")
    else:
        yield Finding("ok", f"A copy last left this machine on {sent.worked_at:%Y-%m-%d %H:%M} UTC.")
