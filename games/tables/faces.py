"""Who wears which animal and colour at one table, so that no two players there look alike."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from games.accounts.faces import ANIMALS, COLORS, Face, face_of, given_face
from games.accounts.names import fold
from games.engine.deciding.state import PlayerRow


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
        return _Wish(_face_of_a_bot(player.name), is_a_bot=True)
    return _Wish(given_face(player.seat))  # a closed account, whose own face went with it


@lru_cache
def _face_of_a_bot(name: str) -> Face:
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
