"""A tournament as pages, the API and the TV show it. Reading one makes a fixed number of queries."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.faces import Face, given_face
from games.accounts.models import User
from games.groups.queries import MEDALS
from games.history.finishers import PodiumStep
from games.models import Game
from games.tournaments import bracket, plans
from games.tournaments.models import BYE, Entrant, Table, Tournament
from games.web.words import listed

ON_A_PODIUM, NAMED_ON_A_STEP = 3, 3


class Person(NamedTuple):
    id: int
    name: str
    face: Face


ANON = Person(0, settings.ANONYMOUS_NAME, given_face(0))  # a closed account


def people_of(entrants: QuerySet[Entrant]) -> dict[int, Person]:
    users = User.objects.filter(pk__in=entrants.values("user"), closing=False)
    return {
        key: Person(key, name, Face(avatar, color) if avatar else given_face(key))
        for key, name, avatar, color in users.values_list("pk", "username", "avatar", "avatar_color")
    }


class Line(NamedTuple):
    """One side at a table. Once that has ended it has its `finish`."""

    people: list[Person]
    finish: bracket.Finish | None = None

    @property
    def name(self) -> str:
        return listed([person.name for person in self.people])

    @property
    def why(self) -> str:
        """What put it in its place, down to the step that broke a tie."""
        if (finish := self.finish) is None:
            return ""
        cards = ngettext("%(count)s card", "%(count)s cards", finish["cards"]) % {"count": finish["cards"]}
        words = {"won": _("won"), "away": _("was away"), "resigned": _("resigned"), "left": _("left")}
        parts = [(words | {"unopposed": _("had no rival left"), "played": cards})[finish["how"]]]
        if finish["decided_by"] != "place" and finish["how"] in ("played", "away"):
            parts.append(
                ngettext("%(count)s point", "%(count)s points", finish["points"]) % {"count": finish["points"]}
            )
        if finish["decided_by"] == "lot" and finish["how"] != "left":
            parts.append(_("by lot"))
        return ", ".join(parts)


class ShownTable(NamedTuple):
    row: Table
    title: str
    lines: list[Line]

    @property
    def is_for_fun(self) -> bool:
        return self.row.stage == Game.Stage.CONSOLATION

    @property
    def advanced(self) -> list[Line]:
        return [line for line in self.lines if line.finish and line.finish["goes_on"]]

    @property
    def is_running(self) -> bool:
        return getattr(self.row, "game_status", None) in Game.RUNNING


class ShownRound(NamedTuple):
    number: int
    tables: list[ShownTable]  # those for fun come last
    byes: list[Line]

    @property
    def contests(self) -> list[ShownTable]:
        return [table for table in self.tables if not table.is_for_fun]

    @property
    def is_final(self) -> bool:
        return any(table.row.stage == Game.Stage.FINAL for table in self.tables)

    @property
    def title(self) -> str:
        return _("Final") if self.is_final else _("Round %(number)s") % {"number": self.number}


class Board:
    """A tournament as it stands, with its people's names and faces."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    @cached_property
    def entrants(self) -> list[Entrant]:
        entrants = self.tournament.entrants.order_by("pk")
        return list(entrants.able() if self.tournament.round == 0 else entrants)

    @cached_property
    def _people(self) -> dict[int, Person]:
        return people_of(self.tournament.entrants.all())

    def people(self, ids: Iterable[int]) -> list[Person]:
        return [self._people.get(key, ANON) for key in ids]

    def names(self, ids: Iterable[int]) -> list[str]:
        return [person.name for person in self.people(ids)]

    @cached_property
    def sides(self) -> list[Line]:
        """At the check-in, the only pairs are those that were chosen."""
        if self.tournament.round == 0 and self.tournament.in_pairs:
            chosen = bracket.chosen_pairs({entrant.user_id: entrant.wish for entrant in self.entrants})
            side_of = {person: pair[0] for pair in chosen for person in pair}
        else:
            side_of = {entrant.user_id: entrant.side for entrant in self.entrants}
        sides: dict[int, list[int]] = {}
        for entrant in self.entrants:
            sides.setdefault(side_of.get(entrant.user_id, entrant.user_id), []).append(entrant.user_id)
        return [Line(self.people(side)) for side in sides.values()]

    @property
    def plan(self) -> str:
        return plans.in_words(self.tournament, len(self.entrants)) if self.tournament.round == 0 else ""

    @cached_property
    def rounds(self) -> list[ShownRound]:
        tables = self.tournament.tables.annotate(game_status=F("game__status")).order_by("round", "pk")
        return [self._round(number, list(rows)) for number, rows in groupby(tables, attrgetter("round"))]

    def _round(self, number: int, rows: list[Any]) -> ShownRound:
        tables = [self._table(row, at) for at, row in enumerate((row for row in rows if row.stage != BYE), 1)]
        return ShownRound(number, tables, [Line(self.people(row.people)) for row in rows if row.stage == BYE])

    def _table(self, row: Table, number: int) -> ShownTable:
        is_a_heat = row.stage == Game.Stage.HEAT
        title = _("Table %(number)s") % {"number": number} if is_a_heat else str(Game.Stage(row.stage).label)
        lines = [Line(self.people(finish["people"]), finish) for finish in row.ranking]
        return ShownTable(row, title, lines or [Line(self.people(side)) for side in row.sides])

    @property
    def rule(self) -> str:
        """Of the round that is being played."""
        if not self.rounds or self.rounds[-1].is_final:
            return _("the winner is the champion")
        return plans.rule_in_words(self.tournament, [len(table.row.sides) for table in self.rounds[-1].contests])

    @property
    def latecomers(self) -> list[Person]:
        seated = {person for each in self.rounds for table in each.tables for person in table.row.people}
        seated |= {person.id for each in self.rounds for line in each.byes for person in line.people}
        return [person for person in self.still_in if person.id not in seated]

    @property
    def still_in(self) -> list[Person]:
        return self.people(entrant.user_id for entrant in self.entrants if entrant.place is None)

    @property
    def champions(self) -> list[Person]:
        return self.people(entrant.user_id for entrant in self.entrants if entrant.place == 1)

    @cached_property
    def podium(self) -> list[PodiumStep]:
        stayed = [entrant for entrant in self.entrants if not entrant.left]
        places = sorted({entrant.place for entrant in stayed if entrant.place and entrant.place <= ON_A_PODIUM})
        sharing = [self.people(entrant.user_id for entrant in stayed if entrant.place == place) for place in places]
        return [
            PodiumStep(place, _some_names(people), [person.face for person in people[: NAMED_ON_A_STEP + 1]])
            for place, people in zip(places, sharing, strict=True)
        ]

    def as_message(self, reader: Any) -> str:
        """The result, for a chat app."""
        title = f"🏆 UNO · {self.tournament.group.name_for(reader)} · {self.tournament.name_for(reader)}"
        return "\n".join([title, *(f"{MEDALS[step.place]} {step.name}" for step in self.podium)])

    @property
    def seconds_to_next_round(self) -> int | None:
        at = self.tournament.next_round_at
        return max(0, round((at - timezone.now()).total_seconds())) if at else None


def _some_names(people: list[Person]) -> str:
    names = [person.name for person in people]
    if len(names) > NAMED_ON_A_STEP + 1:
        names[NAMED_ON_A_STEP:] = [_("%(count)s more") % {"count": len(names) - NAMED_ON_A_STEP}]
    return listed(names)
