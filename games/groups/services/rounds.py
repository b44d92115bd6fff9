"""Dealing a round: by an organiser's hand, at a set time, or when the last one has ended."""

from datetime import datetime, timedelta
from functools import partial
from itertools import groupby
from operator import itemgetter
from random import Random

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.models import User
from games.engine.refusals import Code, Refused
from games.engine.rules import MIN_PLAYERS
from games.engine.timing import REMINDED_BEFORE
from games.groups import access, seating
from games.groups.models import Group, Round, RoundTable
from games.groups.schemas import NewRound
from games.groups.services import seasons
from games.groups.weekly import Weekly
from games.infra.threads import giving_way
from games.lobby.services import opening
from games.lobby.services.opening import deal_table
from games.models import Game, Player
from games.notifications import outbox
from games.notifications.base import Words
from games.notifications.kinds import Moved, Reminder, starts
from games.web import rate_limits

A_LITTLE_EARLY = timedelta(minutes=5)
A_SECOND_TAP = timedelta(minutes=1)
LOOKED_AT_AGAIN_AFTER = timedelta(minutes=1)


def deal_round(user: User, group_id: int, wanted: NewRound, *, now: datetime | None = None) -> list[int]:
    """Returns the games' ids. A repeat gets those of the round that it repeats."""
    if wanted.starts_at:
        set_time(user, group_id, wanted.starts_at)
        return []
    access.membership(user, group_id)
    seasons.catch_up_if_behind(group_id, now)
    group, at = access.organised_by(user, group_id), now or timezone.now()
    rate_limits.check(user, rate_limits.TABLES)
    last = group.last_round()
    if last and _is_repeat(wanted, last, at):
        return deal_tables(last, now)
    if (
        not wanted.even_if_running
        and group.rounds.filter(ended_at=None, number__lte=last.number if last else 0).exists()
    ):
        raise Refused(Code.ROUND_RUNNING)
    return deal_tables(_begin(group, last, at), now)


def _is_repeat(wanted: NewRound, last: Round, now: datetime) -> bool:
    if wanted.after is not None:
        return wanted.after < last.number
    return last.ended_at is None and now - last.dealt_at < A_SECOND_TAP


def _begin(group: Group, last: Round | None, now: datetime) -> Round:
    """The round after `last`, which someone else may have just begun. The seating takes too long for the lock."""
    tables = _seating(group)
    with access.changing(group.pk) as group:
        access.check_open(group)
        if (newest := group.last_round()) and newest != last:
            return newest
        begun = group.rounds.create(number=last.number + 1 if last else 1, dealt_at=now)
        RoundTable.objects.bulk_create(RoundTable(group=group, round=begun, **each._asdict()) for each in tables)
        if group.round_at and group.round_at - A_LITTLE_EARLY <= now:
            store_time(group, _a_week_on(group, now), has_come=True)  # this is that round
        group.auto_deal_at = None
        group.save(update_fields=["auto_deal_at"])
    return begun


def _seating(group: Group) -> list[seating.Seated]:
    in_a_tournament = Game.objects.filter(group=group, pace="live", status__in=Game.RUNNING).exclude(tournament_id=None)
    busy = Player.objects.filter(game__in=in_a_tournament, user__isnull=False).values("user")
    people = list(group.members.who_are_in().exclude(user__in=busy).values_list("user", flat=True))
    if len(people) < MIN_PLAYERS:
        raise Refused(Code.TOO_FEW_PLAYERS, _("A round needs at least two people who are in."))
    this_season = group.tables.filter(round__dealt_at__gte=group.seasons.latest().started_at).order_by("round")
    rounds = groupby(this_season.exclude(people=[]).values_list("round", "people", "teams"), itemgetter(0))
    past = [[seating.Seated(*table[1:]) for table in tables] for _round, tables in rounds]
    return seating.next_round(people, group.new_table, past, User.blocks_among(people), Random())


