"""A group's bulletin: who is awaited, the latest results, the top of the standings, and what comes next."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.models import User
from games.chat_apps import news
from games.chat_apps.messages import Message, Section
from games.chat_apps.models import SharedBulletin
from games.groups import queries
from games.groups.models import Group
from games.groups.schemas import Line
from games.groups.services import seasons
from games.models import Game, LoggedMove, Player
from games.tournaments.models import Tournament
from games.web.words import day_and_time, names_of

TOP_OF_THE_STANDINGS, MAX_RESULTS = 5, 15
RESULTS_IN_THE_FIRST = timedelta(days=7)
# So whoever closes the share sheet, or has a second chat to tell, gets the same results again.
STAYS_THE_SAME_FOR = timedelta(minutes=30)
OFFERED_FOR = timedelta(days=2)
NOT_A_TURN = ("uno", "catch", "talk")

OCCASIONS = {
    "season": gettext_lazy("The season has ended. Tell your chat!"),
    "deal": gettext_lazy("The cards are dealt. Tell your chat!"),
    "round": gettext_lazy("The round has ended. Tell your chat!"),
}


def bulletin(group: Group, results_since: datetime | None, url: str, reader: User | None = None) -> Message:
    """A section that has nothing to say is left out."""
    reading: Any = reader or AnonymousUser()
    since, season = results_since or timezone.now() - RESULTS_IN_THE_FIRST, group.seasons.latest()
    results = list(news.results_of(group, since))
    told = Section("", [f"• {news.result_in_words(game)}" for game in results]).cut_to(MAX_RESULTS).splitlines()
    sections = [
        Section("⏳ " + _("Who is awaited"), [f"• {_awaited_in_words(game)}" for game in awaiting(group)]),
        Section("🏁 " + _("Results"), told),
        Section("", [line for each in news.champions(group, since, reading) for line in each.section.lines]),
        Section(f"📊 {season}", list(map(queries.line_in_words, top_of(group)))),
        Section("", [f"📅 {line}" for line in _to_come(group, reading)]),
    ]
    return Message([Section(f"UNO · {group.name_for(reading)}", []), *(each for each in sections if each.lines)], url)


def top_of(group: Group) -> list[Line]:
    return [line for line in seasons.standings(group.seasons.latest()) if line["games"]][:TOP_OF_THE_STANDINGS]


def awaiting(group: Group) -> QuerySet[Game]:
    """Its games that wait for someone, the longest wait first. Each has `since`."""
    turns = LoggedMove.objects.filter(game=OuterRef("pk")).exclude(body__do__in=NOT_A_TURN).order_by("-number")
    games = group.games.filter(status__in=Game.RUNNING).exclude(awaited=[]).defer("snapshot")
    seats = Prefetch("players", Player.objects.select_related("user"))
    since = Coalesce(Subquery(turns.values("at")[:1]), "started_at")
    return games.annotate(since=since).prefetch_related(seats).order_by("since", "pk")


def _awaited_in_words(game: Any) -> str:
    awaited = [player for player in game.players.all() if player.seat in game.awaited]
    others = [player for player in game.players.all() if player not in awaited]
    waited = timesince(min(game.since, timezone.now() - timedelta(minutes=1)), depth=1).replace("\xa0", " ")
    line = _("%(names)s, for %(time)s") % {"names": names_of(awaited), "time": waited}
    if any(player.user and player.user.is_on_vacation for player in awaited):
        line += f", {_('on vacation')}"
    return _("%(awaited)s (playing %(others)s)") % {"awaited": line, "others": names_of(others)} if others else line


def _to_come(group: Group, reader: Any) -> Iterator[str]:
    if at := group.round_at or group.auto_deal_at:
        yield _("Next round: %(time)s") % {"time": day_and_time(at)}
    for tournament in group.tournaments.filter(status=Tournament.Status.CHECK_IN).order_by("pk"):
        yield _("%(name)s: the check-in is open.") % {"name": tournament.name_for(reader)}
    if (season := group.seasons.latest()).ends_at and not season.ended_at:
        yield _("The season ends: %(time)s") % {"time": day_and_time(season.ends_at)}


def to_share(group: Group, reader: User, url: str) -> Message:
    return bulletin(group, _results_since(group), url, reader)


def note_shared(group: Group) -> None:
    noted = {"at": timezone.now(), "results_since": _results_since(group)}
    SharedBulletin.objects.update_or_create(group=group, defaults=noted)


def _results_since(group: Group) -> datetime | None:
    last = SharedBulletin.objects.filter(group=group).first()
    if last is None:
        return None
    return last.results_since if last.at > timezone.now() - STAYS_THE_SAME_FOR else last.at


def occasion(group: Group) -> str:
    """Why it is worth sending now, if it is. One that has a bot in its chat has been told already."""
    lately = timezone.now() - OFFERED_FOR
    last_round, season = group.last_round(), group.seasons.filter(ended_at__gt=lately).last()
    times = {
        "season": season and season.ended_at,
        "round": last_round and last_round.ended_at,
        "deal": last_round and not last_round.ended_at and last_round.dealt_at,
    }
    recent = {name: at for name, at in times.items() if at and at > lately}
    if not recent or group.chats.exists():
        return ""
    shared_at = SharedBulletin.objects.filter(group=group).values_list("at", flat=True).first() or lately
    return next((str(OCCASIONS[name]) for name in OCCASIONS if recent.get(name, lately) > shared_at), "")
