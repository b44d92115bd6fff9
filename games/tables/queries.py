"""Reading a game. Fetching one and checking that the user may see it are one step, so no caller can skip the check.

The queries of every join, view and heartbeat are literal SQL.
"""

import logging
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, cast

import orjson
from django.db.models import F, Prefetch, Q, QuerySet
from pydantic import ValidationError

from games.accounts.models import User
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats import records
from games.engine.formats.game_view import Note
from games.engine.formats.records import StoredRecord
from games.engine.formats.snapshots import Entry, LaterSnapshot, Marks, Pause, Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.engine.rules import RULES_VERSION, Position
from games.engine.rules.position import CHOICES
from games.engine.timing import Clock
from games.infra.sql import Columns, fetch, fetch_for
from games.models import Game, LoggedMove, Message, Player

logger = logging.getLogger(__name__)

TURNS = ("play", "cut", "draw", "timeout", "challenge")
TURNS_IN_A_REAL_GAME = 3

_OF_A_MESSAGE = Columns(Message, "m", ["number", "author", "text", "phrase", "at", "talk"])


class Admission(NamedTuple):
    is_invited: bool
    is_blocked: bool  # by someone who is seated
    was_removed: bool
    is_rematch: bool


def read_messages(game_id: int, before: int, most: int) -> list[dict[str, Any]]:
    """Those that are not hidden, newest first, each with its author's `name`."""
    sql = f"""
        SELECT {_OF_A_MESSAGE.sql}, u.username FROM games_message m JOIN accounts_user u ON u.id = m.author_id
        WHERE m.game_id = %s AND m.number < %s AND NOT m.hidden ORDER BY m.number DESC LIMIT %s"""
    return [_OF_A_MESSAGE.values(row) | {"name": row[-1]} for row in fetch(sql, [game_id, before, most])]


def read_group_table(game_id: int) -> dict[str, Any]:
    """The saved settings of the game's group, if it has one."""
    sql = 'SELECT CAST(r."table" AS text) FROM groups_group r JOIN games_game g ON g.group_id = r.id WHERE g.id {}'
    return next((orjson.loads(table) for (table,) in fetch_for(sql, [game_id])), {})


def read_admission(game_id: int, user_id: int) -> Admission:
    sql = """
        SELECT
            EXISTS (SELECT 1 FROM games_invitation WHERE game_id = %(game)s AND guest_id = %(user)s),
            EXISTS (
                SELECT 1 FROM accounts_user_blocked b JOIN games_player p ON p.user_id = b.from_user_id
                WHERE p.game_id = %(game)s AND b.to_user_id = %(user)s),
            EXISTS (SELECT 1 FROM games_game_removed WHERE game_id = %(game)s AND user_id = %(user)s),
            EXISTS (SELECT 1 FROM games_game WHERE rematch_id = %(game)s)"""
    return Admission(*fetch(sql, {"game": game_id, "user": user_id})[0])


def read_versions(game_ids: Sequence[int]) -> list[int | None]:
    """None for a game that does not exist."""
    return list(map(dict(fetch_for("SELECT id, version FROM games_game WHERE id {}", game_ids)).get, game_ids))


def read_seat_numbers(game_ids: Collection[int]) -> dict[int, dict[int, int]]:
    """By game, and then by user."""
    sql = "SELECT game_id, user_id, seat FROM games_player WHERE game_id {} AND user_id IS NOT NULL"
    seats: dict[int, dict[int, int]] = {game_id: {} for game_id in game_ids}
    for game_id, user_id, seat in fetch_for(sql, game_ids):
        seats[game_id][user_id] = seat
    return seats


def read_games_awaiting(user_ids: Collection[int]) -> dict[int, list[int]]:
    """For each user, the ids of the games that wait for them, by time left."""
    sql = """
        SELECT p.user_id, p.seat, g.id, CAST(g.awaited AS text)
        FROM games_player p JOIN games_game g ON g.id = p.game_id
        WHERE p.user_id {} AND NOT p.ended ORDER BY g.awaited_until NULLS LAST, g.id DESC"""
    games: dict[int, list[int]] = {user_id: [] for user_id in user_ids}
    for user_id, seat, game_id, awaited in fetch_for(sql, user_ids):
        if seat in orjson.loads(awaited):
            games[user_id].append(game_id)
    return games


def read_play_now_tables(user_ids: Collection[int]) -> list[int]:
    """The games that have not ended, and that Play now opened or found for any of them."""
    sql = """
        SELECT g.id FROM games_player p JOIN games_game g ON g.id = p.game_id
        WHERE p.user_id {} AND NOT p.ended AND (p.by_play_now OR g.play_now)"""
    return [game_id for (game_id,) in fetch_for(sql, user_ids)]


def with_users() -> "Prefetch[str]":
    """A view needs each player's user, for their face and their vacation."""
    return Prefetch("players", Player.objects.select_related("user"))


def check_may_watch(user: User, game: Game, *, is_seated: bool) -> None:
    """A private table is open to its players and its group. To anyone else it is as one that does not exist."""
    if not (game.public or is_seated or is_in_the_group(user, game)):
        raise Refused(Code.NOT_FOUND)


def is_in_the_group(user: User, game: Game) -> bool:
    return game.group_id is not None and user.memberships.filter(group=game.group_id).exists()


def was_removed_from_group(user_id: int, game: Game) -> bool:
    return game.group is not None and game.group.removed.filter(pk=user_id).exists()


