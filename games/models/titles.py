"""What the site calls a game that nobody has named."""

from typing import Any, NamedTuple, Self

from django.utils.translation import gettext as _


def is_hidden_from(reader: Any, author: int | None) -> bool:
    return bool(author and reader.is_authenticated and reader.has_blocked(author))


def numbered(game_id: int, *, is_lesson: bool) -> str:
    return _("First lesson") if is_lesson else _("Table %(number)s") % {"number": game_id}


class Title(NamedTuple):
    """Plain values, so that a push can carry them to each reader."""

    game_id: int
    is_lesson: bool
    group_id: int | None
    group_title: str
    group_titled_by: int | None
    round_number: int | None

    @classmethod
    def of(cls, game: Any) -> Self:
        """Of a `Game` or a `GameRow`. A rematch can be offered to anyone, so it names its group only once dealt."""
        group_id = game.group_id if game.started_at else None
        return cls(game.id, game.lesson, group_id, game.group_title, game.group_titled_by, game.round_number)

    def made_for(self, reader: Any) -> str:
        if self.group_id is None:
            return numbered(self.game_id, is_lesson=self.is_lesson)
        typed = "" if is_hidden_from(reader, self.group_titled_by) else self.group_title
        group = typed or _("Group %(number)s") % {"number": self.group_id}
        occasion = _("Round %(number)s") % {"number": self.round_number} if self.round_number else _("Rematch")
        return f"{group} · {occasion}"
