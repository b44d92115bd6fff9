from typing import cast

from games.formats.views import Note
from games.models import Game


def notes_of(game: Game) -> list[Note]:
    """Without the ids of the users, which are stored so that closing an account finds its name."""
    return [cast(Note, {key: value for key, value in note.items() if key != "users"}) for note in game.notes]
