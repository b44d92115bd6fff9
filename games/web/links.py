"""Links: paths that stay on the site, whole addresses, a chat app's preview, and calendar files."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from games.engine.timing import REMINDED_BEFORE

# With no public address, links lead to this machine. `serve` puts its real port here.
local_url = "http://127.0.0.1:8000"

AN_EVENT_LASTS = timedelta(minutes=30)


def local_path(page: str) -> str | None:
    """That page, if it is a path of this site. It comes from a query or a form, so it could lead anywhere."""
    return page if page.startswith("/") and url_has_allowed_host_and_scheme(page, None) else None


def absolute(path: str) -> str:
    """For a link that is written where there is no request to take the host from."""
    return f"{settings.SITE_URL or local_url}{path}"


def link_to(request: HttpRequest, path: str) -> str:
    """For a link that the player will pass on."""
    return absolute(path) if settings.SITE_URL else request.build_absolute_uri(path)


def link_for_phones(request: HttpRequest, path: str) -> str:
    """For a QR code. A laptop that shows it may know the site as 127.0.0.1, which would lead a phone to itself."""
    is_here = split_domain_port(request.get_host())[0] in ("127.0.0.1", "localhost", "[::1]")
    return absolute(path) if is_here else link_to(request, path)


def preview_links(request: HttpRequest) -> dict[str, str]:
    """The picture's has no hash, since a chat app keeps its address through our upgrades."""
    return {"preview": link_to(request, "/static/preview.png"), "link": link_to(request, request.path)}


def calendar_response(request: HttpRequest, about: Any, at: datetime, event_id: str, revision: int) -> HttpResponse:
    """`about` is a game or a group."""
    url = link_to(request, about.get_absolute_url())
    content = calendar_file(about.name_for(request.user), at, url, event_id, revision)
    headers = {"Content-Disposition": f'attachment; filename="uno-{event_id}.ics"'}
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers=headers)


def calendar_file(title: str, at: datetime, url: str, event_id: str, revision: int) -> bytes:
    """A calendar that is given the same `event_id` again moves its entry, if the sequence has risen."""
    from icalendar import Alarm, Calendar, Event  # here, so that a process which never makes one is spared its memory

    now, calendar, event, alarm = timezone.now(), Calendar(), Event(), Alarm()
    summary, uid = f"UNO: {title}", f"{event_id}@{urlsplit(url).hostname}"
    entry = {"uid": uid, "dtstamp": now, "dtstart": at, "dtend": at + AN_EVENT_LASTS, "summary": summary, "url": url}
    for part, properties in (
        (calendar, {"prodid": "-//unosite//EN", "version": "2.0"}),
        (event, {**entry, "description": url, "sequence": int(now.timestamp()) // 60 + revision}),
        (alarm, {"action": "DISPLAY", "description": summary, "trigger": -REMINDED_BEFORE}),
    ):
        for name, value in properties.items():
            part.add(name, value)
    event.add_component(alarm)
    calendar.add_component(event)
    return bytes(calendar.to_ical())
