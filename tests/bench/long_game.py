"""A move late in a very long game, against an early one."""

import itertools
import time
from statistics import median

from tests.bench.report import heading, ratio, row
from tests.bench.servers import site_on
from tests.support import rigging

TIMED = 60


def moves_ms(users, numbers):
    """Plays a game that nobody is let win, and yields the time of each play and draw through the real action."""
    from games.engine import rules
    from games.engine.formats.moves import postable
    from games.engine.formats.requests import SentMove
    from games.engine.formats.table_settings import NewTable
    from games.lobby.services import opening, seats
    from games.tables.services import make_move
    from games.tables.writing.locking import locked

    wanted = {"start_when_full": True, "turn_seconds": 3600, "rules": {"slap": False, "cut": False, "decks": 2}}
    game = opening.open_table(users[0], NewTable.model_validate(wanted))
    for guest in users[1:]:
        seats.join(guest, game.pk)
    while True:
        with locked(game.pk) as table:
            # Whoever is down to one card is caught, here and not through the action, which would wait for the grace.
            for seat in table.dealt.position.exposed:
                table.make(rules.Move("catch", (seat + 1) % len(users), target=seat))
        position = table.dealt.position
        move = rules.legal_moves(position, position.turn)[0]
        sent = SentMove.model_validate({**postable(move), "id": str(next(numbers)), "seen": table.game.version})
        start = time.perf_counter()
        make_move(users[move.seat], game.pk, sent)
        yield table.dealt.moves + 1, 1000 * (time.perf_counter() - start)


def early_and_late_ms(round_number, length):
    """A new game and an old one take turns, so that both meet the same machine."""
    from games.accounts.models import User

    users = [User.named(rigging.new_account(f"long{round_number}-{seat}")[0]) for seat in range(4)]
    new, old = moves_ms(users, itertools.count()), moves_ms(users, itertools.count())
    while next(old)[0] < length:
        pass
    pairs = [(next(new)[1], next(old)[1]) for _ in range(TIMED)]
    return [median(times) for times in zip(*pairs, strict=True)]


def long_game(postgres, size):
    length = size(1000, 20)
    with site_on(DATABASE_URL=postgres.new_database()) as site:
        site.command("migrate", check=True)
        early, late = zip(
            *(site.inside(early_and_late_ms, number, length) for number in range(size(5, 1))), strict=True
        )
    heading("A move early and late in a game")
    row("", f"the first {TIMED}", f"after {length:,}", "ratio")
    row("ms", median(early), median(late), ratio(late, early))
