from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.utils import timezone

from games.deciding.outbox import REMINDED_BEFORE

LASTS = timedelta(minutes=30)


def calendar_file(title: str, at: datetime, url: str, event_id: str, revision: int) -> bytes:
    """A calendar that is given the same `event_id` again moves its entry, if the sequence has risen."""
    from icalendar import Alarm, Calendar, Event  # here, so that a process which never makes one is spared its memory

    now, calendar, event, alarm = timezone.now(), Calendar(), Event(), Alarm()
    summary, uid = f"UNO: {title}", f"{event_id}@{urlsplit(url).hostname}"
    entry = {"uid": uid, "dtstamp": now, "dtstart": at, "dtend": at + LASTS, "summary": summary, "url": url}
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
