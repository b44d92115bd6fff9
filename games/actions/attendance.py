"""What a player says about their own presence: that they are back, their standing orders and plan, a vacation."""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from games.actions import chores
from games.actions.steps.kept import act
from games.deciding import absence, commands
from games.formats.requests import SentOrders, SentPlan
from games.formats.views import View
from games.models import Chore, Game, Notice
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts.models import User


def come_back(user: User, game_id: int) -> View:
    return act(user, game_id, absence.come_back)


def set_orders(user: User, game_id: int, sent: SentOrders, *, now: datetime | None = None) -> View:
    """Orders are secret, so they make no new version."""
    return act(user, game_id, partial(commands.set_orders, sent=sent), now)


def set_plan(user: User, game_id: int, sent: SentPlan) -> View:
    """As secret as the orders."""
    return act(user, game_id, partial(commands.set_plan, sent=sent))


def take_vacation(user: User, days: int) -> None:
    with transaction.atomic():
        user, now = still_open(user), timezone.now()
        if user.is_on_vacation:
            raise Refused(Code.ON_VACATION)
        if not 1 <= days <= user.vacation_days_left():
            raise Refused(Code.VACATION_DAYS, left=user.vacation_days_left())
        user.vacations.create(started_at=now, days=days)
        _set_vacation(user, now + timedelta(days=days))
    chores.finish(user)


def end_vacation(user: User) -> None:
    """The days that have not begun are given back."""
    with transaction.atomic():
        user, now = still_open(user), timezone.now()
        if user.is_on_vacation:
            vacation = user.vacations.latest("started_at")
            vacation.days = (now - vacation.started_at).days + 1
            vacation.save()
            _set_vacation(user, None)
            user.notices.filter(kind=Notice.Kind.TURN).update(due_at=now)
    chores.finish(user)


def _set_vacation(user: User, until: datetime | None) -> None:
    user.vacation_until = until
    user.save(update_fields=["vacation_until"])
    games = Game.objects.filter(players__user=user, pace=Game.Pace.DAYS, status__in=Game.RUNNING)
    chores.leave(user, Chore.VACATION, games.order_by("deadline").values_list("pk", flat=True))
