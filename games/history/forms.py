from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.history import queries
from games.models import Game, Result


def _day(label: Any) -> forms.Field:
    sensible = [MinValueValidator(queries.FIRST_DAY), MaxValueValidator(queries.LAST_DAY)]
    return forms.DateField(label=label, required=False, validators=sensible, widget=forms.DateInput({"type": "date"}))


class SearchForm(forms.Form):
    FOLDED = ("outcome", "pace", "since", "until")

    opponent = forms.CharField(
        label=_("Opponent"),
        required=False,
        max_length=150,
        widget=forms.SearchInput({"placeholder": _("Find an opponent"), "aria-label": _("Opponent")}),
    )
    # One person exactly, as their profile links to it. Their name may be part of someone else's.
    rival = forms.ModelChoiceField(User.objects.all(), required=False, widget=forms.HiddenInput)
    partner = forms.ModelChoiceField(User.objects.all(), required=False, widget=forms.HiddenInput)
    outcome = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[("", _("Any")), (queries.COUNTED, _("Won or lost")), *Result.Outcome.choices],
    )
    pace = forms.ChoiceField(label=_("Pace"), required=False, choices=[("", _("Any")), *Game.Pace.choices])
    since = _day(_("First day"))
    until = _day(_("Last day"))
    before = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def search(self) -> queries.Search:
        wanted = self.cleaned_data.copy()
        return queries.Search(name=wanted.pop("opponent"), opponent=wanted.pop("rival"), **wanted)

    def folded_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.FOLDED]

    def is_unfolded(self) -> bool:
        return any(name in self.FOLDED for name in self.changed_data)

    def is_a_search(self) -> bool:
        return any(name != "before" for name in self.changed_data)
