"""Every kind of notification."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.deciding import plans
from games.engine.deciding.state import State
from games.engine.deciding.table import Table
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.timing import REMINDED_BEFORE
from games.models import Game, Invitation, Player
from games.notifications.base import Family, Kind, Letter
from games.web.links import absolute
from games.web.log_text import HANDED_BACK
from games.web.words import day_and_time, duration, series_in_words

SHARE_LEFT_AT_A_HURRY = 0.2
A_PLAN_IS_AWAITED_FOR, ASKED_AGAIN_AFTER = timedelta(minutes=5), timedelta(seconds=10)

MY_TURN = Family("my_turn", gettext_lazy("My turn"), "red-reverse")
INVITATIONS = Family("invitations", gettext_lazy("Invitations and times"), "blue-draw2")
RESULTS = Family("results", gettext_lazy("Results"), "green-1")


class Turn(Kind):
    name, label = "turn", gettext_lazy("It is your turn")
    family = MY_TURN
    title_of_several = gettext_lazy("It is your turn in %(count)s games")
    is_delayed = is_urgent = True

    @classmethod
    def follow(cls, table: Table) -> None:
        if table.over_days and _turn(table) != _turn(table.before):
            cls.withdraw(table)
            cls.post(table, _person_on_turn(table))

    def good_time(self, now: datetime) -> datetime:
        """Nor on vacation, or just before a plan takes that turn."""
        deadline = self.row.game and self.row.game.deadline
        if deadline and now - A_PLAN_IS_AWAITED_FOR < deadline <= now:
            now += ASKED_AGAIN_AFTER
        return self.user.as_row().rest().awake_from(max(now, self.user.present_until or now))

    def lines(self, game: Game, me: Player) -> list[str]:
        with suppress(UnreadableSnapshot):
            if me.plan and (why := plans.handed_back(me.plan, Snapshot.from_json(game.snapshot), me.seat)):
                return [str(HANDED_BACK[why]), *super().lines(game, me)]
        return super().lines(game, me)


class Hurry(Kind):
    name, label = "hurry", gettext_lazy("Your time is running out")
    family = MY_TURN
    is_urgent = True

    @classmethod
    def follow(cls, table: Table) -> None:
        if not table.over_days or table.snapshot is None:
            return
        before, clock, is_new = table.before.snapshot, table.snapshot.clock, _turn(table) != _turn(table.before)
        if not is_new and (not before or before.clock.ends_at == clock.ends_at):
            return
        calm = clock.left(table.now) - timedelta(seconds=table.game.limits.turn_seconds * SHARE_LEFT_AT_A_HURRY)
        if is_new or calm > timedelta():  # in the same turn, one that is already due still holds
            cls.withdraw(table)
        if calm > timedelta():
            cls.post(table, _person_on_turn(table), clock.later_by(calm, table.now))


class Reflex(Kind):
    name, label = "reflex", gettext_lazy("A reflex slap awaits you")
    family = MY_TURN
    is_urgent = True

    @classmethod
    def follow(cls, table: Table) -> None:
        was, now = _seats_to_slap(table.before), _seats_to_slap(table)
        if done := was - now:
            cls.withdraw(table, [user_id for seat in done if (user_id := table.players[seat].user_id)])
        if new := [table.players[seat] for seat in now - was]:
            cls.post(table, [player.user_id for player in new if player.user_id and not player.away])


class Timeout(Kind):
    name, label = "timeout", gettext_lazy("You ran out of time")
    family = MY_TURN

    @classmethod
    def follow(cls, table: Table) -> None:
        if table.over_days and not table.game.is_over:
            late = (table.before.players[made.move.seat] for made in table.effects.moves if made.move.do == "timeout")
            cls.post(table, [player.user_id for player in late if player.user_id and not player.away])

    def lines(self, game: Game, me: Player) -> list[str]:
        if game.is_over:
            return super().lines(game, me)
        if me.seat in game.awaited and game.status == Game.Status.PAUSED:
            wait = duration(game.abandon_seconds)
            return [_("Everyone is away. If nobody is back in %(time)s, the game is abandoned.") % {"time": wait}]
        if me.away:
            return [_("A bot is playing for you until you come back.")]
        return [_("After two time-outs in a row, a bot plays for you until you come back.")]


class Invited(Kind):
    """The lobby posts it with an invitation, and withdraws it at the answer."""

    name, label = "invited", gettext_lazy("You are invited")
    family = INVITATIONS

    @classmethod
    def follow(cls, table: Table) -> None:
        if table.before.game.status == "waiting" and table.game.status != "waiting":
            cls.withdraw(table)

    def is_outdated(self, game: Game) -> bool:
        return not Invitation.awaiting(self.user).filter(game=game).exists()

    def true_until(self, game: Game) -> datetime:
        return game.as_row().expires_at

    def letter(self) -> Letter:
        game = self.row.game
        assert game is not None
        senders = game.invitations.filter(guest=self.user).values_list("sender__username", flat=True)
        asks = _("%(name)s asks for a rematch") if game.first_game_id else _("%(name)s invites you to play UNO")
        lines = [asks % {"name": name} + "." for name in senders] + ([starts(game.starts_at)] if game.starts_at else [])
        return super().letter()._replace(lines=lines, url=absolute(reverse("invitation", args=[game.invite])))


class Over(Kind):
    name, label = "over", gettext_lazy("The game is over")
    family = RESULTS

    @classmethod
    def follow(cls, table: Table) -> None:
        if table.over_days and table.snapshot and table.game.is_over and not table.before.game.is_over:
            cls.post(table, table.user_ids)

    def is_outdated(self, game: Game) -> bool:
        """They watched it end."""
        seen = game.players.filter(user=self.user).values_list("seen_move", flat=True).first()
        return game.winner is not None and not game.moves.filter(number__gt=seen or 0).exists()

    def lines(self, game: Game, me: Player) -> list[str]:
        return super().lines(game, me) + ([series_in_words(game)] if game.series else [])


class Full(Kind):
    name, label = "full", gettext_lazy("Your table is ready to start")
    family = INVITATIONS
    is_delayed = starts_a_game = True

    @classmethod
    def follow(cls, table: Table) -> None:
        was, host = _host_to_start(table.before), _host_to_start(table)
        if was and was != host:
            cls.withdraw(table)
        # A bot in the last seat is the host's own doing.
        if host and was != host and (was or _people(table) - _people(table.before)):
            cls.post(table, [host])

    def true_until(self, game: Game) -> datetime:
        return game.as_row().expires_at

    def lines(self, game: Game, me: Player) -> list[str]:
        return [_("Every seat is taken, and you are the host. The others are waiting for you to start the game.")]


class Cancelled(Kind):
    name, label = "cancelled", gettext_lazy("A table was cancelled")
    family = INVITATIONS

    @classmethod
    def follow(cls, table: Table) -> None:
        if table.before.game.status == "waiting" and table.game.status == "abandoned":
            cls.post(table, [user_id for user_id in table.user_ids if user_id != table.closed_by])

    def lines(self, game: Game, me: Player) -> list[str]:
        return [_("This table was closed before any cards were dealt.")]


class Reminder(Kind):
    """A group posts it too, for a round."""

    name, label = "reminder", gettext_lazy("Your game starts soon")
    family = INVITATIONS
    is_urgent = starts_a_game = True

    @classmethod
    def follow(cls, table: Table) -> None:
        was, at = _set_time(table.before), _set_time(table)
        reminded = _people(table.before) if at and at == was else set()
        if was and was != at:
            cls.withdraw(table)
        elif was and (gone := reminded - _people(table)):
            cls.withdraw(table, sorted(gone))
        if at and at - REMINDED_BEFORE > table.now:
            cls.post(table, sorted(_people(table) - reminded), at - REMINDED_BEFORE)

    def true_until(self, game: Game) -> datetime | None:
        return game.starts_at

    def lines(self, game: Game, me: Player) -> list[str]:
        return [starts(game.starts_at)]


class Moved(Kind):
    """A group posts it too, for a round."""

    name, label = "moved", gettext_lazy("The time of your game has changed")
    family = INVITATIONS

    @classmethod
    def follow(cls, table: Table) -> None:
        was = _set_time(table.before)
        if table.game.status == "waiting" and _set_time(table) != was and not (was and was <= table.now):
            cls.withdraw(table)
            cls.post(table, sorted(_people(table) - {table.game.host_id}))

    def is_outdated(self, game: Game) -> bool:
        return game.status != Game.Status.WAITING or game.seat_of(self.user) is None

    def lines(self, game: Game, me: Player) -> list[str]:
        return [starts(game.starts_at)]


class Dealt(Kind):
    name, label = "dealt", gettext_lazy("Your game has begun")
    family = INVITATIONS
    is_urgent = starts_a_game = True

    @classmethod
    def follow(cls, table: Table) -> None:
        game = table.game
        if table.effects.summoned:
            cls.post(table, table.effects.summoned)
        elif table.snapshot and not table.before.snapshot and game.settings.start_when_full and table.is_full:
            # At a rematch or before a set time, those who sat down first may have gone to wait.
            cls.post(table, sorted(_people(table.before)) if game.first_game_id or game.settings.starts_at else [])

    def is_outdated(self, game: Game) -> bool:
        return game.is_over or game.players.filter(user=self.user, seen_move__gt=0).exists()


class SeasonEnded(Kind):
    """A group posts it, with its words."""

    name, label = "season", gettext_lazy("A season has ended")
    family = RESULTS


class CheckInOpen(Kind):
    """A tournament posts it, with its words."""

    name, label = "check_in", gettext_lazy("A tournament is about to begin")
    family = INVITATIONS


class TournamentNews(Kind):
    """Likewise."""

    name, label = "tournament", gettext_lazy("News of your tournament")
    family = RESULTS


class Reported(Kind):
    """It is posted with each new report, with its words."""

    name, label = "report", gettext_lazy("A report awaits a moderator")
    is_for_moderators = True


# In the order of the settings page.
KINDS: dict[str, type[Kind]] = {
    kind.name: kind
    for kind in (
        Turn,
        Hurry,
        Reflex,
        Timeout,
        Invited,
        Over,
        Full,
        Cancelled,
        Reminder,
        Moved,
        Dealt,
        SeasonEnded,
        CheckInOpen,
        TournamentNews,
        Reported,
    )
}


def follow(table: Table) -> None:
    for kind in KINDS.values():
        kind.follow(table)


def starts(at: datetime | None) -> str:
    if at is None:
        return _("It no longer has a set time.")
    return _("The cards are dealt on %(time)s.") % {"time": day_and_time(at)}


def _people(state: State | Table) -> set[int]:
    return {player.user_id for player in state.players if player.user_id}


def _turn(state: State | Table) -> tuple[int | None, int] | None:
    """Whose it is, and the version that it began in."""
    if state.game.status != "playing" or state.snapshot is None or state.snapshot.clock.phase != "turn":
        return None
    return state.snapshot.position.turn, state.snapshot.marks.moved


def _person_on_turn(table: Table) -> list[int]:
    player = table.on_turn if _turn(table) else None
    return [player.user_id] if player and player.user_id and not player.away else []


def _seats_to_slap(state: State | Table) -> set[int]:
    if state.game.status != "playing" or state.snapshot is None or state.snapshot.clock.phase != "reflex":
        return set()
    return set(state.snapshot.awaited)


def _set_time(state: State | Table) -> datetime | None:
    return state.game.settings.starts_at if state.game.status == "waiting" else None


def _host_to_start(state: State | Table) -> int | None:
    game = state.game
    is_ready = game.status == "waiting" and len(state.players) >= game.settings.seats and not game.settings.starts_at
    return game.host_id if is_ready else None
