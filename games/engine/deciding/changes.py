"""From a table that has been worked on to the change that is to be committed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import attrgetter

from games.engine.deciding import absence
from games.engine.deciding.state import Effects, State, changed_fields
from games.engine.deciding.table import Table
from games.engine.deciding.timers import next_timer
from games.engine.timing import Rest

_own_news = attrgetter("plan", "try_reveal_at", "try_revealed")


@dataclass(frozen=True, slots=True)
class Change:
    before: State
    after: State
    now: datetime
    effects: Effects
    only_for: int | None  # the one user to push it to
    lobby_news: dict[int, bool]  # for each user whose list of games it alters, whether it now waits for them
    alters_seats: bool

    @property
    def is_news(self) -> bool:
        return self.after.game.version != self.before.game.version

    @property
    def own_news_for(self) -> list[int]:
        """The users whose plan or try it alters, which makes no version."""
        seats = zip(self.before.players, self.after.players, strict=False)
        return [now.user_id for was, now in seats if now.user_id and _own_news(was) != _own_news(now)]

    @property
    def is_empty(self) -> bool:
        return not (changed_fields(self.before.game, self.after.game) or self.alters_seats or self.effects != Effects())


def finish(table: Table) -> Change:
    """Does all that follows from any step: the version, the pause, who is awaited, and the deadline."""
    game, lobby_news = table.game, {}
    if not game.set_aside_at:
        if table.changed:
            _follow_change(table)
            lobby_news = _lobby_news(table)
        timer = next_timer(table)
        game.deadline = timer.at if timer else None
    after = State(game, table.players, table.snapshot, table.chat)
    alters_seats = list(map(vars, table.before.players)) != list(map(vars, table.players))
    return Change(table.before, after, table.now, table.effects, table.only_for, lobby_news, alters_seats)


def _follow_change(table: Table) -> None:
    game = table.game
    table.touch()
    if table.snapshot:
        absence.settle_pause(table)
        game.winner = table.dealt.position.winner
    game.awaited = _awaited(table)
    game.awaited_until = _awaited_until(table) if table.in_play else None


def _lobby_news(table: Table) -> dict[int, bool]:
    game, was = table.game, table.before.game
    in_a_new_state = game.status != was.status or game.status == "waiting"
    new_time = table.over_days and game.awaited_until != was.awaited_until  # the lobby shows it
    # It also shows unread messages, and who is away.
    for_all = in_a_new_state or (table.over_days and bool(table.effects.messages))
    was_away = {player.user_id for player in table.before.players if player.away}
    news = {}
    for player in table.players:
        awaited, is_news = player.seat in game.awaited, for_all or player.away != (player.user_id in was_away)
        if player.user_id and (is_news or awaited != (player.seat in was.awaited) or (awaited and new_time)):
            news[player.user_id] = awaited
    return news


def _awaited_until(table: Table) -> datetime:
    """During a short window it is the end of the turn that follows, which is how long its player really has."""
    clock = table.dealt.clock
    if clock.phase not in ("slap", "cut"):
        return clock.ends_at
    user = table.on_turn.user
    rest = user.rest() if user and table.over_days else Rest()
    return rest.add(clock.ends_at, timedelta(seconds=table.game.limits.turn_seconds))


def _awaited(table: Table) -> list[int]:
    """The people who can move the game on. A lesson nags nobody."""
    if table.game.lesson:
        return []
    if table.in_play:
        return [player.seat for player in table.people if player.seat in table.dealt.awaited and not player.away]
    if table.snapshot and table.snapshot.pause and table.snapshot.pause.by == "absence":
        return [player.seat for player in table.people]
    return []
