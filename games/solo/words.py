"""The rivals' characters, and moves and causes in words."""

from collections.abc import Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine.review import Cause
from games.engine.rules import Move
from games.web.log_text import COLOR_NAMES, card_name

# Each rival's line, and the habit that a player can notice.
CHARACTERS: dict[str, tuple[object, object]] = {
    "capivara": (_("No hurry. No hurry at all."), _("Never cuts in, and is always late to call UNO.")),
    "sagui": (_("What have you got there? Give it here!"), _("Swaps hands on every 0, even for a worse one.")),
    "tucano": (_("Why save the best for last?"), _("Plays a black card as soon as it can.")),
    "jabuti": (_("Slowly, and I still get there."), _("Plays with care, and is last to every slap.")),
    "arara": (_("That colour again? How dull."), _("Changes the colour whenever it can.")),
    "tatu": (_("Go on, try it. I have a shell."), _("Holds its +2s and +4s back until the end.")),
    "quati": (_("I have my nose in everything."), _("Misses no cut, and no forgotten UNO.")),
    "boto": (_("Splash! Too slow."), _("Plays every 9 at once, and slaps in a flash.")),
    "jacare": (_("I only look asleep."), _("Counts the cards, and remembers the colours that you lack.")),
    "onca": (_("I have seen how this ends."), _("Makes the move that your review would, and misses nothing.")),
}

CAUSES: dict[Cause, object] = {
    "draw": _("Drawn on your turn"),
    "debt": _("From +2s and +4s"),
    "slap": _("Slaps lost"),
    "talk": _("Talking on a 7"),
    "caught": _("Caught without UNO"),
    "timeout": _("Out of time"),
}
MISSES = {"cuts": _("Cuts missed"), "catches": _("Catches missed")}


def move_in_words(move: Move, names: Sequence[str]) -> str:
    if not move.lands_a_card:
        return gettext("keep the card") if move.do == "pass" else gettext("draw")
    words = card_name(move.card)
    if move.copies == 2:
        words = gettext("%(card)s, as a pair") % {"card": words}
    if move.color:
        return gettext("%(card)s, naming %(color)s") % {"card": words, "color": COLOR_NAMES[move.color]}
    if move.swap is not None:
        return gettext("%(card)s, swapping with %(name)s") % {"card": words, "name": names[move.swap]}
    return words


def percent(chance: float) -> int:
    """Never 0 or 100 for what is not certain."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)
