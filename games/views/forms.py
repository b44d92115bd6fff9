from typing import Any, get_args

from django import forms
from django.utils.formats import number_format
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from games.formats.requests import NewTable
from games.models import Game, Player
from games.rules import MAX_PLAYERS, MIN_PLAYERS, Options
from games.simulation.estimates import BY_SEATS
from games.timing.limits import DAY, HOUR, LEAST, MOST, PACES, Pace, SlapMode
from games.words.options import HOUSE_RULES, duration


def _turn_field(pace: Pace, *choices: int) -> forms.Field:
    return forms.TypedChoiceField(
        label=_("Time for a turn"),
        choices=[(seconds, lazy(duration, str)(seconds)) for seconds in choices],
        coerce=int,
        initial=PACES[pace].turn_seconds,
    )


def _estimate(slap_mode: SlapMode, seats: int) -> str:
    days = BY_SEATS[seats]
    planned = days.with_a_reflex_slap if slap_mode == "reflex" else days.with_plans
    sentence = _(
        "If everyone looks in three times a day, a game takes about %(planned)s days with plans, "
        "and %(unplanned)s or more without."
    )
    return str(sentence % {"planned": number_format(planned, 1), "unplanned": int(days.without_plans)})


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
    start_when_full = forms.BooleanField(label=_("Start as soon as the table is full"), required=False, initial=True)
    unrated = forms.BooleanField(
        label=_("Just for fun"), required=False, help_text=_("The game stays out of the ratings.")
    )
    slap_mode = forms.ChoiceField(
        label=_("The slap on a 9"),
        choices=[
            ("ahead", _("Taken ahead: your last timed try slaps for you, and nobody waits")),
            ("reflex", _("Reflex slap: each 9 waits until everyone has taken a timed try")),
            ("window", _("A short window: among those who are offline, the loser is drawn by lot")),
        ],
        initial="ahead",
        required=False,
        widget=forms.RadioSelect,
    )
    reflex_slap = forms.BooleanField(required=False)  # not on the page, but programs may post it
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

    def estimates(self) -> dict[str, str]:
        seats = range(MIN_PLAYERS, MAX_PLAYERS + 1)
        return {f"{mode} {count}": _estimate(mode, count) for mode in get_args(SlapMode) for count in seats}

    def estimate(self) -> str:
        return self.estimates().get(f"{self['slap_mode'].value()} {self['seats'].value()}", "")

    def table(self) -> NewTable:
        chosen = self.cleaned_data
        slap_mode = "reflex" if chosen.pop("reflex_slap") else chosen["slap_mode"] or "window"
        chosen["slap_mode"] = slap_mode if chosen["pace"] == "days" else "window"  # it is only hidden at the other pace
        rules = {name: chosen[name] for name in HOUSE_RULES} | {"decks": 2 if chosen["two_decks"] else 1}
        turn_seconds = chosen[f"{chosen['pace']}_turn"]
        return NewTable.model_validate(
            {**chosen, "rules": rules, "turn_seconds": turn_seconds, "rated": not chosen["unrated"]}
        )


class BotForm(forms.Form):
    level = forms.ChoiceField(label=_("Bot's level"), choices=Player.Level.choices, initial="normal")
