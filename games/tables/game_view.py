"""Builds the view: what one seat sees of a game. The position reaches it only through `rules.see`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict, cast

from django.utils import timezone

from games.accounts.faces import Face, faces_of
from games.accounts.models import User
from games.engine import rules
from games.engine.deciding import lesson
from games.engine.deciding.state import GameRow, PlayerRow, State
from games.engine.formats.game_view import (
    CommonView,
    LessonTopic,
    OwnView,
    Piles,
    SeatView,
    Series,
    Settings,
    View,
)
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.engine.rules.cards import seed_hash
from games.models import Game
from games.tables import chat, store
from games.tables.chat import reaction_to_the_last_move
from games.tables.clocks import clocks_of
from games.tables.own_view import logs_by_seat, own_view
from games.tables.queries import check_may_watch, notes_of, snapshot_of

NAMED_BY = "named_by"  # it travels with the common part, until `joined` has asked whether the reader blocks that user


class AllViews(TypedDict):
    """Everyone's view of one version, built once so that a push costs no query for each watcher."""

    common: CommonView
    seated: dict[int, OwnView]  # by user id
    spectator: OwnView | None  # None at a private table that is no group's


def view_for(user: User, views: AllViews) -> View | None:
    """None when the user may not see this table."""
    own = views["seated"].get(user.pk, views["spectator"])
    return own and joined(user, views["common"], own)


def current_view(user: User, game_id: int) -> View:
    game, players = store.read_game(game_id, lock=False), store.read_players(game_id)
    check_may_watch(user, game, is_seated=any(player.user_id == user.pk for player in players))
    return view_of(user, game, players)


def state_of(game: Game, players: Sequence[PlayerRow] = ()) -> State:
    """Raises UnreadableSnapshot for a game that is broken."""
    players = players or [player.as_row() for player in game.players.all()]
    return State(game.as_row(), players, snapshot_of(game, timezone.now())[0])


def view_of(user: User, game: Game, players: Sequence[PlayerRow] = ()) -> View:
    """For a game that the user is known to be allowed to watch."""
    try:
        state, now = state_of(game, players), timezone.now()
    except UnreadableSnapshot:
        if game.set_aside_at is None:
            Game.set_aside(game.pk)  # the one write here: or moderators would not hear of it until its deadline
        raise Refused(Code.SET_ASIDE) from None
    own = own_view(state.game, state.snapshot, state.seat_of(user.pk), now, logs_by_seat(state.snapshot))
    return joined(user, common_view(state, now), own)


def joined(user: User, common: CommonView, own: OwnView) -> View:
    view: Any = {**common, **own, "chat": chat.unblocked(user, common["chat"])}
    if (named_by := view.pop(NAMED_BY)) and user.has_blocked(named_by):
        view["name"] = None
    return cast(View, view)


def all_views(state: State, now: datetime) -> AllViews:
    """It takes no query if the state has its chat."""
    game, snapshot, log = state.game, state.snapshot, logs_by_seat(state.snapshot)
    return {
        "common": common_view(state, now),
        "seated": {each.user.id: own_view(game, snapshot, each, now, log) for each in state.players if each.user},
        "spectator": own_view(game, snapshot, None, now, log) if game.settings.public or game.group_id else None,
    }


def common_view(state: State, now: datetime) -> CommonView:
    game, players, snapshot = state.game, state.players, state.snapshot
    sight = rules.see(snapshot.position, None) if snapshot else None
    seats = {player.user_id: player.seat for player in players if player.user_id}
    messages = state.chat or chat.last_page(game, players)
    faces, teams = faces_of(players), game.options.teams
    common: CommonView = {
        "id": game.id,
        "version": game.version,
        "now": now.isoformat(),
        "status": game.status,
        "host": seats.get(game.host_id or 0),
        "players": [_seat(game, player, faces[player.seat], teams, sight, now) for player in players],
        "awaited": game.awaited,
        "chat": messages["items"],
        "older_chat": messages["older_chat"],
        "reaction": reaction_to_the_last_move(game, players, snapshot),
        "lesson": _lesson(game, snapshot),
        "annulled": game.annulled,
        "walkover": game.walkover,
        "notes": notes_of(game),
        "seed_hash": seed_hash(game.seed) if game.seed and snapshot else None,
        "seed": game.seed if game.seed and game.is_over else None,
        "rematch": game.rematch_id,
        "group": game.group_id,
        "round": game.round_number,
        "tournament": game.tournament_id,
        "points": sight.points if sight else None,
        **settings_of(game, players),
        "series": series_of(game, players),
        **piles_of(sight),
        **clocks_of(game, players, snapshot, now),
    }
    return cast(CommonView, {**common, NAMED_BY: game.named_by})


