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
    "pause_over": _("The pause ran out, and the game goes on."),
    "hosts": _("%(name)s is now the host, since the last one has gone."),
    "changed": _("%(name)s changed the table’s settings."),
    "too_few": _("The set time came with only one player here, so the host will start the game."),
    "more_time": _("%(name)s gave %(other)s another %(time)s."),
}


DEEDS = {
    "pause": _("%(name)s paused the game."),
    "resume": _("%(name)s resumed the game."),
    "more_time": _("%(name)s gave this turn more time."),
    "time_out": _("%(name)s timed the turn out."),
    "replace": _("%(name)s replaced %(other)s with a bot."),
    "remove": _("%(name)s removed %(other)s from the game."),
    "end": _("%(name)s ended the game without a result."),
    "annul": _("%(name)s annulled the game."),
    "hide": _("%(name)s hid a message."),
    "unname": _("%(name)s removed the table’s name."),
    "warn": _("%(name)s warned %(other)s."),
    "mute": _("%(name)s muted %(other)s."),
    "ban": _("%(name)s banned %(other)s."),
    "new_name": _("%(name)s asked %(other)s to choose a new name."),
    "unwarn": _("%(name)s withdrew the warning to %(other)s."),
    "unmute": _("%(name)s let %(other)s chat again."),
    "unban": _("%(name)s lifted the ban on %(other)s."),
}


def tell_note(note: Note) -> str:
    if note["kind"] == "moderated":
        who = _("%(name)s, acting as the site’s admin,") % note if note["name"] else _("A moderator")
        return str(DEEDS[note["action"]]) % {**note, "name": who}
    return str(SENTENCES[note["kind"]]) % {**note, "time": duration(note["seconds"])}
