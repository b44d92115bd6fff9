"""The animals and colours that players wear. `static/faces.svg` draws each animal, and `base.css` has the colours."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from games.engine.deciding.state import UserRow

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
