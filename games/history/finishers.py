"""How each player of a match did: their place, what they were left with, and their hand's size along the way."""

from collections.abc import Sequence
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.faces import Face
from games.history import charts
from games.history.timeline import Step
from games.models import Game, Player
from games.web.words import names_of


class Finisher(NamedTuple):
    seat: int
    place: int
    face: Face
    name: str
    url: str
    figure: str
    rating_change: int | None
    head_start_ms: int
    hand_sizes: charts.Line


def finishers_of(game: Game, steps: list[Step], faces: list[Face]) -> list[Finisher]:
    """The best placed first."""
    changes = dict(game.results.filter(rated=True).values_list("user", "rating_change"))
    positions = [step.frame.position for step in steps]
    most = max(len(hand) for position in positions for hand in position.hands)

    def finisher(player: Player) -> Finisher:
        seat = player.seat
        # The line stops where they resign, since an empty hand would read as a win.
        sizes = [len(position.hands[seat]) for position in positions if seat not in position.resigned]
        return Finisher(
            seat,
            player.place or 0,
            faces[seat],
            player.name,
            reverse("profile", args=[player.user_id]) if player.user_id else "",
            _("Resigned") if seat in positions[-1].resigned else _left_with(player, sizes[-1]),
            changes.get(player.person or 0),
            player.head_start_ms,
            charts.line(sizes, 0, most, len(steps)),
        )

    return sorted(map(finisher, game.players.all()), key=lambda each: each.place)


class PodiumStep(NamedTuple):
    """All who share a place stand on one."""

    place: int
    name: str
    faces: list[Face]


def podium_of(game: Game, finishers: list[Finisher]) -> Sequence[Finisher | PodiumStep]:
    """Partners who finished together share a step, and the steps are counted."""
    if not game.options.teams:
        return finishers
    steps: dict[tuple[int, int], list[Finisher]] = {}
    for each in finishers:
        steps.setdefault((each.place, game.options.team_of(each.seat)), []).append(each)
    return [
        PodiumStep(1 + sum(other < place for other, _other_team in steps), names_of(team), [each.face for each in team])
        for (place, _team), team in steps.items()
    ]


def _left_with(player: Player, cards: int) -> str:
    if player.away:
        return _("Away")
    return ngettext("%(count)s card", "%(count)s cards", cards) % {"count": cards} if cards else ""
