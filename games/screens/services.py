"""A TV's code, and pairing it."""

import re
import secrets
from datetime import timedelta
from functools import partial
from itertools import count

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User, digest_of
from games.engine.refusals import Code, Refused
from games.groups import access
from games.infra.layers import push
from games.infra.sql import LARGEST_ID
from games.models import Game
from games.screens.models import Pairing, Screen
from games.tables.queries import game_to_watch
from games.web.codes import CODE_LENGTH, in_letters

A_CODE_LASTS = timedelta(minutes=10)
A_PAIRING_LASTS = timedelta(hours=12)
FORGOTTEN_AFTER = timedelta(days=1)
MAX_FOR_A_USER = 5  # one more ends their oldest


def screen_of(secret: str | None) -> Screen | None:
    return Screen.objects.filter(digest=digest_of(secret)).first() if secret else None


def new_screen(address: str) -> str:
    """Returns its secret, which cannot be had again."""
    secret = secrets.token_urlsafe(32)
    Screen.objects.create(digest=digest_of(secret), address=address, code_until=timezone.now())
    return secret


def pairing_of(screen: Screen) -> Pairing | None:
    """One that shows a table follows its player to the series' next game, and to a rematch."""
    pairing = Pairing.objects.in_force().filter(screen=screen).select_related("member__group", "game").first()
    if not (pairing and pairing.game and (following := pairing.game.next_game_id or pairing.game.rematch_id)):
        return pairing
    if game := Game.objects.filter(pk=following, players__user=pairing.user_id).first():
        Pairing.objects.filter(pk=pairing.pk).update(game=game)
        pairing.game = game
    return pairing


def code_of(screen: Screen) -> str | None:
    """For one that has no pairing in force, which is then over for good. None if it has just been paired after all."""
    if screen.code and screen.code_until > timezone.now():
        return screen.code
    with transaction.atomic():
        screen = Screen.objects.select_for_update().get(pk=screen.pk)
        if not (screen.code and screen.code_until > timezone.now()) and not pairing_of(screen):
            Pairing.objects.filter(screen=screen).delete()
            codes = (in_letters(secrets.token_bytes(CODE_LENGTH)) for _ in count())
            screen.code = next(code for code in codes if not Screen.objects.filter(code=code).exists())
            screen.code_until = timezone.now() + A_CODE_LASTS
            screen.save()
    return screen.code


def pair(user: User, code: str, *, group_id: int | None = None, game_id: int | None = None) -> Pairing:
    """A code works once."""
    game = game_to_watch(user, min(game_id, LARGEST_ID)) if game_id else None
    if game and not game.seat_of(user):
        raise Refused(Code.NOT_SEATED)
    member = user.memberships.filter(group=game.group_id).first() if game else access.membership(user, group_id or 0)
    now, typed = timezone.now(), re.sub("[^A-Z]", "", code.upper())
    with transaction.atomic():
        screen = Screen.objects.select_for_update().filter(code=typed, code_until__gt=now).first()
        if screen is None:
            raise Refused(Code.NO_SUCH_CODE)
        screen.code = None
        screen.save(update_fields=["code"])
        older = Pairing.objects.filter(user=user).order_by("-pk").values_list("pk", flat=True)[MAX_FOR_A_USER - 1 :]
        Pairing.objects.filter(pk__in=list(older)).delete()
        transaction.on_commit(partial(_redraw, screen))
        return Pairing.objects.create(
            screen=screen, user=user, member=member, game=game, created_at=now, until=now + A_PAIRING_LASTS
        )


def endable_by(user: User) -> QuerySet[Pairing]:
    """Their own, those of the groups that they organise, and those that show a table at which they sit."""
    organised = user.memberships.filter(is_organiser=True).values("group")
    theirs = Q(user=user) | Q(member__group__in=organised) | Q(game__players__user=user)
    return (
        Pairing.objects.in_force()
        .filter(theirs)
        .select_related("user", "member__group", "game")
        .distinct()
        .order_by("pk")
    )


def unpair(user: User, pairing_id: int) -> None:
    pairing = endable_by(user).filter(pk=min(pairing_id, LARGEST_ID)).first()
    if pairing is None:
        raise Refused(Code.NOT_FOUND, _("That TV is no longer paired, or is not yours to stop."))
    pairing.delete()
    _redraw(pairing.screen)


def _redraw(screen: Screen) -> None:
    push(screen.topic, {"type": "screen.changed"})


def is_on_tv(game: Game) -> bool:
    of_its_group = Q(game=None, member__group=game.group_id) if game.group_id else Q(pk=None)
    return Pairing.objects.in_force().filter(Q(game=game) | of_its_group).exists()


def forgotten() -> QuerySet[Screen]:
    """One that is switched on again gets a new row by itself."""
    return Screen.objects.filter(code_until__lt=timezone.now() - FORGOTTEN_AFTER)
