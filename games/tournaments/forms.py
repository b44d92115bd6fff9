from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine.formats.requests import MAX_NAME_LENGTH, MAX_TITLE_LENGTH
from games.engine.refusals import Code, Refused
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.groups.queries import groups_of
from games.lobby.presets import TABLE_KINDS
from games.tables import typed_names
from games.tournaments.models import Tournament
from games.tournaments.schemas import TournamentChanges

KINDS = {
    "live": (TABLE_KINDS["live"].name, _("In one room or on a call, with a champion tonight.")),
    "pairs": (TABLE_KINDS["pairs"].name, _("All together, and partners stay together to the end.")),
    "days": (TABLE_KINDS["days"].name, _("Each plays when they can, and is told when it is their turn.")),
}
NEW_GROUP = "new"


class GameNightForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("How will you play?"),
        choices={key: name for key, (name, _more) in KINDS.items()},
        initial="live",
        widget=forms.RadioSelect,
    )
    group = forms.ChoiceField(label=_("With whom?"), widget=forms.RadioSelect)

    def __init__(self, data: Any, user: User, asked_for: str) -> None:
        super().__init__(data)
        organised = groups_of(user).filter(closed_at=None, members__user=user, members__is_organiser=True)
        groups = {str(group.pk): group.name_for(user) for group in organised}
        field: Any = self.fields["group"]
        field.choices = {**groups, NEW_GROUP: _("A new group")}
        self.initial["group"] = asked_for if asked_for in groups else next(iter(groups), NEW_GROUP)
        if asked_for in groups or not groups:
            field.widget = forms.HiddenInput()

    def kinds(self) -> list[tuple[Any, Any, str]]:
        return [(radio, KINDS[key := radio.data["value"]][1], TABLE_KINDS[key].card) for radio in self["kind"]]

    def group_id(self) -> int | None:
        return None if self.cleaned_data["group"] == NEW_GROUP else int(self.cleaned_data["group"])


class PlanForm(forms.Form):
    name = forms.CharField(label=_("Its name, if you like"), max_length=MAX_TITLE_LENGTH, required=False)
    seats = forms.TypedChoiceField(
        label=_("Seats at a table"), choices=[(each, each) for each in range(MIN_PLAYERS, MAX_PLAYERS + 1)], coerce=int
    )
    advance = forms.TypedChoiceField(
        label=_("How many go on from each table"), choices=[(each, each) for each in range(1, MAX_PLAYERS)], coerce=int
    )
    pairs = forms.BooleanField(
        label=TABLE_KINDS["pairs"].name,
        required=False,
        help_text=_("Two pairs sit at each table, and the winning pair goes on."),
    )
    consolation = forms.BooleanField(label=_("Those who are out play on, for fun"), required=False)

    field_order = ["name", "pairs"]  # above the two that it hides

    def __init__(self, data: Any, tournament: Tournament, user: User) -> None:
        as_it_is = {
            "name": tournament.typed_name_for(user),
            "seats": tournament.table["seats"],
            "pairs": tournament.in_pairs,
        }
        super().__init__(
            data, initial=as_it_is | {"advance": tournament.advance, "consolation": tournament.consolation}
        )
        if not typed_names.may_type(user):
            del self.fields["name"]
        if tournament.season_id:
            del self.fields["pairs"]

    def changes(self) -> TournamentChanges:
        chosen = self.cleaned_data
        table = {"seats": chosen["seats"], "rules": {"teams": 2 if chosen.get("pairs") else 0}}
        name = chosen["name"] if "name" in self.changed_data else None
        return TournamentChanges.model_validate(
            {"name": name, "table": table, "advance": chosen["advance"], "consolation": chosen["consolation"]}
        )


class SomeoneForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)

    def chosen(self) -> str | None:
        if not self.is_valid():
            raise Refused(Code.MALFORMED, cause=self.errors["name"][0])
        return self.cleaned_data["name"] or None
