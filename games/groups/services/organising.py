"""Making a group, and what its organisers decide for all of it."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.formats.table_settings import TableSettings
from games.engine.refusals import Code, Refused
from games.groups import access
from games.groups.models import Group, Season
from games.groups.schemas import GroupChanges, NewGroup
from games.groups.services import rounds, seasons
from games.lobby.services import opening
from games.moderation.reports import file_report
from games.tables import typed_names
from games.tables.services import show_new_limit
from games.tables.writing.locking import locked
from games.web import rate_limits
from games.web.guards import lock_account


def make_group(user: User, wanted: NewGroup, *, in_browser: bool = False, now: datetime | None = None) -> Group:
    rate_limits.check(user, rate_limits.GROUPS)
    now = now or timezone.now()
    name, table_name = (typed_names.for_a_new_one(user, typed) for typed in (wanted.name, wanted.table.name))
    if wanted.table.starts_at:
        opening.check_set_time(wanted.table.starts_at, now)
    with transaction.atomic():
        group = Group.objects.create(
            name=name,
            named_by=user.pk,
            table=_saved(wanted.table) | {"name": table_name or None},
            table_named_by=user.pk,
            auto_deal=wanted.auto_deal,
            round_at=wanted.table.starts_at,
            created_at=now,
        )
        group.members.create(user=lock_account(user), is_organiser=True, in_browser=in_browser, joined_at=now)
        group.seasons.create(number=1, started_at=now)
    return group


def _saved(table: TableSettings) -> dict[str, Any]:
    return table.model_dump(exclude={"id", "starts_at", "start_when_full"}) | {"public": False}


def change(user: User, group_id: int, changes: GroupChanges) -> None:
    """New table settings count from the next round, but a limit on chat counts at once."""
    with access.organising(user, group_id) as group:
        now = timezone.now()
        seasons.catch_up(group, now)
        was = group.new_table
        if changes.name and changes.name != group.name_for(user):
            typed_names.check(user, changes.name, group.name)
            group.name, group.named_by = changes.name, user.pk
        if changes.table:
            group.table = _saved(opening.changed_settings(was, changes.table))
            typed_names.check(user, group.new_table.name, was.name)
            if (group.new_table.name or None) != (was.name or None):
                group.table_named_by = user.pk
        if changes.auto_deal is not None:
            group.auto_deal = changes.auto_deal
        group.save()
        seasons.go_on_dealing(group, now)
        if "season_ends_at" in changes.model_fields_set:
            if changes.season_ends_at and changes.season_ends_at <= now:
                raise Refused(Code.MALFORMED, _("The season’s end (season_ends_at) has already passed."))
            group.seasons.filter(ended_at=None).update(ends_at=changes.season_ends_at, time_zone=user.time_zone)
        _shape_the_season(group.seasons.latest(), changes)
        if "weekly" in changes.model_fields_set:
            rounds.set_weekly(user, group, changes.weekly)
        if "discord_webhook" in changes.model_fields_set:
            import_string(settings.SET_A_DISCORD_WEBHOOK)(user, group, changes.discord_webhook)
    if group.new_table.chat_mode != was.chat_mode:
        show_new_limit(group.games.all())


def _shape_the_season(season: Season, changes: GroupChanges) -> None:
    if "season_rounds" in changes.model_fields_set:
        if changes.season_rounds and changes.season_rounds <= season.rounds_played:
            too_few = _("This season has already had that many rounds (%(count)s). Choose more, or end it.")
            raise Refused(Code.MALFORMED, too_few, count=season.rounds_played)
        season.rounds = changes.season_rounds
    if changes.season_knockout is not None:
        season.knockout = changes.season_knockout
    season.save(update_fields=["rounds", "knockout"])


def replace_link(user: User, group_id: int) -> Group:
    with access.organising(user, group_id) as group:
        group.replace_link()
    return group


def end_season(user: User, group_id: int, number: int | None = None, *, now: datetime | None = None) -> int:
    """Returns the number of the season that has ended."""
    with access.organising(user, group_id) as group:
        now = now or timezone.now()
        seasons.catch_up(group, now)
        season = group.seasons.latest()
        if number is not None and number < season.number:
            return number
        if not season.totals.exists():
            raise Refused(Code.EMPTY_SEASON)
        seasons.end(group, season, now)
        seasons.announce(group, season)
    return season.number


def close(user: User, group_id: int) -> None:
    member = access.membership(user, group_id)
    if not (member.is_organiser and member.group.closed_at):
        with access.organising(user, group_id) as group:
            shut(group)


def shut(group: Group) -> None:
    """Under its lock. Its link stops working and its season ends. Its members can still read it, and finish games."""
    access.check_open(group)
    now = timezone.now()
    seasons.catch_up(group, now)
    rounds.store_time(group, None)
    group.closed_at, group.auto_deal_at, group.weekly = now, None, None
    group.save(update_fields=["closed_at", "auto_deal_at", "weekly"])
    group.login_requests.filter(used_at=None).delete()
    for game_id in group.waiting_tables():
        with locked(game_id) as table:
            if table.game.status == "waiting":
                table.end("abandoned")
    season = group.seasons.latest()
    if season.number > 1 and not season.totals.exists():
        season.delete()
    else:
        seasons.end(group, season, now)


def report(user: User, group_id: int, reason: str) -> None:
    file_report(user, reason, group=access.membership(user, group_id).group)
