from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from games.accounts.models import User
from games.models import AuditEntry, Game, Result, Standing
from games.tables.queries import games_of, record_of

GAMES_AT_A_TIME, ROWS_AT_A_TIME = 20, 500
PROFILE = (
    *("username", "email", "date_joined", "last_login", "language", "time_zone", "quiet_from", "quiet_until"),
    *("muted_until", "banned_until", "name_only", "last_table", "avatar", "avatar_color"),
    *("present_until", "last_visit_at", "channels_off", "large_print"),
)
STANDING = ("pace", "rating", "games", "rated_games", "wins", "streak", "best_streak", "best_slap", *Standing.COUNTS)
RESULT = ("game", "pace", "ended_at", "outcome", "place", "team", "rating", "rating_change", "slaps", *Result.COUNTS)
# The reasons for these are written to the player. Those for the rest are the moderators' own.
SANCTIONS = (AuditEntry.Action.WARN, AuditEntry.Action.MUTE, AuditEntry.Action.BAN, AuditEntry.Action.NEW_NAME)


def as_json(user: User) -> Iterator[str]:
    """A player's own data, in pieces, so that thousands of games are never in memory together.

    Running games are left out, since a record holds the seed.
    """
    encode = DjangoJSONEncoder(ensure_ascii=False).encode
    yield encode(_short_parts(user)).removesuffix("}")
    for name, batches in _long_parts(user).items():
        yield f', "{name}": ['
        for number, batch in enumerate(batches):
            yield ", " * bool(number) + encode(batch)[1:-1]
        yield "]"
    yield "}"


def _short_parts(user: User) -> dict[str, Any]:
    sanctions = AuditEntry.objects.filter(player_id=user.pk, action__in=SANCTIONS).order_by("pk")
    return {
        "account": {field: getattr(user, field) for field in PROFILE} | {"notices_off": user.notifications_off},
        "emails": list(user.emailaddress_set.values("email", "verified")),  # type: ignore[attr-defined]
        "logins": list(user.usersession_set.values("created_at", "ip", "user_agent")),  # type: ignore[attr-defined]
        "former_names": [former.name for former in user.former_names.order_by("pk")],
        "ways_back": list(user.login_links.values("created_at")),
        "blocked": sorted(user.blocked_names),
        "tokens": list(user.tokens.values("name", "created_at")),
        "push_services": [urlsplit(device.endpoint).hostname for device in user.subscriptions.order_by("pk")],
        "vacations": list(user.vacations.values("started_at", "days")),
        "advisories": list(user.banners.values("kind", "reason")),
        "sanctions": list(sanctions.values("action", "at", "until", "reason")),
        "reports": list(user.reports_made.values("game", "group", "created_at", "reason", "status")),
        "ratings": list(Standing.objects.filter(user=user).order_by("-pace").values(*STANDING)),
        **{name: import_string(read)(user) for name, read in settings.DATA_DOWNLOAD_PARTS.items()},
    }


def _long_parts(user: User) -> dict[str, Iterator[list[Any]]]:
    games = _batches(_ended_games(user), GAMES_AT_A_TIME)
    return {
        "messages": _batches(user.messages.order_by("at").values("game", "at", "text"), ROWS_AT_A_TIME),
        "results": _batches(Result.objects.filter(user=user).order_by("pk").values(*RESULT), ROWS_AT_A_TIME),
        "games": ([{"id": game.pk, **record_of(game)} for game in batch] for batch in games),
    }


def _batches(rows: QuerySet[Any, Any], size: int) -> Iterator[list[Any]]:
    """Each is a query of its own, since a cursor would keep its connection for as long as the download takes."""
    keys = list(rows.values_list("pk", flat=True))
    for first in range(0, len(keys), size):
        if batch := list(rows.filter(pk__in=keys[first : first + size])):
            yield batch


def _ended_games(user: User) -> QuerySet[Game]:
    ended = games_of(user).filter(status__in=Game.OVER, started_at__isnull=False)
    return ended.defer("snapshot").order_by("-ended_at", "-pk")
