from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine.formats import one_line
from games.engine.formats.requests import MAX_REASON_LENGTH, MAX_TITLE_LENGTH
from games.engine.formats.table_settings import NewTable
from games.engine.refusals import Code, Refused
from games.engine.timing import MAX_HEAD_START_MS
from games.groups.models import Group
from games.groups.schemas import MAX_SEASON_ROUNDS, GroupChanges, MemberChanges, NewGroup, NewRound
from games.lobby.presets import TABLE_KINDS, TableKind
from games.lobby.table_form import NewTableForm
from games.tables import typed_names
from games.web.forms import LinesField, SetTimeField

SEATS = 6  # so that most families sit at one table
KNOCKOUTS = (0, 2, 4, 6, 8, 16)
MAX_SEASON_LENGTH = timedelta(days=3653)


class GroupNameField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label=_("The group’s name"), max_length=MAX_TITLE_LENGTH)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class NewGroupForm(forms.Form):
    name = GroupNameField()
    pace = forms.ChoiceField(
        label=_("How will you play?"),
        choices=[(pace, TABLE_KINDS[pace].name) for pace in ("days", "live")],
        initial="days",
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        if not typed_names.may_type(user):
            del self.fields["name"]

    def paces(self) -> list[tuple[Any, TableKind]]:
        return [(radio, TABLE_KINDS[radio.data["value"]]) for radio in self["pace"]]

    def group(self) -> NewGroup:
        table = NewTable(pace=self.cleaned_data["pace"], seats=SEATS)
        return NewGroup(name=self.cleaned_data.get("name"), table=table)


def _knockout_in_words(size: int) -> str:
    return str(_("A knock-out of the best %(count)s") % {"count": size} if size else _("Whoever has the most points"))


class SettingsForm(NewTableForm):
    group_name = GroupNameField()
    auto_deal = forms.BooleanField(label=_("Deal the next round when the last has ended"), required=False)
    last_day = forms.DateField(
        label=_("The season’s last day"),
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text=_("Leave it empty to end the season yourself."),
    )
    season_rounds = forms.IntegerField(
        label=_("Rounds in a season"),
        min_value=1,
        max_value=MAX_SEASON_ROUNDS,
        required=False,
        help_text=_("The season ends after that many, or on its last day if that comes first."),
    )
    season_knockout = forms.TypedChoiceField(
        label=_("Who wins the season"), coerce=int, empty_value=None, required=False
    )

    def __init__(self, data: Any, group: Group, user: User) -> None:
        super().__init__(data, like=group.new_table, may_name=False)  # only a program names a group's tables
        del self.fields["public"], self.fields["start_when_full"]
        if not typed_names.may_type(user):
            del self.fields["group_name"]
        season = group.seasons.latest()
        self.initial.update(group_name=group.name_for(user), auto_deal=group.auto_deal, last_day=season.last_day)
        self.initial.update(season_rounds=season.rounds, season_knockout=season.knockout)
        knockouts: Any = self.fields["season_knockout"]
        knockouts.choices = [(size, _knockout_in_words(size)) for size in sorted({*KNOCKOUTS, season.knockout})]
        self.fields["seats"].label = _("Seats at a table")
        self.fields["seats"].help_text = _("A round has as few tables as this allows.")
        self.fields["unrated"].help_text = _("The games stay out of the site’s ratings, but still count in the season.")

    def clean_last_day(self) -> datetime | None:
        """The midnight that ends it, in the organiser's time zone."""
        day = self.cleaned_data["last_day"]
        if day == self.initial["last_day"]:
            return None  # it stays as it is, though that day may be over where this organiser is
        if day and not timezone.localdate() <= day <= timezone.localdate() + MAX_SEASON_LENGTH:
            raise forms.ValidationError(_("Choose a day from today to ten years from now."))
        return datetime.combine(day + timedelta(days=1), time(), timezone.get_current_timezone()) if day else None

    def group_changes(self) -> GroupChanges:
        chosen = self.cleaned_data
        changes = {"name": chosen.get("group_name"), "auto_deal": chosen["auto_deal"], "table": self.changes()}
        # Or saving from another time zone would move it.
        season = {"season_ends_at": chosen["last_day"]} if "last_day" in self.changed_data else {}
        season |= {name: chosen[name] for name in ("season_rounds", "season_knockout") if name in self.changed_data}
        return GroupChanges(**changes, **season)


class RoundForm(forms.Form):
    after = forms.IntegerField(min_value=0, required=False)
    even_if_running = forms.BooleanField(required=False)

    def round(self) -> NewRound:
        return NewRound(**self.cleaned_data) if self.is_valid() else NewRound()


class HeadStartForm(forms.Form):
    head_start_ms = forms.IntegerField(min_value=0, max_value=MAX_HEAD_START_MS)

    def changes_of(self, name: str) -> MemberChanges:
        if not self.is_valid():
            raise Refused(Code.MALFORMED, _("A head start is from 0 to 1 second."))
        return MemberChanges.model_validate({"name": name, **self.cleaned_data})


class TimeForm(forms.Form):
    starts_at = SetTimeField(label=_("Deal the cards at"))
    every_week = forms.BooleanField(label=_("And every week at this time"), required=False)


class ReportForm(forms.Form):
    reason = LinesField(label=_("What happened?"), max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 4}))
