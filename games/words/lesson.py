"""What the first lesson says at each of the learner's steps."""

from django.utils.translation import gettext_lazy as _

from games.formats.views import LessonTopic

HINTS: dict[LessonTopic, object] = {
    "nine": _("Match the colour or the number. On a 9 everyone slaps the pile, so get ready: tap your red 9."),
    "slap": _("Slap it! Whoever is last draws a card. A real game gives you four seconds."),
    "cut": _("You hold the very same red 3, so you can cut in out of turn. Tap it!"),
    "stack": _("A +2 for you. Stack your own +2 on it, and the next player owes four."),
    "silence": _("A 7 means silence: any message or reaction costs a card. Say nothing, and play your blue 4."),
    "swap": _("A 0 lets you swap hands. Tucano has only two cards: tap your 0, and take them."),
    "uno": _("Going down to one card? Tap UNO! first, and then your blue 6."),
    "call": _("Quick, tap UNO! Anyone who caught you now would make you draw two."),
    "win": _("Play your last card, and win!"),
}
