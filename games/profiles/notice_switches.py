"""The notices' switches in Settings: a row for each family of kinds, and a column for each channel that exists."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from games.accounts.models import User
from games.notifications.base import Family, Kind, Transport
from games.notifications.kinds import KINDS
from games.notifications.outbox import transports


class Row(NamedTuple):
    family: Family
    switches: list[forms.BoundField]  # by channel


class NoticesForm(forms.Form):
    """Only a switch that was changed on the page is stored, so no choice made elsewhere or earlier is undone."""

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, label_suffix="")
        self.user = user
        self.transports = [each for each in transports().values() if each.reaches([user.pk]) and each.exists()]
        self.families: dict[Family, list[type[Kind]]] = {}
        for kind in KINDS.values():
            if user.moderates or not kind.is_for_moderators:
                self.families.setdefault(kind.family or Family(kind.name, kind.label), []).append(kind)
        self.stopped: list[str] = []  # single kinds, as by an email's link, of a family that is on
        for transport in self.transports:
            for family, kinds in self.families.items():
                off = [kind for kind in kinds if not kind.is_wanted(user, transport)]
                self._add_switch(transport, family, is_on=off != kinds)
                for kind in off if off != kinds else ():
                    self._add_switch(transport, kind, is_on=False)
                    self.stopped.append(transport.switch(kind.name))

    def _add_switch(self, transport: Transport, about: Family | type[Kind], *, is_on: bool) -> None:
        label = f"{transport.label}: {about.label}"
        self.fields[transport.switch(about.name)] = forms.BooleanField(
            label=label,
            required=False,
            initial=is_on,
            show_hidden_initial=True,
            widget=forms.CheckboxInput({"aria-label": label, "role": "switch"}),
        )

    def rows(self) -> Iterator[Row]:
        for family in self.families:
            yield Row(family, [self[transport.switch(family.name)] for transport in self.transports])

    def single_switches(self) -> list[forms.BoundField]:
        return [self[name] for name in self.stopped]

    def store(self) -> None:
        """A family or a channel with nothing on is off as a whole, so that a kind added later stays off too."""
        user = self.user
        off, channels_off = set(user.notifications_off), set(user.channels_off)
        for transport in self.transports:
            switches = self._switches(transport)
            off = off - switches.keys() | {name for name, is_on in switches.items() if not is_on}
            (channels_off.discard if any(switches.values()) else channels_off.add)(transport.channel)
        user.notifications_off, user.channels_off = sorted(off), sorted(channels_off)
        user.save(update_fields=["notifications_off", "channels_off"])

    def _switches(self, transport: Transport) -> dict[str, bool]:
        """Of each kind and each family, as they now are."""
        changed, switches = {name: self.cleaned_data[name] for name in self.changed_data}, {}
        for family, kinds in self.families.items():
            whole, names = transport.switch(family.name), [transport.switch(kind.name) for kind in kinds]
            for name, kind in zip(names, kinds, strict=True):
                switches[name] = changed.get(whole, changed.get(name, kind.is_wanted(self.user, transport)))
            switches[whole] = any(switches[name] for name in names)
        return switches
