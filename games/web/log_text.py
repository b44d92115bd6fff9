"""A game's log in words. The past tense lets "You" stand in for a name, in both languages."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext

from games.engine.formats.game_view import HandedBack, Note, NoteKind
from games.engine.formats.snapshots import Entry, entry_for
from games.engine.rules import Card, GameEvent, deal
from games.engine.rules.cards import COLOR_OF, RANK_OF
from games.engine.rules.events import Drew, Won
from games.models import Game, LoggedMove
from games.web.words import duration, listed

COLOR_NAMES = {
    "red": gettext_lazy("red"),
    "yellow": gettext_lazy("yellow"),
    "green": gettext_lazy("green"),
    "blue": gettext_lazy("blue"),
}
RANK_NAMES = {
    "skip": gettext_lazy("skip"),
    "reverse": gettext_lazy("reverse"),
    "draw2": "+2",
    "wild": gettext_lazy("wild"),
    "wild-draw4": gettext_lazy("wild +4"),
}

SENTENCES: dict[NoteKind, object] = {
    "invited": gettext_lazy("%(name)s invited %(other)s."),
    "declined": gettext_lazy("%(name)s declined the invitation."),
    "away": gettext_lazy("%(name)s is away, and a bot stands in."),
    "back": gettext_lazy("%(name)s is back."),
    "paused": gettext_lazy("%(name)s paused the game."),
    "resumed": gettext_lazy("%(name)s resumed the game."),
    "pause_over": gettext_lazy("The pause ran out, and the game goes on."),
    "hosts": gettext_lazy("%(name)s is now the host, since the last one has gone."),
    "changed": gettext_lazy("%(name)s changed the table’s settings."),
    "too_few": gettext_lazy("The set time came without the players that it takes, so the host will start the game."),
    "more_time": gettext_lazy("%(name)s gave %(other)s another %(time)s."),
}

MODERATORS_ACTIONS = {
    "pause": gettext_lazy("%(name)s paused the game."),
    "resume": gettext_lazy("%(name)s resumed the game."),
    "more_time": gettext_lazy("%(name)s gave this turn more time."),
    "time_out": gettext_lazy("%(name)s timed the turn out."),
    "replace": gettext_lazy("%(name)s replaced %(other)s with a bot."),
    "remove": gettext_lazy("%(name)s removed %(other)s from the game."),
    "end": gettext_lazy("%(name)s ended the game without a result."),
    "annul": gettext_lazy("%(name)s annulled the game."),
    "hide": gettext_lazy("%(name)s hid a message."),
    "unname": gettext_lazy("%(name)s removed the table’s name."),
    "warn": gettext_lazy("%(name)s warned %(other)s."),
    "mute": gettext_lazy("%(name)s muted %(other)s."),
    "ban": gettext_lazy("%(name)s banned %(other)s."),
    "new_name": gettext_lazy("%(name)s asked %(other)s to choose a new name."),
    "unwarn": gettext_lazy("%(name)s withdrew the warning to %(other)s."),
    "unmute": gettext_lazy("%(name)s let %(other)s chat again."),
    "unban": gettext_lazy("%(name)s lifted the ban on %(other)s."),
}

HANDED_BACK: dict[HandedBack, object] = {
    "one_card": gettext_lazy("A rival has one card, so this move is yours."),
    "debt": gettext_lazy("The debt has grown large, so this move is yours."),
    "unattended": gettext_lazy("The game has gone a long way by itself, so this move is yours."),
}

MAX_ENTRIES = 300


def card_name(card: Card) -> str:
    rank = str(RANK_NAMES.get(RANK_OF[card], RANK_OF[card]))
    color = COLOR_OF[card]
    return _("%(color)s %(rank)s") % {"color": COLOR_NAMES[color], "rank": rank} if color else rank


class Narrator(NamedTuple):
    names: Sequence[str]
    reader: int | None = None  # the seat to call "you"

    def tell(self, events: Sequence[GameEvent]) -> list[str]:
        """A sentence for each event that is worth one. Give it only what `rules.see_events` lets through."""
        return [line for event in events if (line := self._line(event))]

    def tell_opening(self, game: Game) -> list[str]:
        """What the first card did, which no move of the log holds. Nothing if it did nothing."""
        if not game.options.first_card_acts or game.position or not game.seed:
            return []
        seats = len(self.names)
        top, first = (
            deal(seats, game.options, game.seed, game.dealer, game.rules_version).top,
            (game.dealer + 1) % seats,
        )
        effects: dict[str, GameEvent] = {
            "skip": {"kind": "skipped", "seat": first},
            "draw2": {"kind": "owes", "seat": first, "count": 2},
            "reverse": {"kind": "reversed"},
        }
        if effect := effects.get(RANK_OF[top]):
            return [_("The first card was a %(card)s.") % {"card": card_name(top)}, *self.tell([effect])]
        return []

    def tell_slap(self, seat: int | None, ms: int | None) -> str:
        """For a replay. At the table a slap has no words until the last, since its time is secret so long."""
        return _("%(name)s slapped in %(time)s.") % {"name": self._name(seat, "You"), "time": _seconds(ms or 0)}

    def _line(self, event: GameEvent) -> str | None:
        sentence = _sentence(event)
        if sentence is None:
            return None
        seat, target = cast(int | None, event.get("seat")), cast(int | None, event.get("target"))
        values = {"count": event.get("count"), "name": self._name(seat, gettext_noop("You"))}
        if event.get("stand_in") and seat is not None:
            theirs = _("The bot standing in for %(name)s") % {"name": self.names[seat]}
            values["name"] = _("The bot standing in for you") if seat == self.reader else theirs
        if event["kind"] == "won" and len(winners := event.get("winners", [])) > 1:
            partners = [self._name(each, "you") for each in winners if each != seat]
            values["name"] = listed([values["name"], *partners])
        values["other"] = self._name(target, gettext_noop("you"))
        if "card" in event:
            values["card"] = card_name(event["card"])
        if "color" in event:
            values["color"] = str(COLOR_NAMES[event["color"]])
        if "times" in event:
            values["times"] = self._times(event["times"])
        if event["kind"] == "drew" and (cards := event.get("cards")):
            return f"{(sentence % values).removesuffix('.')}: {', '.join(map(card_name, cards))}."
        if event.get("planned"):
            return _("%(play)s, as planned.") % {"play": (sentence % values).removesuffix(".")}
        return sentence % values

    def _name(self, seat: int | None, you: str) -> str | None:
        if seat is None:
            return None
        return _(you) if seat == self.reader else self.names[seat]

    def _times(self, times: list[int | None]) -> str:
        slaps = sorted((ms, seat) for seat, ms in enumerate(times) if ms is not None)
        told = [f"{self._name(seat, 'you')} {_seconds(ms)}" for ms, seat in slaps]
        return ", ".join(told) or _("nobody slapped")


def _seconds(ms: int) -> str:
    return f"{number_format(f'{ms / 1000:.3f}', 3)} s"


def _sentence(event: GameEvent) -> str | None:
    if event["kind"] == "drew":
        return _drawing(event)
    if event["kind"] == "won":
        return _winning(event)
    match event:
        case {"kind": "played", "color": str()}:
            return _("%(name)s played a %(card)s and named %(color)s.")
        case {"kind": "played", "count": 2}:
            return _("%(name)s played a pair of %(card)ss.")
        case {"kind": "played"}:
            return _("%(name)s played a %(card)s.")
        case {"kind": "cut", "count": 2}:
            return _("%(name)s cut in with a pair of %(card)ss.")
        case {"kind": "cut"}:
            return _("%(name)s cut in with a %(card)s.")
        case {"kind": "passed"}:
            return _("%(name)s passed.")
        case {"kind": "kept"}:
            return _("%(name)s kept the card, and passed.")
        case {"kind": "challenged", "bluff": True}:
            return _("%(name)s challenged %(other)s, and it was a bluff!")
        case {"kind": "challenged"}:
            return _("%(name)s challenged %(other)s, but it was no bluff.")
        case {"kind": "skipped"}:
            return _("%(name)s lost the turn.")
        case {"kind": "reversed"}:
            return _("Play changed direction.")
        case {"kind": "owes"}:
            return _("%(name)s got a debt of %(count)s cards.")
        case {"kind": "swapped"}:
            return _("%(name)s swapped hands with %(other)s.")
        case {"kind": "silence"}:
            return _("Silence!")
        case {"kind": "slap_opened"}:
            return _("Slap the pile!")
        case {"kind": "slap_lost", "lot": True}:
            return _("%(name)s lost the slap, by lot among those who missed it (%(times)s).")
        case {"kind": "slap_lost"}:
            return _("%(name)s lost the slap (%(times)s).")
        case {"kind": "called"}:
            return _("%(name)s called UNO!")
        case {"kind": "caught"}:
            return _("%(name)s caught %(other)s without an UNO call.")
        case {"kind": "timed_out"}:
            return _("%(name)s ran out of time.")
        case {"kind": "resigned"}:
            return _("%(name)s resigned.")
        case {"kind": "reshuffled"}:
            return _("The discards were shuffled into a new draw pile.")
    return None


def _drawing(event: Drew) -> str:
    count = event["count"]
    if not count:
        return _("%(name)s found nothing left to draw.")
    if event["why"] == "talk":
        return _("%(name)s broke the silence and drew a card.")
    return ngettext("%(name)s drew %(count)s card.", "%(name)s drew %(count)s cards.", count)


def _winning(event: Won) -> str:
    if len(event.get("winners", [])) > 1:
        return _winning_together(event)
    if event["why"] == "last_player":
        return _("%(name)s won, as the last player left.")
    if event["why"] == "fewest_cards" and event["lot"]:
        return _("The cards ran out. %(name)s won by lot among those with the fewest.")
    if event["why"] == "fewest_cards":
        return _("The cards ran out. %(name)s won with the fewest.")
    return _("%(name)s won!")


def _winning_together(event: Won) -> str:
    if event["why"] == "last_player":
        return _("%(name)s won, as the last team left.")
    if event["why"] == "fewest_cards" and event["lot"]:
        return _("The cards ran out. %(name)s won together, by lot among the shortest hands.")
    if event["why"] == "fewest_cards":
        return _("The cards ran out. %(name)s won together, with the shortest hand.")
    return _("%(name)s won together!")


def tell_note(note: Note) -> str:
    if note["kind"] == "moderated":
        who = (
            gettext_lazy("%(name)s, acting as the site’s admin,") % note
            if note["name"]
            else gettext_lazy("A moderator")
        )
        return str(MODERATORS_ACTIONS[note["action"]]) % {**note, "name": who}
    return str(SENTENCES[note["kind"]]) % {**note, "time": duration(note["seconds"])}


def log_between(game_id: int, seat: int | None, after: int, last: int) -> list[Entry]:
    """The moves after one and up to another, as that seat saw them. Of a very long run, only the end."""
    moves = LoggedMove.objects.filter(game=game_id, number__gt=max(after, last - MAX_ENTRIES), number__lte=last)
    return [
        entry_for(seat, {"number": number, "events": events})
        for number, events in moves.values_list("number", "events")
    ]
