"""Reading a game. Fetching one and checking that the user may see it are one step, so no caller can skip the check."""

import logging
from collections.abc import Iterable
from datetime import datetime
from typing import cast

from django.db.models import F, Prefetch, Q, QuerySet
from pydantic import ValidationError

from games.accounts.models import User
from games.engine import rules
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats import records
from games.engine.formats.game_view import Note
from games.engine.formats.records import StoredRecord
from games.engine.formats.snapshots import Entry, LaterSnapshot, Marks, Pause, Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.engine.rules import RULES_VERSION, Position
from games.engine.timing import Clock
from games.models import Game, LoggedMove, Player
from games.tables import raw_queries

logger = logging.getLogger(__name__)

TURNS = ("play", "cut", "draw", "timeout", "challenge")
TURNS_IN_A_REAL_GAME = 3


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
    return raw_queries.read_games_awaiting([user.pk])[user.pk]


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
    game = game_to_watch(user, game_id)
    if not game.is_over:
        raise Refused(Code.RECORD_SECRET)
    if not game.seed:
        raise Refused(Code.NEVER_DEALT)
    return record_of(game)


def record_of(game: Game) -> records.Export:
    """It holds the seed, which gives away every card."""
    rows = game.moves.values_list("body", "at")
    # A broken log is handed over as it is, so that it fails no download.
    moves = ({**body, "at": at.isoformat()} if isinstance(body, dict) else body for body, at in rows)
    names = [player.name for player in game.players.all()]
    return records.export(
        names, game.options, game.seed, game.dealer, moves, rules_version=game.rules_version, position=game.position
    )


def positions_of(record: records.StoredRecord) -> list[rules.Position]:
    """At the deal, and after each move."""
    positions = [record.opening()]
    for logged in record.moves:
        positions.append(rules.apply(positions[-1], logged.move())[0])
    return positions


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
    return Snapshot(
        position=replay.position,
        clock=Clock.afresh(replay.position, game.settings.limits, now),
        marks=Marks(),
        log=(Entry(number=last[0], events=last[1]),) if last else (),
        pause=Pause("moderator", now) if game.status == Game.Status.PAUSED else None,
    )


def is_for_ratings(game: GameRow, players: Iterable[PlayerRow | Player]) -> bool:
    return game.settings.rated and not game.with_name_only and not any(player.bot for player in players)


def is_walkover(game: Game, position: Position) -> bool:
    """Whether resignations ended it before everyone had a turn."""
    if len(position.playing) > 1:
        return False
    turns = list(game.moves.filter(body__do__in=TURNS).values_list("seat", flat=True))
    # Or one who left at the deal would void the whole game that the last two then played.
    if all(turns.count(seat) >= TURNS_IN_A_REAL_GAME for seat in (position.playing[0], position.resigned[-1])):
        return False
    return len(set(turns)) < len(position.hands)
