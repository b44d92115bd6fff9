"""Checking in, and leaving."""

from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.formats.requests import SentMove
from games.engine.refusals import Code, Refused
from games.groups import access as groups
from games.groups.models import Group
from games.groups.services import members
from games.models import Game
from games.tables.services import make_move
from games.tournaments import access
from games.tournaments.models import Entrant, Tournament
from games.tournaments.schemas import CheckIn
from games.tournaments.services import news, progress, rounds


def check_in(user: User, tournament_id: int, wanted: CheckIn, *, now: datetime | None = None) -> None:
    """Checking in again changes only the partner, if one is named. A latecomer plays from the second round on."""
    found, _member = access.find(user, tournament_id)
    progress.catch_up(found.pk, now)
    _check_in(user, found, wanted)


def _check_in(user: User, found: Tournament, wanted: CheckIn) -> None:
    with access.changing(found) as tournament:
        entrant = tournament.entrants.filter(user=user).first()
        if entrant is None or entrant.left:
            entrant = _enter(tournament, user, has_left=entrant is not None)
        if "partner" in wanted.model_fields_set and tournament.in_pairs:
            _wish_for(tournament, entrant, wanted.partner)
        news.redraw(tournament)


@transaction.atomic
def walk_in(user: User, tournament: Tournament) -> Tournament:
    """By its code, which admits to the group as well, and to neither once the check-in is closed."""
    members.join(user, tournament.group_id, tournament.group.invite, in_browser=True)
    _check_in(user, tournament, CheckIn())
    return tournament


def check_in_if_open(user: User, group: Group) -> Tournament | None:
    """For someone who has just come in by the group's link."""
    if tournament := access.open_check_in(group):
        with suppress(Refused):  # it has just closed, and they are still in the group
            _check_in(user, tournament, CheckIn())
            return tournament
    return None


def _enter(tournament: Tournament, user: User, *, has_left: bool) -> Entrant:
    if has_left or not tournament.takes_entries():
        raise Refused(Code.CHECK_IN_CLOSED, _("You have left this tournament.") if has_left else None)
    if tournament.season_id and user.pk not in tournament.qualified:
        raise Refused(Code.NOT_QUALIFIED)
    side = user.pk
    if tournament.status == Tournament.Status.RUNNING:
        side = _lone_latecomer(tournament, user) or side
        # With one more to beat, a first round of one table is no longer the final.
        if tournament.tables.filter(stage=Game.Stage.FINAL).update(stage=Game.Stage.HEAT):
            Game.objects.filter(pk__in=tournament.contests().values("game")).update(stage=Game.Stage.HEAT)
    news.check_in_closed(tournament, only_for=user)
    return tournament.entrants.create(user=user, side=side)


def _lone_latecomer(tournament: Tournament, user: User) -> int | None:
    """In pairs, one who has yet to get a partner."""
    if not tournament.in_pairs:
        return None
    seated = {person for table in tournament.tables.all() for person in table.people}
    alone = [side[0] for side in tournament.entrants.sides() if len(side) == 1 and side[0] not in seated]
    blocked = {person for block in rounds.blocks_among([user.pk, *alone]) if user.pk in block for person in block}
    return tournament.entrants.able().filter(user__in=set(alone) - blocked).values_list("side", flat=True).first()


def _wish_for(tournament: Tournament, entrant: Entrant, name: str | None) -> None:
    if tournament.status != Tournament.Status.CHECK_IN:
        raise Refused(Code.TOURNAMENT_STARTED)
    partner = User.named(name) if name else None
    if name and (partner is None or not tournament.entrants.exclude(pk=entrant.pk).filter(user=partner).exists()):
        raise Refused(Code.NOT_CHECKED_IN, name=name)
    if partner and partner.has_blocked(entrant.user_id):
        raise Refused(Code.CANNOT_INVITE, name=partner.username)
    entrant.wish = partner.pk if partner else None
    entrant.save(update_fields=["wish"])


def leave(user: User, tournament_id: int, name: str | None = None) -> None:
    """An organiser may take someone else out. Their game is resigned, and a partner goes on with a bot."""
    found, member = access.find(user, tournament_id)
    leaver = groups.member_named(found.group, name).user if name else user
    if leaver != user:
        groups.check_organises(member)
    progress.catch_up(found.pk)
    with access.changing(found) as tournament:
        if tournament.status == Tournament.Status.CHECK_IN:
            tournament.entrants.filter(user=leaver).delete()
            tournament.entrants.filter(wish=leaver.pk).update(wish=None)
        elif not tournament.is_over:
            rounds.withdraw(tournament, [leaver.pk])
            progress.end_round_if_played(tournament, timezone.now())
        news.redraw(tournament, [leaver.pk])
    for game_id in leaver.seats.filter(ended=False, game__tournament_id=found.pk).values_list("game", flat=True):
        with suppress(Refused):  # they have resigned already, or it has just ended
            make_move(leaver, game_id, SentMove(do="resign"))
    progress.catch_up(found.pk)
