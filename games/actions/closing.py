import json

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from games.actions.lock import locked
from games.actions.steps import absence, seats
from games.actions.steps.table import Table
from games.models import Game
from games.reads import lists
from games.reads.access import seat_of
from unosite.accounts.models import User
from unosite.accounts.sockets import recheck_sockets


@transaction.atomic
def close_account(user: User) -> None:
    """Running games are resigned, and every seat turns anonymous. All else of theirs goes with the user's row."""
    user = user.locked()  # before any game, which is the order that a ban and a vacation take
    for game_id in sorted({*lists.open_game_ids(user), *_games_whose_notes_mention(user.username)}):
        with locked(game_id) as table:
            table.game.messages.filter(author=user).delete()
            _leave(table, user)
            _forget_name(table, user.username)
    user.seats.update(name=settings.ANONYMOUS_NAME)
    recheck_sockets(user.pk)
    user.delete()


def _games_whose_notes_mention(name: str) -> list[int]:
    """SQLite keeps JSON with accents escaped, and PostgreSQL without."""
    mentions = Q(notes__icontains=f'"{name}"') | Q(notes__icontains=json.dumps(name))
    return list(Game.objects.filter(mentions).values_list("pk", flat=True))


def _leave(table: Table, user: User) -> None:
    player = seat_of(user, table.players)
    if player is None or table.game.is_over:
        return
    player.name = settings.ANONYMOUS_NAME
    if table.snapshot is None:
        seats.give_up(table, player)
    elif player.seat not in table.snapshot.position.resigned:
        absence.resign(table, player)
    table.touch()


def _forget_name(table: Table, name: str) -> None:
    notes = [
        note | {key: settings.ANONYMOUS_NAME for key in ("name", "other") if note[key] == name}
        for note in table.game.notes
    ]
    if notes != table.game.notes:
        table.game.notes = notes
        table.touch()
