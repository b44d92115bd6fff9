"""Seating a round, dealing its tables, and settling each when its game has ended."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random, SystemRandom

from django.db import transaction
from django.db.models import Q

from games.accounts.models import User
from games.engine.deciding.teams import team_with
from games.engine.formats.snapshots import UnreadableSnapshot
from games.engine.rules import Position
from games.engine.rules.cards import points_of
from games.engine.rules.options import A_PAIR
from games.groups.seating import table_sizes
from games.infra.threads import giving_way
from games.lobby.services.opening import deal_seats, who_may_play
from games.models import Game, Player
from games.tables.queries import snapshot_of
from games.tournaments import bracket
from games.tournaments.bracket import Hand, Side
from games.tournaments.models import BYE, Table, Tournament
from games.tournaments.services import news

SMALLEST_FOR_FUN = 3  # bots make up that many for someone who is alone there
FOR_FUN_AGAIN_AFTER = timedelta(seconds=20)


def blocks_among(people: Collection[int]) -> set[frozenset[int]]:
    return set(map(frozenset, User.blocks_among(people)))


def seat_next(tournament: Tournament, now: datetime) -> None:
    """Under its lock. The tables are dealt afterwards."""
    sides, dice = tournament.entrants.still_in().sides(), SystemRandom()
    blocks = blocks_among(list(tournament.entrants.values_list("user", flat=True)))
    past = tournament.tables.exclude(stage=Game.Stage.CONSOLATION).order_by("pk").values_list("sides", flat=True)
    tables, byes = bracket.seat(sides, tournament.shape, list(past), blocks, dice)
    tournament.round, tournament.next_round_at = tournament.round + 1, None
    tournament.save()
    about = {"tournament": tournament, "round": tournament.round}
    stage = Game.Stage.FINAL if tournament.shape.is_final(len(sides)) else Game.Stage.HEAT
    rows = [Table(stage=stage, sides=table, deal_at=now, **about) for table in tables]
    rows += [Table(stage=BYE, sides=[side], settled=True, **about) for side in byes]
    if tournament.consolation and (idle := _out_and_idle(tournament, now)):
        count = -(-len(idle) // 2) if tournament.in_pairs else len(table_sizes(len(idle), tournament.shape.seats)) or 1
        for_fun = bracket.spread(dice.sample(idle, len(idle)), count, blocks, dice)
        rows += [Table(stage=Game.Stage.CONSOLATION, sides=table, deal_at=now, **about) for table in for_fun]
    Table.objects.bulk_create(rows)
    news.redraw(tournament)


def _out_and_idle(tournament: Tournament, now: datetime) -> list[Side]:
    """Not those whose game for fun goes on, nor anyone who has gone, and would only hold the others up."""
    for_fun = tournament.tables.filter(stage=Game.Stage.CONSOLATION, settled=False)
    for_fun.exclude(deal_at=None).update(deal_at=None, settled=True)  # it was about to play again
    busy = [person for table in for_fun for person in table.people]
    out = tournament.entrants.able().exclude(place=None).exclude(user__in=busy).exclude(user__vacation_until__gt=now)
    return out.filter(Q(was_away=False) | Q(user__present_until__gt=now)).sides()


def deal_due(tournament: Tournament, now: datetime, *, at: datetime | None) -> None:
    """Several processes may do this at once, and each table is dealt by one of them. `at` is an imagined time."""
    due = tournament.tables.filter(settled=False, deal_at__lte=now)
    for table_id in giving_way(list(due.order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            if table := due.select_for_update().filter(pk=table_id).first():
                table.game, table.deal_at = _deal(tournament, table, at), None
                table.save(update_fields=["game", "deal_at"])


def _deal(tournament: Tournament, table: Table, at: datetime | None) -> Game | None:
    """None if too few of its people are left."""
    is_for_fun = table.stage == Game.Stage.CONSOLATION
    people = set(tournament.entrants.able().filter(user__in=table.people).values_list("user", flat=True))
    if is_for_fun and table.game:
        people &= _stayed_to_the_end(table.game)
    members = list(tournament.group.members.filter(user__in=people).select_related("user"))
    users = {user.pk: user for user in who_may_play([member.user for member in members])}
    sides: list[list[User | None]] = [[users[each] for each in side if each in users] for side in table.sides]
    sides = [side for side in sides if side]
    if len(sides) < (1 if is_for_fun else 2):
        return None
    if tournament.in_pairs:
        one, other = ([*side, None, None][:A_PAIR] for side in [*sides, []][:2])
        seating = [one[0], other[0], one[1], other[1]]
    else:
        seating = [user for [user] in sides] + [None] * (SMALLEST_FOR_FUN - 1 if len(sides) == 1 else 0)
    wanted = tournament.new_table
    # It has no host, who could hold up everyone with a pause of their own.
    columns = {"group": tournament.group, "tournament_id": tournament.pk, "stage": table.stage}
    in_browser = [member.user_id for member in members if member.in_browser]
    return deal_seats(
        seating, wanted.replace(rated=wanted.rated and not is_for_fun), in_browser=in_browser, now=at, **columns
    )


def _stayed_to_the_end(game: Game) -> set[int | None]:
    position = _position_of(game)
    playing = position.playing if position and game.status == Game.Status.FINISHED else []
    return {player.user_id for player in game.players.all() if player.seat in playing and not player.away}


def _position_of(game: Game) -> Position | None:
    """None for a broken game that was ended."""
    with suppress(UnreadableSnapshot):
        if snapshot := snapshot_of(game, game.created_at)[0]:
            return snapshot.position
    return None


def settle(tournament: Tournament, tables: Sequence[Table], now: datetime) -> None:
    """Under its lock, for tables whose games have ended. An abandoned one is ranked as its cards stood."""
    people = [person for table in tables for person in table.people]
    withdraw_the_unable(tournament, people)
    gone = set(tournament.entrants.filter(user__in=people, left=True).values_list("user", flat=True))
    away = [each.person for table in tables if table.game for each in table.game.players.all() if each.away]
    tournament.entrants.filter(user__in=people).update(was_away=Q(user__in=away) if away else False)
    for table in tables:
        if table.stage != Game.Stage.CONSOLATION:
            going_on = 1 if table.stage == Game.Stage.FINAL else tournament.shape.going_on(len(table.sides))
            hands = [_hand(table.game, side, gone) for side in table.sides]
            # The lot is as much the seed's as the deal was.
            dice = Random(f"{table.game.seed} ranking") if table.game else SystemRandom()
            table.ranking, table.settled = bracket.rank(hands, going_on, dice), True
        elif tournament.is_live and table.game and _stayed_to_the_end(table.game) - {None}:
            table.deal_at = now + FOR_FUN_AGAIN_AFTER
        else:
            table.settled = True
    Table.objects.bulk_update(tables, ["ranking", "settled", "deal_at"])
    _put_out_the_losers(tournament, [table for table in tables if table.ranking])
    news.redraw(tournament, people)


def _hand(game: Game | None, side: Side, gone: Collection[int]) -> Hand:
    people = [person for person in side if person not in gone]
    if not people or game is None:
        return Hand(people or side, "unopposed" if people else "left")
    players, position = list(game.players.all()), _position_of(game)
    seat = next((player.seat for player in players if player.person in side), None)
    if seat is None:
        return Hand(side, "away", place=len(players) + 1)  # a ban kept them from the deal, and has been lifted
    team = team_with(seat, players, game.options)
    best: Player = min(team, key=lambda player: player.place or 0)
    hands = [position.hands[player.seat] for player in team if player.seat in position.playing] if position else [()]
    how: bracket.How = (
        "won" if game.was_won_by(best) else "resigned" if not hands else "away" if best.away else "played"
    )
    points = sum(points_of(card) for hand in hands for card in hand)
    return Hand(people, how, best.place or 0, min(map(len, hands), default=0), points)


def _put_out_the_losers(tournament: Tournament, tables: Sequence[Table]) -> None:
    still_in, losers = tournament.entrants.still_in(), list[int]()
    for table in tables:
        for place, finish in enumerate(table.ranking, 1):
            if table.stage == Game.Stage.FINAL and not finish["goes_on"]:
                still_in.filter(user__in=finish["people"]).update(place=place)
            elif not finish["goes_on"]:
                losers += finish["people"]
    still_in.filter(user__in=losers).update(out_in=tournament.round, place=0)
    if tables:
        share_out_places(tournament)
    for table in tables:
        news.table_settled(tournament, table)


def share_out_places(tournament: Tournament) -> None:
    """Those who are out in this round come just after all who go on, or yet may."""
    waiting = tournament.contests().filter(settled=False).values_list("sides", flat=True)
    to_go_out = sum(len(sides) - tournament.shape.going_on(len(sides)) for sides in waiting)
    place = max(2, _sides_left(tournament) - to_go_out + 1)
    tournament.entrants.filter(out_in=tournament.round).exclude(place=place).update(place=place)


def _sides_left(tournament: Tournament) -> int:
    return tournament.entrants.still_in().values("side").distinct().count()


def withdraw_the_unable(tournament: Tournament, among: Collection[int] | None = None) -> None:
    """Whoever has left the group, been banned or closed their account."""
    entrants = tournament.entrants.filter(left=False, **{} if among is None else {"user__in": among})
    if unable := list(entrants.exclude(pk__in=entrants.able()).values_list("user", flat=True)):
        withdraw(tournament, unable)


def withdraw(tournament: Tournament, people: Collection[int]) -> None:
    """Someone who was still in takes the last of the places that were left."""
    leavers = tournament.entrants.filter(user__in=people)
    leavers.still_in().update(place=max(2, _sides_left(tournament)))
    leavers.update(left=True)
