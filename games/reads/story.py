"""The log in words, for the table's page."""

from collections.abc import Iterable

from games.formats.snapshots import Entry
from games.formats.views import View
from games.reads.logs import log_between
from games.words.events import Narrator
from games.words.notes import tell_note

WAITING_ROOM_NOTES = ("invited", "declined", "hosts")


class Told(Entry):
    lines: list[str]


def last_move(view: View) -> int:
    return view["log"][-1]["number"] if view["log"] else 0


def reaches_back_to(view: View, number: int) -> bool:
    """Whether the view's own short log has every move after that one."""
    return not view["log"] or view["log"][0]["number"] <= number + 1


def story_since(view: View, number: int, version: int) -> list[Told]:
    """The moves after that number and the notes after that version. It queries only for moves that the view lacks."""
    entries: Iterable[Entry] = (entry for entry in view["log"] if entry["number"] > number)
    if not reaches_back_to(view, number):
        entries = log_between(view["id"], view["seat"], number, last_move(view))
    narrator = Narrator([player["name"] for player in view["players"]], view["seat"])
    story: list[Told] = [{**entry, "lines": narrator.tell(entry["events"])} for entry in entries]
    for note in view["notes"]:
        if note["version"] > version and note["kind"] not in WAITING_ROOM_NOTES:
            story.append({"number": note["after"], "events": [], "lines": [tell_note(note)]})
    return sorted(story, key=lambda told: told["number"])