def _lesson(game: GameRow, snapshot: Snapshot | None) -> LessonTopic | None:
    if not game.lesson:
        return None
    return lesson.topic_at(snapshot.position) if snapshot and not game.is_over else "done"


def settings_of(game: GameRow, players: Sequence[PlayerRow] = ()) -> Settings:
    settings = game.settings
    shown = {
        "starts_at": settings.starts_at.isoformat() if settings.starts_at and game.status == "waiting" else None,
        "rules": dict(vars(settings.rules)),
        "series": settings.series and settings.series.model_dump(exclude_none=True),
        "reflex_slap": settings.slap_mode == "reflex",
        "rated": settings.rated and not (game.with_name_only or any(player.head_start_ms for player in players)),
        "chat_mode": chat.mode_of(game),
    }
    return cast(Settings, vars(settings) | shown)


def settings_for(user: User, game: Game) -> Settings:
    return {**settings_of(game.as_row()), "name": game.typed_name_for(user) or None}


def piles_of(sight: rules.Sight | None) -> Piles:
    if sight is None:
        return Piles(
            top=None, color=None, turn=None, direction=1, owed=0, draw_size=0, silence=False, winner=None, winners=[]
        )
    return Piles(
        top=sight.top,
        color=sight.color,
        turn=sight.turn,
        direction=sight.direction,
        owed=sight.owed,
        draw_size=sight.draw_size,
        silence=sight.silence,
        winner=sight.winner,
        winners=sight.winners,
    )


def _seat(
    game: GameRow, player: PlayerRow, face: Face, teams: int, sight: rules.Sight | None, now: datetime
) -> SeatView:
    vacation_until = player.user.vacation_until if player.user and game.settings.pace == "days" else None
    seat: SeatView = {
        "name": player.name,
        "avatar": face.avatar,
        "avatar_color": face.avatar_color,
        "cards": sight.hand_sizes[player.seat] if sight else 0,
        "exposed": sight is not None and player.seat in sight.exposed,
        "resigned": sight is not None and player.seat in sight.resigned,
        "slapped": sight is not None and player.seat in sight.slapped,
        "away": player.away,
        "bot": bool(player.bot) or player.replaced,
        "level": player.bot or None,
        "vacation_until": vacation_until.isoformat() if vacation_until and vacation_until > now else None,
        "head_start_ms": player.head_start_ms,
        "team": player.seat % teams if teams else None,
        "place": player.place,
    }
    if game.settings.series:
        seat["score"] = player.score
    return seat


def series_of(game: GameRow, players: Sequence[PlayerRow]) -> Series | None:
    if game.settings.series is None:
        return None
    goal = cast(Series, game.settings.series.model_dump(exclude_none=True))
    names = _told_apart([player.name for player in players])
    return {
        **goal,
        "number": game.series_number,
        "scores": {name: player.score for name, player in zip(names, players, strict=True)},
        "winner": None if game.series_winner is None else names[game.series_winner],
        "winner_seat": game.series_winner,
        "winner_seats": [player.seat for player in players if player.won_series],
        "next": game.next_game_id,
        "next_at": game.next_game_at.isoformat() if game.next_game_at else None,
    }


def _told_apart(names: list[str]) -> list[str]:
    """Closed accounts all have one name. No player's can have brackets."""
    return [f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name for at, name in enumerate(names)]
