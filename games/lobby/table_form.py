"""The form for a table's settings, which a group's builds on."""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.formats import number_format
from django.utils.functional import lazy
from django.utils.text import get_text_list
from django.utils.translation import gettext_lazy as _

from games.accounts.site_settings import ChatMode, SiteSettings
from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.formats.table_settings import NewTable, TableChanges, TableSettings
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS, Options
from games.engine.rules.options import A_PAIR, differences
from games.engine.simulation import BY_SEATS
from games.engine.timing import DAY, HOUR, MAX_LIMITS, MIN_LIMITS, PACES, Pace, SlapMode
from games.lobby.presets import TABLE_KINDS, USUAL, TableKind
from games.models import Game
from games.web.forms import SetTimeField
from games.web.words import PLAIN_SETTINGS, SettingWords, all_rules, duration, goal_in_words

FIRST_OFFERED = {"public": False, "start_when_full": True}  # where the form differs from the API's defaults
OTHERS_FOLDED = ("name", "starts_at", "unrated", "chat_mode", "two_decks")  # no kind of table sets these
GOALS = [("points", 500), ("points", 200), ("wins", 2), ("wins", 3), ("wins", 5)]
TEAMS = {"": _("Each for themselves"), "pairs": _("In pairs"), "2": _("Two teams"), "3": _("Three teams")}


def _teams(choice: str, seats: int) -> int:
    return max(seats // A_PAIR, 2) if choice == "pairs" else int(choice or 0)


def _seats_for(choice: str) -> list[int]:
    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    return [seats for seats in sizes if Options(teams=_teams(choice, seats)).can_deal(seats)]


def _goal_choice(unit: str, count: int) -> tuple[str, Any]:
    return f"{unit} {count}", lazy(goal_in_words, str)({unit: count})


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
        "If everyone looks in three times a day, a game takes about %(planned)s days if all let the site play "
        "for them while they are away, and %(unplanned)s or more if nobody does."
    )
    return str(sentence % {"planned": number_format(planned, 1), "unplanned": int(days.without_plans)})


def _window_field(name: str, label: Any, help_text: Any) -> forms.Field:
    return forms.FloatField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=getattr(MIN_LIMITS, name),
        max_value=getattr(MAX_LIMITS, name),
    )


def _plain_field(name: str, words: SettingWords) -> forms.Field:
    """A choice, or else a switch."""
    declared = TableSettings.model_fields[name]
    shown: dict[str, Any] = {"label": words.label, "help_text": words.help_text, "required": False}
    shown["initial"] = FIRST_OFFERED.get(name, declared.default)
    if words.choices:
        values = {str(value): value for value in words.choices}
        choices = list(words.choices.items())
        return forms.TypedChoiceField(choices=choices, coerce=values.get, empty_value=declared.default, **shown)
    return forms.BooleanField(**shown)


def _as_sent(value: Any) -> str:
    return "" if value is None else str(value).removesuffix(".0")


