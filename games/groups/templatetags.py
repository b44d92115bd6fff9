from collections.abc import Sequence
from typing import NamedTuple

from django import template

from games.accounts.faces import Face
from games.accounts.models import User
from games.groups import queries
from games.groups.models import LoginRequest, Member
from games.groups.services import login_requests
from games.lobby.queries import seated
from games.models import Game, Player

register = template.Library()

HEAD_STARTS_OFFERED = {0, 200, 400, 700, 1000}

register.simple_tag(queries.groups_with_faces, name="groups_of")


class Seats(NamedTuple):
    faces: Sequence[Face]
    by_place: list[tuple[Player, Face]]
    awaited: list[Player]
    winners: list[Player]
    lead: Face  # of the winner, or of whoever is awaited

    @property
    def is_held_by_a_vacation(self) -> bool:
        return any(player.user and player.user.is_on_vacation for player in self.awaited)


@register.simple_tag
def seats_of(game: Game) -> Seats:
    seats = seated(game)
    players, faces = [player for player, _face in seats], [face for _player, face in seats]
    awaited = [player for player in players if player.seat in game.awaited]
    winners = list(filter(game.was_won_by, players))
    by_place = sorted(seats, key=lambda seat: seat[0].place or 0)
    return Seats(faces, by_place, awaited, winners, faces[(winners or awaited or players)[0].seat])


@register.filter
def head_start_choices(member: Member) -> list[int]:
    """With their own, which a program may have set to any number."""
    return sorted(HEAD_STARTS_OFFERED | {member.head_start_ms})


@register.simple_tag
def asked_for(user: User) -> LoginRequest | None:
    """A request to be let in as this user, which their login may answer."""
    return None if user.is_limited else login_requests.still_waiting().filter(user=user).last()
