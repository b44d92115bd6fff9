"""Finding tournaments, and their champions."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.groups.models import Group, Member
from games.infra import faults
from games.models import Game
from games.tournaments import access
from games.tournaments.board import ANON, Person, people_of
from games.tournaments.models import Entrant, Tournament
from games.tournaments.services import progress

LISTED = 50  # of a group's tournaments, or of a player's trophies


def visit(user: User, tournament_id: int) -> tuple[Tournament, Member]:
    """It is up to date, even if no worker has been by since its last game ended."""
    tournament, member = access.find(user, tournament_id)
    with faults.if_possible():
        progress.catch_up(tournament.pk)
        seen = tournament.round
        tournament.refresh_from_db(from_queryset=Tournament.objects.select_related("group", "season"))
        if tournament.round != seen:  # another process may have just seated it, and still be dealing
            progress.catch_up(tournament.pk)
    return tournament, member


def next_game(tournament: Tournament) -> Game:
    """Not stored. It shows the tournament's settings as a table's."""
    return Game(**Game.columns_for(tournament.new_table), chat_limit=SiteSettings.current().chat_mode)


def of_a_group(group: Group) -> QuerySet[Tournament]:
    return group.tournaments.select_related("season").order_by("-pk")


def champions_of(tournaments: Iterable[Tournament]) -> dict[int, list[Person]]:
    """By the tournament's id."""
    won = Entrant.objects.filter(tournament__in=list(tournaments), place=1).order_by("pk")
    people, found = people_of(won), dict[int, list[Person]]()
    for tournament_id, user_id in won.values_list("tournament", "user"):
        found.setdefault(tournament_id, []).append(people.get(user_id, ANON))
    return found


def won_by(player: User) -> QuerySet[Tournament]:
    won = Tournament.objects.filter(entrants__user=player, entrants__place=1)
    return won.select_related("season").order_by("-ended_at")


def data_of(user: User) -> list[Any]:
    """For the download of a player's own data."""
    entries = Entrant.objects.filter(user=user).order_by("pk")
    return list(entries.values("tournament", "place", "left", group=F("tournament__group"), name=F("tournament__name")))
