"""The set phrases of the chat."""

from django.utils.translation import gettext_lazy as _

from games.formats.requests import Phrase

SAYINGS: dict[Phrase, object] = {
    "good_luck": _("Good luck!"),
    "well_played": _("Well played!"),
    "oops": _("Oops!"),
    "sorry": _("Sorry!"),
    "payback": _("I’ll get you back!"),
    "close_one": _("That was close!"),
    "come_on": _("Come on!"),
    "thanks": _("Thanks!"),
    "good_game": _("Good game!"),
    "one_more": _("One more?"),
}
EMOJI: dict[Phrase, object] = {"laugh": "😂", "wow": "😮", "cry": "😭", "fume": "😤", "clap": "👏", "cool": "😎"}
PHRASES = EMOJI | SAYINGS
