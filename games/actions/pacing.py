from limits import RateLimitItem

from games.refusals import TooFast
from unosite.accounts.models import User
from unosite.rate_limits import seconds_to_wait


def check_pace(user: User, limit: RateLimitItem) -> None:
    """Call it before taking a game's lock, since it may wait for Redis."""
    if seconds := seconds_to_wait(limit, user.pk):
        raise TooFast(seconds)