class NewTableForm(forms.Form):
    """A `kind` that is sent stands for the fields that it sets. The page's script keeps the two in step."""

    kind = forms.ChoiceField(choices=[(key, kind.name) for key, kind in TABLE_KINDS.items()], required=False)
    name = forms.CharField(label=_("The table’s name, if you like"), max_length=MAX_TITLE_LENGTH, required=False)
    starts_at = SetTimeField(label=_("Deal the cards at"), required=False)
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
    teams = forms.ChoiceField(label=_("Teams"), choices=TEAMS, required=False)
    open_partners = forms.BooleanField(label=_("Partners see each other’s cards"), required=False)
    unrated = forms.BooleanField(
        label=_("Just for fun"), required=False, help_text=_("The game stays out of the ratings.")
    )
    preset = forms.ChoiceField(
        label=_("Rules"),
        choices=[
            ("brazilian", _("Brazilian: slap, silence, swap, cut, pairs and stacking")),
            ("classic", _("Classic: as printed in the box")),
            ("own", _("Our own")),
        ],
        initial="brazilian",
        required=False,
        widget=forms.RadioSelect,
    )
    series = forms.ChoiceField(
        label=_("How many games"),
        choices=[("", _("One game")), *(_goal_choice(*goal) for goal in GOALS)],
        required=False,
        help_text=_(
            "In a series to points, each game’s winner scores the cards left in the other hands. The box plays to 500."
        ),
    )
    chat_mode = forms.ChoiceField(label=_("Chat"), choices=ChatMode, required=False)
    two_decks = forms.BooleanField(
        label=_("Two decks"), required=False, help_text=_("More pairs and more cuts. Good for a big table.")
    )
    slap_seconds = _window_field(
        "slap_seconds", _("Seconds to slap"), _("Leave it empty for 4 in a live game, or 10 over days.")
    )
    cut_seconds = _window_field(
        "cut_seconds", _("Seconds to cut in"), _("Leave it empty for 1.5 in a live game, or 3 over days.")
    )

    def __init__(self, data: Any, *, like: TableSettings | None = None, may_name: bool) -> None:
        if data and (kind := TABLE_KINDS.get(data.get("kind"))):
            data = dict(data.items()) | kind.values
        super().__init__(data)
        self.slap_over_days: SlapMode = like.slap_mode if like and like.pace == "days" else "ahead"
        if self.slap_over_days != "ahead":  # a program or an earlier release chose it, and only a person undoes that
            modes = [(mode, Game.SlapMode(mode).label) for mode in (self.slap_over_days, "ahead")]
            self.fields["slap_mode"] = forms.ChoiceField(
                label=_("The slap on a 9"), choices=modes, initial=self.slap_over_days, required=False
            )
        if not may_name:
            del self.fields["name"]
        limit = ChatMode(SiteSettings.current().chat_mode)
        # Only what is stricter than the site's is offered. Any is taken, as from a page that was opened earlier.
        stricter = dict(ChatMode.choices[ChatMode.values.index(limit) + 1 :])
        # A choice that the site's has overtaken is kept, for the day that the site's is lifted.
        overtaken = like.chat_mode if like and like.chat_mode not in stricter else None
        self.fields["chat_mode"].widget.choices = [(overtaken or "", limit.label), *stricter.items()]
        for name, words in PLAIN_SETTINGS.items():
            self.fields[name] = _plain_field(name, words)
        for name, rule in all_rules().items():
            self.fields[name] = forms.BooleanField(
                label=rule.name, help_text=rule.summary, required=False, initial=getattr(Options(), name)
            )
        if like:
            self._begin_with(like)

    def _begin_with(self, table: TableSettings) -> None:
        limits, usual = table.limits, PACES[table.pace]
        as_they_are = table.model_dump(include={"name", "starts_at", "pace", "seats", *PLAIN_SETTINGS})
        self.initial = as_they_are | table.rules.model_dump() | {"unrated": not table.rated}
        self.initial["chat_mode"] = table.chat_mode
        self.initial["two_decks"] = table.rules.options().decks == 2
        self.initial["preset"] = next((name for name in PRESETS if not differences(table.rules.options(), name)), "own")
        if teams := table.rules.options().teams:
            self.initial["start_when_full"] = FIRST_OFFERED["start_when_full"]  # it is hidden until teams are given up
        self.initial["teams"] = "pairs" if table.is_in_pairs else str(teams or "")
        for unit, count in table.series.model_dump(exclude_none=True).items() if table.series else ():
            series: Any = self.fields["series"]
            self.initial["series"], label = _goal_choice(unit, count)
            series.choices = {**dict(series.choices), self.initial["series"]: label}
        for name in ("slap_seconds", "cut_seconds"):
            self.initial[name] = None if getattr(limits, name) == getattr(usual, name) else getattr(limits, name)
        # A program may have chosen a time that the form does not offer.
        turn: Any = self.fields[f"{table.pace}_turn"]
        seconds = self.initial[f"{table.pace}_turn"] = round(limits.turn_seconds)
        turn.choices = sorted({**dict(turn.choices), seconds: duration(seconds)}.items())

    def clean(self) -> None:
        """Turns the choice of teams into their number."""
        chosen = self.cleaned_data
        if not {"seats", "teams"} <= chosen.keys():
            return
        choice, seats = chosen["teams"], chosen["seats"]
        chosen["teams"] = _teams(choice, seats)
        if seats not in (fitting := _seats_for(choice)):
            sizes = get_text_list([str(size) for size in fitting], _("or"))
            self.add_error("seats", _("Those teams take %(seats)s seats.") % {"seats": sizes})

    def seats_for_teams(self) -> dict[str, list[int]]:
        return {choice: _seats_for(choice) for choice in TEAMS}

    def plain_settings(self) -> list[forms.BoundField]:
        return [self[name] for name in PLAIN_SETTINGS if name in self.fields]

    def house_rules(self) -> list[forms.BoundField]:
        return [self[name] for name in all_rules()]

    def presets(self) -> dict[str, dict[str, bool]]:
        return {name: {rule: getattr(options, rule) for rule in all_rules()} for name, options in PRESETS.items()}

    def kinds(self) -> list[tuple[str, TableKind]]:
        return list(TABLE_KINDS.items())

    def kinds_values(self) -> dict[str, dict[str, str]]:
        return {key: kind.values for key, kind in TABLE_KINDS.items()}

    def chosen_kind(self) -> str | None:
        """The one whose values the fields hold. The time for a turn at the other pace does not count."""
        unused = "days_turn" if self["pace"].value() == "live" else "live_turn"
        held = {name: _as_sent(self[name].value()) for name in USUAL if name != unused}
        return next((key for key, kind in TABLE_KINDS.items() if held.items() <= (held | kind.values).items()), None)

    def is_unfolded(self) -> bool:
        """Nothing that is wrong or unusual stays out of sight."""
        if self.chosen_kind() is None or "slap_mode" in self.fields:
            return True
        others = [self[name] for name in (*OTHERS_FOLDED, *PLAIN_SETTINGS) if name in self.fields]
        is_unusual = any((field.value() or None) != (field.field.initial or None) for field in others)
        return is_unusual or bool(self.errors.keys() - {NON_FIELD_ERRORS})

    def estimates(self) -> dict[str, str]:
        return {str(count): _estimate(self.slap_over_days, count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)}

    def estimate(self) -> str:
        return self.estimates().get(str(self["seats"].value()), "")

    def table(self) -> NewTable:
        chosen = dict(self.cleaned_data)
        slap_mode = chosen.get("slap_mode") or self.slap_over_days
        chosen["slap_mode"] = slap_mode if chosen["pace"] == "days" else "window"  # it is only hidden at the other pace
        switches = self.presets().get(chosen["preset"]) or {name: chosen[name] for name in all_rules()}
        rules = {**switches, "decks": 2 if chosen["two_decks"] else 1}
        rules |= {"teams": chosen["teams"], "open_partners": bool(chosen["teams"]) and chosen["open_partners"]}
        chosen["chat_mode"] = chosen["chat_mode"] or None
        unit, _space, count = chosen["series"].partition(" ")
        chosen["series"] = {unit: int(count)} if unit else None
        # A set time is a promise to those who sit down, and a host needs a moment to arrange the teams.
        if chosen["starts_at"] or chosen["teams"]:
            chosen["start_when_full"] = False
        turn_seconds = chosen[f"{chosen['pace']}_turn"]
        chosen |= {"rules": rules, "turn_seconds": turn_seconds, "rated": not chosen["unrated"]}
        return NewTable.model_validate({key: chosen[key] for key in chosen.keys() & NewTable.model_fields.keys()})

    def changes(self) -> TableChanges:
        """All that the form asks, and so nothing that only a program can choose."""
        asked = self.fields.keys() | {"rules", "turn_seconds", "rated", "slap_mode"}
        return TableChanges.model_validate(self.table().model_dump(include=asked))
