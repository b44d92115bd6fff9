"""Telling people of a tournament: their open pages, and by notification. It is all done under its lock."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.models import User
from games.groups.access import MAX_TOLD_AT_ONCE, add_organisers_banner
from games.infra.layers import push_news
from games.models import Game
from games.notifications import outbox
from games.notifications.base import NAMES, Kind, Words
from games.notifications.kinds import CheckInOpen, TournamentNews
from games.tournaments.models import Table, Tournament

AN_EVENING = timedelta(hours=3)


def redraw(tournament: Tournament, also: Collection[int] = ()) -> None:
    """In a crowd every change would redraw every page, so the rest wait for their page's own next look."""
    first = tournament.entrants.order_by("pk").values_list("user", flat=True)[:MAX_TOLD_AT_ONCE]
    transaction.on_commit(partial(push_news, {*first, *also}))


def check_in_open(tournament: Tournament, people: Iterable[int]) -> None:
    def line() -> str:
        if tournament.season_id:
            return _("The season has ended. Its best players meet when an organiser starts the knock-out.")
        return _("Check in to play.")

    until = tournament.created_at + AN_EVENING if tournament.is_live and not tournament.season_id else None
    _post(CheckInOpen, tournament, people, line, true_until=until)


def check_in_closed(tournament: Tournament, only_for: User | None = None) -> None:
    if only_for:
        only_for.notifications.filter(kind=CheckInOpen.name, topic=tournament.topic).delete()
    else:
        outbox.withdraw(CheckInOpen, tournament.topic)


def table_settled(tournament: Tournament, table: Table) -> None:
    """At a live one they see it happen."""
    if tournament.is_live or table.stage == Game.Stage.FINAL:
        return
    going_on = {person for finish in table.ranking if finish["goes_on"] for person in finish["people"]}
    _post(TournamentNews, tournament, going_on, lambda: _("You go on to the next round."))
    _post(TournamentNews, tournament, set(table.people) - going_on, lambda: _("You are out of the tournament."))


def won(tournament: Tournament, champions: list[int]) -> None:
    line = gettext_lazy("The trophy goes to %(names)s.")
    _post(TournamentNews, tournament, _entrants(tournament), lambda: line % {"names": NAMES}, champions)


def cancelled(tournament: Tournament, by: int | None) -> None:
    _post(TournamentNews, tournament, _entrants(tournament) - {by or 0}, lambda: _("The tournament was cancelled."))


def final_annulled(tournament: Tournament) -> None:
    outbox.withdraw(TournamentNews, tournament.topic)
    sentence = gettext_lazy(
        "A tournament’s last game in %(group)s was annulled. Resume it to play that again, or cancel it."
    )
    add_organisers_banner(tournament.group, sentence)


def _entrants(tournament: Tournament) -> set[int]:
    return set(tournament.entrants.filter(left=False).values_list("user", flat=True))


def _post(
    kind: type[Kind],
    tournament: Tournament,
    people: Iterable[int],
    line: Callable[[], str],
    named: Iterable[int] = (),
    true_until: datetime | None = None,
) -> None:
    def words(reader: User) -> Words:
        about = f"{tournament.group.name_for(reader)} · {tournament.name_for(reader)}"
        return {"about": about, "lines": [line()], "people": list(named), "path": tournament.get_absolute_url()}

    members = tournament.group.members.filter(user__in=people).select_related("user")
    outbox.post(kind, tournament.topic, [member.user for member in members], words, true_until)
