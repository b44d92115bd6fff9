from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from games.formats.requests import NewTable
from games.models import Game, Player
from games.rules import MAX_PLAYERS, MIN_PLAYERS, Options
from games.timing.limits import DAY, HOUR, LEAST, MOST, PACES, Pace
from games.words.options import HOUSE_RULES, duration

# A game of four has some 50 turns, about half of them with a real choice. Forced moves play themselves over days, and
# people are taken to answer in a quarter of their time.
TURN_CLOCKS_IN_A_GAME = 6


def _turn_label(pace: Pace, seconds: int) -> str:
    if pace == "live":
        return duration(seconds)
    length = duration(seconds * TURN_CLOCKS_IN_A_GAME)
    return str(_("%(turn)s (a game takes about %(length)s)") % {"turn": duration(seconds), "length": length})


def _turn_field(pace: Pace, *choices: int) -> forms.Field:
    return forms.TypedChoiceField(
        label=_("Time for a turn"),
        choices=[(seconds, lazy(_turn_label, str)(pace, seconds)) for seconds in choices],
        coerce=int,
        initial=PACES[pace].turn_seconds,
    )


def _window_field(name: str, label: Any, help_text: Any) -> forms.Field:
    return forms.FloatField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=getattr(LEAST, name),
        max_value=getattr(MOST, name),
    )


class NewTableForm(forms.Form):
    pace = forms.ChoiceField(label=_("Pace"), choices=Game.Pace.choices, initial="live", widget=forms.RadioSelect)
    live_turn = _turn_field("live", 15, 30, 60, 120)
    days_turn = _turn_field("days", 8 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY)
    seats = forms.TypedChoiceField(
        label=_("Seats"),
        choices=[(count, count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)],
        coerce=int,
        initial=4,
        help_text=_("You can start as soon as two are taken."),
    )
    public = forms.BooleanField(
        label=_("Public table"),
        required=False,
        help_text=_("Anyone on the site can sit down or watch. Otherwise, only those with your link."),
    )
    start_when_full = forms.BooleanField(label=_("Start as soon as the table is full"), required=False)
    unrated = forms.BooleanField(
        label=_("Just for fun"), required=False, help_text=_("The game stays out of the ratings.")
    )
    reflex_slap = forms.BooleanField(
        label=_("Reflex slap"),
        required=False,
        help_text=_("Or let everyone take one timed try, whenever they can. Fairer, but each 9 waits for all."),
    )
    two_decks = forms.BooleanField(
        label=_("Two decks"), required=False, help_text=_("More pairs and more cuts. Good for a big table.")
    )
    slap_seconds = _window_field(
        "slap_seconds", _("Seconds to slap"), _("Leave it empty for 4 in a live game, or 10 over days.")
    )
    cut_seconds = _window_field(
        "cut_seconds", _("Seconds to cut in"), _("Leave it empty for 1.5 in a live game, or 3 over days.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, rule in HOUSE_RULES.items():
            self.fields[name] = forms.BooleanField(
                label=rule.name, help_text=rule.summary, required=False, initial=getattr(Options(), name)
            )

    def house_rules(self) -> list[forms.BoundField]:
        return [self[name] for name in HOUSE_RULES]

    def table(self) -> NewTable:
        chosen = self.cleaned_data
        chosen["reflex_slap"] &= chosen["pace"] == "days"  # the box is only hidden at the other pace
        rules = {name: chosen[name] for name in HOUSE_RULES} | {"decks": 2 if chosen["two_decks"] else 1}
        turn_seconds = chosen[f"{chosen['pace']}_turn"]
        return NewTable.model_validate(
            {**chosen, "rules": rules, "turn_seconds": turn_seconds, "rated": not chosen["unrated"]}
        )


class BotForm(forms.Form):
    level = forms.ChoiceField(label=_("Bot's level"), choices=Player.Level.choices, initial="normal")
