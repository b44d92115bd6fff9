"""The animals and colours that players wear, and who wears which at one table, so that no two there look alike.

`static/faces.svg` draws each animal, and the base style sheet has the colours.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from games.accounts.names import fold
from games.engine.deciding.state import PlayerRow, UserRow

# In the order in which they are given out. The last ten are the bots', with the three that are met most at the end.
ANIMALS = {
    "mico": _("Golden lion tamarin"),
    "preguica": _("Sloth"),
    "lobo": _("Maned wolf"),
    "sapo": _("Tree frog"),
    "coruja": _("Burrowing owl"),
    "tamandua": _("Anteater"),
    "onca": _("Jaguar"),
    "jacare": _("Caiman"),
    "quati": _("Coati"),
    "boto": _("River dolphin"),
    "sagui": _("Marmoset"),
    "tatu": _("Armadillo"),
    "arara": _("Macaw"),
    "jabuti": _("Tortoise"),
    "tucano": _("Toucan"),
    "capivara": _("Capybara"),
}
COLORS = {
    "sky": _("Sky"),
    "coral": _("Coral"),
    "lime": _("Lime"),
    "lilac": _("Lilac"),
    "sun": _("Sun"),
    "sea": _("Sea"),
    "pink": _("Pink"),
    "mango": _("Mango"),
    "mint": _("Mint"),
    "sand": _("Sand"),
}
GIVEN_OUT = list(ANIMALS)[:-3]


class Face(NamedTuple):
    avatar: str
    avatar_color: str


def given_face(user_id: int) -> Face:
    """For someone who has chosen none. People who sign up one after the other differ in both animal and colour."""
    return Face(GIVEN_OUT[user_id % len(GIVEN_OUT)], list(COLORS)[user_id % len(COLORS)])


def face_of(user: UserRow) -> Face:
    return Face(user.avatar, user.avatar_color) if user.avatar else given_face(user.id)


class _Wish(NamedTuple):
    face: Face
    is_chosen: bool = False
    is_a_bot: bool = False


def faces_of(players: Iterable[PlayerRow]) -> Sequence[Face]:
    """By seat."""
    return _settled(tuple(map(_wish, players)))


def _wish(player: PlayerRow) -> _Wish:
    if player.user:
        return _Wish(face_of(player.user), is_chosen=bool(player.user.avatar))
    if player.bot:
        return _Wish(face_of_a_bot(player.name), is_a_bot=True)
    return _Wish(given_face(player.seat))  # a closed account, whose own face went with it


@lru_cache
def face_of_a_bot(name: str) -> Face:
    animal = fold(name) if fold(name) in ANIMALS else "capivara"
    return Face(animal, list(COLORS)[-1 - list(reversed(ANIMALS)).index(animal) % len(COLORS)])


@lru_cache(maxsize=2000)  # every move's view asks
def _settled(wishes: tuple[_Wish, ...]) -> Sequence[Face]:
    """Chosen faces come first, and bots keep their animals. Two who chose alike differ in colour."""
    faces: dict[int, Face] = {}
    kept = {wish.face.avatar for wish in wishes if wish.is_chosen or wish.is_a_bot}
    for seat, wish in sorted(enumerate(wishes), key=lambda each: (not each[1].is_chosen, each[1].is_a_bot)):
        animal, color = wish.face
        if not (wish.is_chosen or wish.is_a_bot):
            animal = _first_free(ANIMALS, animal, kept | {face.avatar for face in faces.values()})
        rivals = [face for face in faces.values() if face.avatar == animal or not wish.is_chosen]
        faces[seat] = Face(animal, _first_free(COLORS, color, {face.avatar_color for face in rivals}))
    return tuple(faces[seat] for seat in range(len(wishes)))


def _first_free(all_of_them: Iterable[str], wanted: str, taken: Collection[str]) -> str:
    return next(each for each in (wanted, *all_of_them) if each not in taken)
