"""A message for a chat, and cutting it to a service's limit."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext as _


class Section(NamedTuple):
    """Its heading always stays, and its last lines go if the message is too long."""

    heading: str
    lines: list[str]

    def cut_to(self, count: int) -> str:
        left_out = len(self.lines) - count
        more = ["… " + _("and %(count)s more") % {"count": left_out}] if left_out > 0 else []
        return "\n".join(filter(None, [self.heading, *self.lines[:count], *more]))


class Message(NamedTuple):
    """Plain text, which may hold what users have typed, and then an address of the site."""

    sections: list[Section]
    url: str = ""

    @classmethod
    def of(cls, *paragraphs: str, url: str = "") -> "Message":
        return cls([Section("", list(paragraphs))], url)

    def text(self, limit: int | None = None, escape: Callable[[str], str] = str) -> str:
        """Lines are taken from the longest sections until it fits. The address is neither escaped nor cut."""
        most = max((len(section.lines) for section in self.sections), default=0)
        while True:
            body = escape("\n\n".join(filter(None, (section.cut_to(most) for section in self.sections))))
            text = "\n\n".join(filter(None, [body, self.url]))
            if limit is None or length_of(text) <= limit or not most:
                return text
            most -= 1


def length_of(text: str) -> int:
    """In UTF-16, as Telegram counts. An emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2
