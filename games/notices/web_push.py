import json
from datetime import timedelta

from django.utils import timezone

from games.models import Notice
from games.notices.letters import write
from unosite.accounts import subscriptions
from unosite.accounts.models import SiteSettings, User

LINES_IN_A_PUSH = 3
ON_THE_CLOCK = (Notice.Kind.TURN, Notice.Kind.HURRY, Notice.Kind.REFLEX, Notice.Kind.REMINDER, Notice.Kind.DEALT)
SHORTEST_KEPT, NEWS_KEPT, LONGEST_KEPT = timedelta(seconds=10), timedelta(days=1), timedelta(days=28)


def send(user: User, notices: list[Notice]) -> None:
    """To each of the user's devices that has not had it. Raises OSError if any is worth trying again."""
    [notice] = notices
    devices = list(user.subscriptions.exclude(pk__in=notice.sent_to))
    if not devices:
        return
    # A device shows one notification for a tag, so a newer notice replaces the last.
    letter, tag = write(notice), notice.topic or f"game-{notice.game_id}"
    body = "\n".join([letter.table, *letter.lines[-LINES_IN_A_PUSH:]])
    text = payload(letter.title, body, letter.url, tag)
    failures = []
    for device in devices:
        try:
            subscriptions.send(device, text, topic=tag, urgent=notice.kind in ON_THE_CLOCK, kept_for=_kept_for(notice))
        except OSError as error:
            failures.append(error)
        else:
            notice.sent_to = [*notice.sent_to, device.pk]
            Notice.objects.filter(pk=notice.pk).update(sent_to=notice.sent_to)
    if failures:
        raise min(failures, key=lambda failure: getattr(failure, "time", timezone.now()))  # the soonest to try again


def payload(title: str, body: str, url: str, tag: str) -> str:
    """What the service worker shows."""
    title = " · ".join(filter(None, [title, SiteSettings.current().name]))
    return json.dumps({"title": title, "body": body, "url": url, "tag": tag}, ensure_ascii=False)


def _kept_for(notice: Notice) -> timedelta:
    """A phone that is switched on later is told only what is still true."""
    game = notice.game
    if game is None:
        left = notice.true_until - timezone.now() if notice.true_until else NEWS_KEPT
    elif notice.kind == Notice.Kind.REMINDER and game.starts_at:
        left = game.starts_at - timezone.now()
    elif notice.kind in (Notice.Kind.INVITED, Notice.Kind.FULL):
        left = game.expires_at - timezone.now()
    elif notice.kind in ON_THE_CLOCK and game.awaited_until:
        left = game.awaited_until - timezone.now()
    else:
        left = NEWS_KEPT
    return min(max(left, SHORTEST_KEPT), LONGEST_KEPT)
