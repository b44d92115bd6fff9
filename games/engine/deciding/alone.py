"""A live game of one person against bots keeps nobody waiting, so its clock stops while that person's page is gone.

It is a pause for absence in which nobody is away. A program has no page, and its games run on.
"""

from datetime import timedelta

from games.engine.deciding import pauses
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table

# The page gives a sign 2 s before a clock of its player's runs out.
LAST_SIGN_WITHIN = timedelta(seconds=3)


def lone_player(table: Table) -> PlayerRow | None:
    """A group's game has a round or a tournament waiting for it."""
    game = table.game
    if table.snapshot is None or game.is_over or table.over_days or game.lesson or game.group_id:
        return None
    people = [player for player in table.players if not player.bot]
    return people[0] if len(people) == 1 and people == table.people and not people[0].away else None


def is_waiting(table: Table) -> bool:
    pause = table.snapshot.pause if table.snapshot else None
    return pause is not None and pause.by == "absence" and lone_player(table) is not None


def page_went(table: Table, player: PlayerRow) -> None:
    if table.in_play and player is lone_player(table) and player.page_heard_at:
        pauses.pause(table, "absence")


def page_came(table: Table, player: PlayerRow) -> None:
    player.page_heard_at = table.now
    if is_waiting(table):
        pauses.resume(table)


def acted(table: Table, player: PlayerRow) -> None:
    """It may be a program that has taken over, so the game waits no more until a page is heard again."""
    if is_waiting(table):
        player.page_heard_at = None
        pauses.resume(table)


def wait_for_a_silent_page(table: Table) -> bool:
    """In place of a clock running out on it, since a phone that loses its signal cannot say so. Says whether it did."""
    player, snapshot = lone_player(table), table.dealt
    if player is None or player.page_heard_at is None:
        return False
    if table.game.series_number == 1 and player.page_heard_at < (table.game.started_at or table.now):
        return False  # the table was opened in a browser, and is played by a program
    clock, position = snapshot.clock, snapshot.position
    is_awaited = {"turn": position.turn == player.seat, "slap": player.seat not in position.slapped}.get(clock.phase)
    if not is_awaited or player.page_heard_at >= max(clock.started_at, clock.ends_at - LAST_SIGN_WITHIN):
        return False
    pauses.pause(table, "absence", since=max(player.page_heard_at, clock.counted_from))
    return True