def game_to_watch(user: User, game_id: int) -> Game:
    game = Game.objects.filter(pk=game_id).prefetch_related(with_users()).first()
    if game is None:
        raise Refused(Code.NOT_FOUND)
    check_may_watch(user, game, is_seated=game.seat_of(user) is not None)
    return game


def game_by_invite(invite: str) -> Game:
    game = Game.objects.filter(invite=invite).prefetch_related(with_users()).first()
    if game is None:
        raise Refused(Code.NOT_FOUND)
    return game


def games_of(user: User, **seat: bool) -> QuerySet[Game]:
    """Newest first. A lesson is in no list."""
    mine = Game.objects.filter(players__user=user, lesson=False, **seat).annotate(my_seat=F("players__seat"))
    return mine.prefetch_related(with_users()).order_by("-pk")


def awaiting(user: User) -> list[int]:
    """The ids of the games that wait for the user, by time left."""
    return read_games_awaiting([user.pk])[user.pk]


def open_game_ids(user: User) -> list[int]:
    """In rising order, which is the order for taking several locks."""
    games = Game.objects.filter(players__user=user, players__ended=False)
    return list(games.order_by("pk").values_list("pk", flat=True))


def series_games(game: Game) -> QuerySet[Game]:
    first = game.series_id or game.pk
    return Game.objects.filter(Q(pk=first) | Q(series_id=first))


def was_made(user: User, game_id: int, client_id: str) -> bool:
    seat = Player.objects.filter(game=game_id, user=user).values("seat")
    return LoggedMove.objects.filter(game=game_id, seat__in=seat, client_id=client_id).exists()


def record_for(user: User, game_id: int) -> records.Export:
    return record_of(game_with_a_record(user, game_id))


def game_with_a_record(user: User, game_id: int) -> Game:
    """One that has been dealt and has ended, so that its cards are no secret."""
    game = game_to_watch(user, game_id)
    if not game.is_over:
        raise Refused(Code.RECORD_SECRET)
    if not game.seed:
        raise Refused(Code.NEVER_DEALT)
    return game


def record_of(game: Game) -> records.Export:
    """It holds the seed, which gives away every card."""
    rows = game.moves.values_list("body", "at")
    # A broken log is handed over as it is, so that it fails no download.
    moves = ({**body, "at": at.isoformat()} if isinstance(body, dict) else body for body, at in rows)
    names = [player.name for player in game.players.all()]
    return records.export(
        names, game.options, game.seed, game.dealer, moves, rules_version=game.rules_version, position=game.position
    )


def notes_of(game: GameRow) -> list[Note]:
    """Without the ids of the users, which are stored so that closing an account finds its name."""
    return [cast(Note, {key: value for key, value in note.items() if key != "users"}) for note in game.notes]


def notes_between(game: Game, after: int, last: int) -> list[Note]:
    """By versions."""
    stored = list(game.all_notes.filter(version__gt=after, version__lte=last).values_list("body", flat=True))
    names = User.names_of({user_id for note in stored for user_id in note["users"].values() if user_id})
    for note in stored:
        users = note.pop("users")
        note |= {key: names[user_id] for key, user_id in users.items() if user_id}
    return stored


def snapshot_of(game: Game, now: datetime) -> tuple[Snapshot | None, bool]:
    """The game's snapshot (None until the deal), and whether it had to be rebuilt from the log."""
    if game.started_at is None:
        return None, False
    if game.rules_version > RULES_VERSION:
        raise LaterSnapshot(f"its rules version is {game.rules_version}, from a later release")
    try:
        return Snapshot.from_json(game.snapshot), False
    except LaterSnapshot:
        raise
    except UnreadableSnapshot as cause:
        logger.error("Game %s's snapshot is unreadable (%s), so its log is replayed.", game.pk, cause)
    try:
        return _rebuilt(game, now), True
    except UnreadableSnapshot:
        if game.is_over:
            return None, False  # a broken game that was ended shows its seats, and no cards
        raise


def _rebuilt(game: Game, now: datetime) -> Snapshot:
    """The log knows no clock, so whoever is awaited starts afresh. A pause is left for a moderator to lift."""
    try:
        record = StoredRecord.model_validate(record_of(game))
    except (ValidationError, TypeError):
        raise UnreadableSnapshot("its log is unreadable too") from None
    replay = record.replay()
    if replay.refused:
        raise UnreadableSnapshot(f"move {replay.refused} of its log is illegal")
    last = game.moves.values_list("number", "events").last()
    chosen = game.moves.filter(own=True, body__do__in=CHOICES).order_by("-number").values_list("seat", "version")
    return Snapshot(
        position=replay.position,
        clock=Clock.afresh(replay.position, game.settings.limits, now),
        marks=Marks(first_moves={seat or 0: version for seat, version in chosen}),
        log=(Entry(number=last[0], events=last[1]),) if last else (),
        pause=Pause("moderator", now) if game.status == Game.Status.PAUSED else None,
    )


def is_for_ratings(game: GameRow, players: Iterable[PlayerRow | Player]) -> bool:
    is_uneven = any(player.bot or player.head_start_ms for player in players)
    return game.settings.rated and not game.with_name_only and not is_uneven


def is_walkover(game: Game, position: Position) -> bool:
    """Whether resignations ended it before everyone had a turn."""
    if position.teams_left > 1:
        return False
    turns = list(game.moves.filter(body__do__in=TURNS).values_list("seat", flat=True))
    # Or one who left at the deal would void the whole game that the last ones then played.
    if all(turns.count(seat) >= TURNS_IN_A_REAL_GAME for seat in (*position.playing, position.resigned[-1])):
        return False
    return len(set(turns)) < len(position.hands)
