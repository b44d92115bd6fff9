from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.groups.queries import groups_of
from games.tables.queries import games_of
from games.tournaments.models import Tournament

TABLES_OFFERED = 5


class PairingForm(forms.Form):
    code = forms.CharField(
        label=_("The code on the TV"),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )
    shows = forms.ChoiceField(label=_("What shall it show?"), widget=forms.RadioSelect)

    def __init__(self, data: Any, user: User, asked: Any) -> None:
        """`asked` is the page's query, which may have the `code`, and a `group` or a `game`."""
        super().__init__(data)
        choices = {f"group {group.pk}": group.name_for(user) for group in groups_of(user).filter(closed_at=None)}
        mine = games_of(user).defer("snapshot").prefetch_related(None)
        named = (data.get("shows", "").removeprefix("game ") if data else asked.get("game", ""))[:18]
        tables = [
            *mine.filter(pk=int(named) if named.isdecimal() else 0),
            *games_of(user, players__ended=False)[:TABLES_OFFERED],
        ]
        choices |= {f"game {game.pk}": _("One table: %(table)s") % {"table": game.name_for(user)} for game in tables}
        field: Any = self.fields["shows"]
        field.choices = choices
        tonight = (
            Tournament.objects.filter(group__members__user=user, ended_at=None).values_list("group", flat=True).last()
        )
        wishes = (f"game {asked.get('game')}", f"group {asked.get('group')}", f"group {tonight}", *choices)
        self.initial = {
            "code": asked.get("code", ""),
            "shows": next((each for each in wishes if each in choices), None),
        }

    def subject(self) -> dict[str, int]:
        kind, key = self.cleaned_data["shows"].split()
        return {f"{kind}_id": int(key)}
