"""What a player says about their own presence: that they are back, their standing orders, a vacation."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games.actions import chores
from games.actions.lock import locked
from games.actions.steps import absence
from games.formats.requests import SentOrders
from games.formats.views import View
from games.models import Chore, Game, Notice
from games.reads.access import still_open
from games.refusals import Refused
from unosite.accounts.models import User


def come_back(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        absence.come_back(table, table.player(user))
    return table.view(user)


def set_orders(user: User, game_id: int, sent: SentOrders) -> View:
    """Orders are secret, so they make no new version."""
    with locked(game_id) as table:
        player = table.player(user)
        changes = {f"order_{name}": on for name, on in sent.model_dump(exclude_none=True).items()}
        for field, on in changes.items():
            setattr(player, field, on)
        player.save(update_fields=changes)
    return table.view(user)


def take_vacation(user: User, days: int) -> None:
    with transaction.atomic():
        user, now = still_open(user), timezone.now()
        if user.is_on_vacation:
            raise Refused("on_vacation")
        if not 1 <= days <= user.vacation_days_left():
            raise Refused("vacation_days", left=user.vacation_days_left())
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
