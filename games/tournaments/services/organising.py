"""Opening a tournament, and what its group's organisers decide for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.formats.table_settings import NewTable, TableChanges, TableSettings
from games.engine.refusals import Code, Refused
from games.engine.rules.options import A_PAIR
from games.groups import access as groups
from games.groups.forms import SEATS
from games.groups.models import Group
from games.groups.schemas import NewGroup
from games.groups.services.organising import make_group
from games.lobby.services.opening import changed_settings
from games.tables import typed_names
from games.tournaments import access, bracket, plans
from games.tournaments.models import Entrant, Tournament
from games.tournaments.schemas import CheckIn, NewTournament, TournamentChanges
from games.tournaments.services import entries, news, progress, rounds
from games.web import rate_limits

MAX_OPEN = 10  # in one group


def open_tournament(
    user: User, group_id: int, wanted: NewTournament, table: TableSettings | None = None, *, now: datetime | None = None
) -> Tournament:
    """`table` is for when `wanted` has none, in place of the group's."""
    rate_limits.check(user, rate_limits.TABLES)
    with groups.organising(user, group_id) as group:
        if group.tournaments.filter(ended_at=None).count() >= MAX_OPEN:
            raise Refused(Code.TOO_MANY_TOURNAMENTS)
        if wanted.table:
            _check(wanted.table)
        name = typed_names.for_a_new_one(user, wanted.name)
        tournament = create(
            group, wanted, wanted.table or table or group.new_table, now or timezone.now(), name=name, named_by=user.pk
        )
        news.check_in_open(tournament, group.members.able().exclude(user=user).values_list("user", flat=True))
    return tournament


def create(group: Group, wanted: NewTournament, table: TableSettings, now: datetime, **fields: Any) -> Tournament:
    tournament = Tournament(group=group, created_at=now, expires_at=now + progress.WAITS_FOR_AN_ORGANISER, **fields)
    tournament.advance, tournament.break_seconds = wanted.advance, wanted.break_seconds
    tournament.consolation = wanted.consolation
    _set_table(tournament, table)
    tournament.save()
    return tournament


def _check(table: TableSettings) -> None:
    if table.series:
        raise Refused(Code.MALFORMED, _("A tournament’s table plays one game, so it cannot have a series."))
    if table.starts_at:
        raise Refused(Code.MALFORMED, _("A tournament starts when an organiser says so, and takes no starts_at."))


def _set_table(tournament: Tournament, table: TableSettings) -> None:
    """Any teams mean pairs, two to a table."""
    if table.rules.options().teams:
        table, tournament.advance = table.with_teams(2).model_copy(update={"seats": 2 * A_PAIR}), 1
    saved = table.model_dump(
        include=set(TableSettings.model_fields) - {"name", "series", "starts_at", "start_when_full"}
    )
    tournament.table, tournament.seconds_a_turn = saved | {"public": False}, plans.turn_seconds(table.pace)


def game_night(user: User, group_id: int | None, *, pace: str, in_pairs: bool) -> Tournament:
    """For the page: opens a check-in and checks the user in. With no group it makes one, and a check-in is reused."""
    with transaction.atomic():
        if group_id is None:
            group_id = make_group(user, NewGroup(table=NewTable(seats=SEATS)), in_browser=True).pk
        with groups.organising(user, group_id) as group:
            changes = {"pace": pace, "series": None, "rules": {"teams": 2 if in_pairs else 0}}
            table = changed_settings(group.new_table, TableChanges.model_validate(changes))
            tournament = group.tournaments.filter(status=Tournament.Status.CHECK_IN, season=None).last()
            if not tournament or (tournament.table["pace"], tournament.in_pairs) != (pace, in_pairs):
                tournament = open_tournament(user, group_id, NewTournament(), table)
    entries.check_in(user, tournament.pk, CheckIn())
    return tournament


