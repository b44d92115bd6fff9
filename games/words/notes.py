from django.utils.translation import gettext_lazy as _

from games.formats.views import Note, NoteKind
from games.words.options import duration

SENTENCES: dict[NoteKind, object] = {
    "invited": _("%(name)s invited %(other)s."),
    "declined": _("%(name)s declined the invitation."),
    "away": _("%(name)s is away, and a bot stands in."),
    "back": _("%(name)s is back."),
    "paused": _("%(name)s paused the game."),
    "resumed": _("%(name)s resumed the game."),
    "more_time": _("%(name)s gave %(other)s another %(time)s."),
}


def tell_note(note: Note) -> str:
    return str(SENTENCES[note["kind"]]) % {**note, "time": duration(note["seconds"])}