def deal_tables(round: Round, now: datetime | None = None) -> list[int]:
    """Several processes may do this at once, and each table is dealt by one of them."""
    group = round.group
    for table_id in giving_way(list(round.tables.filter(game=None).order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            if table := round.tables.select_for_update().filter(pk=table_id, game=None).first():
                _deal(group, table, now)
    return list(round.tables.order_by("pk").values_list("game", flat=True))


def _deal(group: Group, table: RoundTable, now: datetime | None) -> None:
    members = {member.user_id: member for member in group.members.filter(user__in=table.people).select_related("user")}
    users = [members[person].user for person in table.people if person in members]
    in_browser = [person for person, member in members.items() if member.in_browser]
    columns = {"group": group, "named_by": group.table_named_by, "round_number": table.round.number}
    organisers = [person for person, member in members.items() if member.is_organiser]
    if not table.teams:  # whose order says who are partners
        users.sort(key=lambda user: user.pk not in organisers)
    wanted = group.new_table.with_teams(table.teams)
    table.game = deal_table(users, wanted, in_browser=in_browser, may_host=organisers, now=now, **columns)
    if table.game:
        table.save(update_fields=["game"])
    else:
        table.delete()  # all but one of its people have gone since it was seated


def set_time(user: User, group_id: int, at: datetime | None, *, every_week: bool | None = None) -> None:
    """Whoever is in at that time is seated, so a latecomer to the group plays too.

    None calls the round off, and a weekly one then comes a week later. `every_week` starts or stops repeating it.
    """
    with access.organising(user, group_id) as group:
        if at:
            opening.check_set_time(at, timezone.now())
        if every_week is not None:
            group.weekly = Weekly.like(at, user.time_zone or "UTC").model_dump() if at and every_week else None
            group.save(update_fields=["weekly"])
        _move(user, group, at or _a_week_on(group, timezone.now()))


def set_weekly(user: User, group: Group, weekly: Weekly | None) -> None:
    """Under the group's lock."""
    if (stored := weekly and weekly.model_dump()) != group.weekly:
        group.weekly = stored
        group.save(update_fields=["weekly"])
        _move(user, group, weekly.next_after(timezone.now()) if weekly else None)


def _a_week_on(group: Group, now: datetime) -> datetime | None:
    """The weekly time after the one that is set. Weeks that passed while the site was down are not made up."""
    return Weekly.model_validate(group.weekly).next_after(max(now, group.round_at or now)) if group.weekly else None


def _move(by: User, group: Group, at: datetime | None) -> None:
    if at != (was := group.round_at):
        store_time(group, at)
        seasons.go_on_dealing(group, timezone.now())
        others = [member.user for member in group.members.who_are_in().exclude(user=by).select_related("user")]
        outbox.post(Moved, group.topic, others, partial(_time_in_words, group), at or was)


def _time_in_words(group: Group, reader: User) -> Words:
    return {
        "about": group.name_for(reader),
        "lines": [starts(group.round_at)],
        "path": group.get_absolute_url(),
        "is_live": group.new_table.pace == "live",
    }


def store_time(group: Group, at: datetime | None, *, has_come: bool = False) -> None:
    if at != group.round_at:
        group.round_at, group.reminded = at, False
        group.event_number, group.event_revision = group.event_number + has_come, group.event_revision + 1
        group.save(update_fields=["round_at", "reminded", "event_number", "event_revision"])
        for kind in (Reminder, Moved):
            outbox.withdraw(kind, group.topic)


def remind(group_id: int) -> None:
    with access.changing(group_id) as group:
        if not (at := group.round_at) or group.reminded or at - REMINDED_BEFORE > timezone.now():
            return
        group.reminded = True
        group.save(update_fields=["reminded"])
        users = [member.user for member in group.members.who_are_in().select_related("user")]
        outbox.post(Reminder, group.topic, users, partial(_time_in_words, group), true_until=at)


def deal_if_due(group_id: int) -> None:
    # In this order, so that a round which another worker begins between the two reads is noticed by `_begin`.
    last = Group(pk=group_id).last_round()
    group, now = Group.objects.get(pk=group_id), timezone.now()
    due = group.round_at or group.auto_deal_at
    if due is None or due > now:
        return
    try:
        deal_tables(_begin(group, last, now))
    except Refused as refused:
        if refused.code == Code.TOO_FEW_PLAYERS:
            _put_off(group_id, now)


def _put_off(group_id: int, now: datetime) -> None:
    """Over days the next round waits for a second player. A live one would then be dealt to people who had gone."""
    with access.changing(group_id) as group:
        if group.round_at and group.round_at <= now:
            store_time(group, _a_week_on(group, now), has_come=True)
            not_dealt = gettext_lazy("The round set for %(group)s was not dealt, as fewer than two were in.")
            access.add_organisers_banner(group, not_dealt)
        seasons.go_on_dealing(group, now + LOOKED_AT_AGAIN_AFTER)