def change(user: User, tournament_id: int, changes: TournamentChanges) -> None:
    with organising(user, tournament_id) as tournament:
        _check_at_check_in(tournament)
        if changes.name is not None and changes.name != tournament.name:
            typed_names.check(user, changes.name)
            tournament.name, tournament.named_by = changes.name, user.pk
        for name, value in changes.model_dump(include={"advance", "break_seconds", "consolation"}).items():
            if value is not None:
                setattr(tournament, name, value)
        table = changed_settings(tournament.new_table, changes.table) if changes.table else tournament.new_table
        _check(table)
        if tournament.season and table.rules.options().teams:
            raise Refused(Code.MALFORMED, _("A season has one champion, so its knock-out is not played in pairs."))
        _set_table(tournament, table)
        tournament.save()


def _check_at_check_in(tournament: Tournament) -> None:
    if tournament.status != Tournament.Status.CHECK_IN:
        raise Refused(Code.TOURNAMENT_OVER if tournament.is_over else Code.TOURNAMENT_STARTED)


def start(user: User, tournament_id: int, *, now: datetime | None = None) -> None:
    """Starting it again only helps to deal."""
    with organising(user, tournament_id, now) as tournament:
        if tournament.status != Tournament.Status.RUNNING:
            _check_at_check_in(tournament)
            begin(tournament, now or timezone.now())


def begin(tournament: Tournament, now: datetime) -> None:
    """Under its lock."""
    tournament.entrants.exclude(pk__in=tournament.entrants.able()).delete()
    entrants = {entrant.user_id: entrant for entrant in tournament.entrants.order_by("pk")}
    if tournament.in_pairs:
        wishes = {user_id: entrant.wish for user_id, entrant in entrants.items()}
        for pair in bracket.pair_up(wishes, rounds.blocks_among(entrants), SystemRandom()):
            entrants[pair[-1]].side = pair[0]
        Entrant.objects.bulk_update(entrants.values(), ["side"])
    if len({entrant.side for entrant in entrants.values()}) < 2:
        in_pairs = _("A tournament in pairs needs at least three people.")
        raise Refused(
            Code.TOO_FEW_PLAYERS, in_pairs if tournament.in_pairs else _("A tournament needs at least two people.")
        )
    tournament.status, tournament.expires_at = Tournament.Status.RUNNING, None
    news.check_in_closed(tournament)
    rounds.seat_next(tournament, now)


def pause(user: User, tournament_id: int) -> None:
    with organising(user, tournament_id) as tournament:
        _check_running(tournament)
        if not tournament.paused:
            progress.pause(tournament, timezone.now())


def resume(user: User, tournament_id: int) -> None:
    """A break that it had interrupted begins afresh."""
    with organising(user, tournament_id) as tournament:
        _check_running(tournament)
        if tournament.paused:
            tournament.paused, tournament.expires_at = False, None
            tournament.save()
            progress.end_round_if_played(tournament, timezone.now())


def _check_running(tournament: Tournament) -> None:
    if tournament.status != Tournament.Status.RUNNING:
        raise Refused(Code.TOURNAMENT_OVER if tournament.is_over else Code.TOURNAMENT_NOT_STARTED)


def cancel(user: User, tournament_id: int) -> None:
    with organising(user, tournament_id) as tournament:
        if tournament.status == Tournament.Status.FINISHED:
            raise Refused(Code.TOURNAMENT_OVER)
        if not tournament.is_over:
            progress.cancel(tournament, timezone.now(), by=user.pk)


@contextmanager
def organising(user: User, tournament_id: int, now: datetime | None = None) -> Iterator[Tournament]:
    """Holds its lock. It is up to date as the block begins, and its games follow once the block is committed."""
    found, member = access.find(user, tournament_id)
    groups.check_organises(member)
    progress.catch_up(found.pk, now)
    with access.changing(found) as tournament:
        yield tournament
        news.redraw(tournament)
    progress.catch_up(found.pk, now)
