from django.utils import timezone

from games.actions.pacing import check_pace
from games.models import Game, Message, Report
from unosite import rate_limits
from unosite.accounts.models import User


def report(user: User, game: Game, reason: str, player: User | None, message: Message | None) -> None:
    """Reporting the same thing again, while it is still open, only updates the reason."""
    check_pace(user, rate_limits.REPORTS)
    about = {"game": game, "player": player, "message": message, "status": Report.Status.OPEN}
    if not user.reports_made.filter(**about).update(reason=reason):
        user.reports_made.create(**about, reason=reason, created_at=timezone.now())
