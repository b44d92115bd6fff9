from typing import Any

from games.models import AuditEntry, Result, Standing
from games.reads import lists
from games.reads.logs import record_of
from unosite.accounts.models import User

PROFILE = (
    *("username", "email", "date_joined", "last_login", "language", "time_zone", "quiet_from", "quiet_until"),
    *("notices_off", "muted_until", "banned_until"),
)
STANDING = ("pace", "rating", "games", "rated_games", "wins", "streak", "best_streak", "best_slap", *Standing.COUNTS)
RESULT = ("game", "pace", "ended_at", "outcome", "place", "rating", "rating_change", "slaps", *Result.COUNTS)
# The reasons for these are written to the player. Those for the rest are the moderators' own.
SANCTIONS = (AuditEntry.Action.WARN, AuditEntry.Action.MUTE, AuditEntry.Action.BAN)


def data_of(user: User) -> dict[str, Any]:
    """A player's own data. Running games are left out, since a record holds the seed."""
    sanctions = AuditEntry.objects.filter(player_id=user.pk, action__in=SANCTIONS).order_by("pk")
    return {
        "account": {field: getattr(user, field) for field in PROFILE},
        "emails": list(user.emailaddress_set.values("email", "verified")),  # type: ignore[attr-defined]
        "logins": list(user.usersession_set.values("created_at", "ip", "user_agent")),  # type: ignore[attr-defined]
        "blocked": sorted(user.blocked_names),
        "tokens": list(user.tokens.values("name", "created_at")),
        "vacations": list(user.vacations.values("started_at", "days")),
        "advisories": list(user.advisories.values("kind", "reason")),
        "sanctions": list(sanctions.values("action", "at", "until", "reason")),
        "messages": list(user.messages.order_by("at").values("game", "at", "text")),
        "reports": list(user.reports_made.values("game", "created_at", "reason", "status")),
        "ratings": list(Standing.objects.filter(user=user).order_by("-pace").values(*STANDING)),
        "results": list(Result.objects.filter(user=user).order_by("pk").values(*RESULT)),
        "games": [{"id": game.pk, **record_of(game)} for game in lists.ended_games(user)],
    }
