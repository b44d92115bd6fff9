from games.timing import Rest
from unosite.accounts.models import User


def rest_of(user: User, *, with_vacation: bool = True) -> Rest:
    return Rest(user.time_zone, user.quiet_from, user.quiet_until, user.vacation_until if with_vacation else None)
