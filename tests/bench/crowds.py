"""Many games, copied from a real one. Django is imported inside functions, which run in a site's own process."""

import itertools
import random
from copy import copy
from dataclasses import replace
from datetime import timedelta

from tests.support import rigging

BATCH = 500  # rows: PostgreSQL takes 65,535 values in a statement
GAMES_FOR_A_USER = 50

_numbers = itertools.count()


def new_name():
    return f"u{next(_numbers)}"


def ended_game(seats):
    """Played by the rules from a fixed seed, and taken out of the worker's hands."""
    from games.engine import rules
    from games.models import Game
    from games.tables.writing.locking import locked

    names = [rigging.new_account(new_name())[0] for _ in range(seats)]
    game_id = rigging.rig(names, ["red-1 red-2"] * seats, rules={"slap": False, "cut": False})
    rigging.deal_again(game_id, "00" * 32)
    dice = random.Random(0)
    with locked(game_id) as table:
        while not table.game.is_over:
            legal = rules.legal_moves(table.dealt.position, table.dealt.position.turn)
            table.make(dice.choice([move for move in legal if move.do == "play"] or legal[:1]), own=True)
        table.game.to_enter = False
    return Game.objects.get(pk=game_id)


def strangers(count):
    from games.accounts.models import User

    names = (new_name() for _ in range(count))
    return User.objects.bulk_create((User(username=name, name_key=name) for name in names), BATCH)


def copies(model, tables, moves=0):
    """A copy for each list of users, with that many of the model's moves."""
    from django.db import connection

    from games.models import Game, LoggedMove, Player

    games, seats = [copy(model) for _ in tables], list(model.players.all())
    for number, (game, users) in enumerate(zip(games, tables, strict=True)):
        game.pk, game.invite, game.host_id = None, f"copy{model.pk}-{number}", users[0].pk
    Game.objects.bulk_create(games, BATCH)
    players = (
        Player(game=game, user=user, person=user.pk, name=user.username, seat=s.seat, ended=s.ended, place=s.place)
        for game, users in zip(games, tables, strict=True)
        for s, user in zip(seats, users, strict=True)
    )
    Player.objects.bulk_create(players, BATCH)
    log, columns = LoggedMove._meta.db_table, "number, m.version, seat, body, events, own, at"
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {log} (game_id, {columns.replace('m.', '')}) SELECT g.id, {columns} "
            f"FROM {Game._meta.db_table} g, {log} m WHERE g.id >= %s AND m.game_id = %s AND number <= %s ORDER BY 1, 2",
            [games[0].pk, model.pk, moves],
        )
        cursor.execute("ANALYZE")
    return games


def add_rated(count, moves):
    """Games of two that are in the ratings already. Returns the id of the first."""
    from games.history.ratings import Ledger, results_of
    from games.models import Result, Rivalry, Standing

    model, users, dice = ended_game(2), strangers(count // GAMES_FOR_A_USER + 2), random.Random(0)
    model.entered_at, tables = model.ended_at, [dice.sample(users, 2) for _ in range(count)]
    games, ledger, like, results = copies(model, tables, moves), Ledger(), results_of(model), []
    for game, pair in zip(games, tables, strict=True):
        for result, user in zip(map(copy, like), pair, strict=True):
            result.game, result.user_id = game, user.pk
            results.append(result)
        ledger.enter(results[-2:])
    assert all(result.rated for result in results)
    for kind, rows in [(Result, results), (Standing, ledger.standings.values()), (Rivalry, ledger.rivalries.values())]:
        kind.objects.bulk_create(rows, BATCH)
    model.delete()
    return games[0].pk


def add_ended(name, count):
    """Whole games of four, with that player in each. Returns how many moves one has."""
    from games.accounts.models import User

    model = ended_game(4)
    copies(model, [[User.named(name), *strangers(3)]] * count, moves := model.moves.count())
    return moves


def add_running(count, name=None):
    """Games of four over days, with that player on turn in each if one is named."""
    from games.accounts.models import User
    from games.models import Game

    names = [rigging.new_account(new_name())[0] for _ in range(4)]
    hands = ["red-1 red-2 red-3 green-1 green-2 blue-6 wild"] * 4
    model = Game.objects.get(pk=rigging.rig(names, hands, pace="days", forced=False))
    users, dice, first = strangers(count + 4), random.Random(0), [User.named(name)] if name else []
    copies(model, [[*first, *dice.sample(users, 4 - len(first))] for _ in range(count)])
    return model.pk


def fall_due(model_id, seconds):
    """The model's turn ends in that many seconds, and so does that of each copy. Returns the moment."""
    from games.models import Game
    from games.tables.writing.locking import locked

    with locked(model_id) as table:
        table.set_clock(replace(table.dealt.clock, ends_at=table.now + timedelta(seconds=seconds)))
    game = Game.objects.get(pk=model_id)
    like_it = Game.objects.filter(invite__startswith=f"copy{model_id}-")
    like_it.update(snapshot=game.snapshot, deadline=game.deadline, woken=False)
    return game.deadline


def add_chat(game_id, count):
    from django.utils import timezone

    from games.models import Game, Message

    game = Game.objects.get(pk=game_id)
    said = {"game": game, "author_id": game.host_id, "text": "Boa sorte, e que vença o melhor!", "at": timezone.now()}
    Message.objects.bulk_create((Message(number=game.version + 1 + n, **said) for n in range(count)), BATCH)
    Game.objects.filter(pk=game_id).update(version=game.version + count, has_chat=True)


def count_of(model, **where):
    from django.apps import apps

    return apps.get_model(model).objects.filter(**where).count()


def timed_out(game_ids, since):
    """How many players were."""
    from games.models import LoggedMove

    return len(
        set(LoggedMove.objects.filter(game__in=game_ids, body__do="timeout", at__gt=since).values_list("game", "seat"))
    )
