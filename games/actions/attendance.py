"""What a player says about their own presence: that they are back, their standing orders, a vacation."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games.actions.lock import locked
from games.actions.steps import absence
from games.formats.requests import SentOrders
from games.formats.views import View
from games.models import Game, Notice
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


@transaction.atomic
def take_vacation(user: User, days: int) -> None:
    user, now = user.locked(), timezone.now()
    if user.is_on_vacation:
        raise Refused("on_vacation")
    if not 1 <= days <= user.vacation_days_left():
        raise Refused("vacation_days", left=user.vacation_days_left())
    user.vacations.create(started_at=now, days=days)
    _set_vacation(user, now + timedelta(days=days))


@transaction.atomic
def end_vacation(user: User) -> None:
    """The days that have not begun are given back."""
    user, now = user.locked(), timezone.now()
    if user.is_on_vacation:
        vacation = user.vacations.latest("started_at")
        vacation.days = (now - vacation.started_at).days + 1
        vacation.save()
        _set_vacation(user, None)
        user.notices.filter(kind=Notice.Kind.TURN).update(due_at=now)


def _set_vacation(user: User, until: datetime | None) -> None:
    user.vacation_until = until
    user.save(update_fields=["vacation_until"])
    games = Game.objects.filter(players__user=user, pace=Game.Pace.DAYS, status__in=Game.RUNNING)
    for game_id in games.order_by("pk").values_list("pk", flat=True):
        with locked(game_id) as table:
            if table.game.is_over:
                continue
            table.touch()
            clock, pause = table.dealt.clock, table.dealt.pause
            if clock.phase == "turn" and clock.rest and table.on_turn.user_id == user.pk:
                # A paused clock has been standing since the pause began.
                since = max(pause.since, clock.counted_from) if pause else table.now
                table.set_clock(clock.resting(replace(clock.rest, vacation_until=until), since))
