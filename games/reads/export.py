from typing import Any

from games.reads import lists
from games.reads.logs import record_of
from unosite.accounts.models import User

PROFILE = ("username", "email", "date_joined", "language", "time_zone", "quiet_from", "quiet_until", "notices_off")


def data_of(user: User) -> dict[str, Any]:
    """A player's own data. Running games are left out, since a record holds the seed."""
    return {
        "account": {field: getattr(user, field) for field in PROFILE},
        "blocked": sorted(user.blocked_names),
        "tokens": list(user.tokens.values("name", "created_at")),
        "vacations": list(user.vacations.values("started_at", "days")),
        "messages": list(user.messages.order_by("at").values("game", "at", "text")),
        "reports": list(user.reports_made.values("game", "created_at", "reason", "status")),
        "games": [{"id": game.pk, **record_of(game)} for game in lists.ended_games(user)],
    }
