"""The kinds of table that the form offers with one tap. A new one needs only its entry here."""

from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.engine.rules import Card
from games.engine.timing import PACES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# By the form's fields. A kind sets all of these but those that it changes to None, and leaves alone
# who may sit down, and when.
USUAL: dict[str, Any] = {
    "pace": "live",
    "live_turn": round(PACES["live"].turn_seconds),
    "days_turn": round(PACES["days"].turn_seconds),
    "preset": "brazilian",
    "series": "",
    "teams": "",
    "slap_seconds": "",
    "cut_seconds": "",
}


class TableKind(NamedTuple):
    name: "StrOrPromise"
    summary: "StrOrPromise"
    card: Card  # to picture it
    changes: dict[str, Any]

    @property
    def values(self) -> dict[str, str]:
        """As a browser would send them."""
        return {name: str(value) for name, value in (USUAL | self.changes).items() if value is not None}


TABLE_KINDS = {
    "live": TableKind(_("All together"), _("Everyone is here at once. It takes 5 to 10 minutes."), "yellow-9", {}),
    "days": TableKind(
        _("A little each day"), _("Each plays when they can, with a day for a turn."), "blue-reverse", {"pace": "days"}
    ),
    "pairs": TableKind(
        _("In pairs"),
        _("If your partner runs out of cards, you both win."),
        "red-draw2",
        {"teams": "pairs", "pace": None},
    ),
    "calm": TableKind(
        _("No hurry"),
        _("All together, with more time to think and to slap."),
        "green-7",
        {"live_turn": 120, "slap_seconds": 8, "cut_seconds": 3},
    ),
}
