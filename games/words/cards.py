from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.rules import Card
from games.rules.cards import COLOR_OF, RANK_OF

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


def card_name(card: Card) -> str:
    rank = str(RANK_NAMES.get(RANK_OF[card], RANK_OF[card]))
    color = COLOR_OF[card]
    return _("%(color)s %(rank)s") % {"color": COLOR_NAMES[color], "rank": rank} if color else rank
