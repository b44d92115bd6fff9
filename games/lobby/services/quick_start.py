"""Into a game with one button: a lesson, or a public table, with bots if nobody comes."""

from datetime import timedelta

from django.db import transaction

from games.accounts.models import User
from games.engine import bots
from games.engine.deciding import lesson
from games.engine.formats.game_view import View
from games.engine.formats.table_settings import NewTable
from games.engine.refusals import Refused
from games.engine.timing import Pace
from games.lobby import queries
from games.lobby.services import opening, seats
from games.models import Game
from games.tables import raw_queries
from games.tables.writing.locking import locked
from games.web import rate_limits

A_GOOD_TABLE = 4
BOTS_OFFERED_AFTER = timedelta(seconds=15)
OPENED_BY_PLAY_NOW: dict[Pace, NewTable] = {
    "live": NewTable(seats=A_GOOD_TABLE, start_when_full=True),
    # On a small site a fourth could take a week to come.
    "days": NewTable(pace="days", seats=2, start_when_full=True),
}
LESSON = NewTable(seats=len(lesson.LAYOUT.hands), public=False, rated=False, cut_seconds=0)
THE_TEACHERS: list[bots.Level] = ["easy", "easy"]


def play_now(user: User, pace: Pace, *, in_browser: bool = False) -> Game:
    """A seat at the fullest open table, or at a new one. Someone who already waits at such a table stays there.

    Nobody can play two live games at once, so one that is under way comes first.
    """
    rate_limits.check(user, rate_limits.TABLES)
    if pace == "live" and (under_way := queries.live_game_of(user)):
        return under_way
    with transaction.atomic():
        raw_queries.queue_for_a_seat(pace)  # or two who press together would each open a table
        for game in queries.tables_for_play_now(user, pace):
            try:
                with transaction.atomic():
                    seats.join(user, game.pk, in_browser=in_browser)
                    game.players.filter(user=user).update(by_play_now=True)
            except Refused:
                continue  # it has just filled, or someone there has blocked or removed the user
            return game
        return opening.create_table(user, OPENED_BY_PLAY_NOW[pace], (), in_browser=in_browser, play_now=True)


def start_with_bots(user: User, game_id: int) -> View:
    """For the host, or for anyone who has waited at a table that Play now opened, whose host is only its first."""
    with locked(game_id) as table:
        game = table.game
        table.player(user)
        if not (game.play_now and game.settings.pace == "live" and table.now >= game.created_at + BOTS_OFFERED_AFTER):
            table.host(user)
        if game.started_at is None:
            table.check_waiting()
            while len(table.players) < min(game.settings.seats, A_GOOD_TABLE):
                seats.seat_bot(table, "normal")
        if game.started_at is None:
            table.deal()
    return table.view(user)


@transaction.atomic
def start_lesson(user: User) -> Game:
    """One that is under way is taken up where it was left."""
    rate_limits.check(user, rate_limits.TABLES)
    seats.account_of(user)  # its lock makes two taps one lesson
    if game := Game.objects.filter(host=user, lesson=True, status=Game.Status.PLAYING).first():
        return game
    with locked(opening.create_table(user, LESSON, THE_TEACHERS, in_browser=True, lesson=True).pk) as table:
        table.deal(lesson.LAYOUT)
    return table.stored
