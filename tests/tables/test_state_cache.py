"""A cached state is only a guess. Whatever happens behind a process's back, it answers as if it had read the game."""

import json
import random
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
import time_machine

from games.tables import store
from tests.release.loading import lost
from tests.support import rigging
from tests.support.sites import Site

NAMES = ("Ana", "Bia", "Caio")
START = datetime(2030, 3, 4, 12, tzinfo=UTC)


def at(now, step, *arguments):
    """Runs inside a site, as the steps do. Returns the step's answer, and all that is stored after it."""
    from games.engine.refusals import Refused
    from games.models import Game, LoggedMove, Message, Notification, Player

    with time_machine.travel(now, tick=False):
        try:
            answer = step(*arguments)
        except Refused as refused:
            answer = refused.as_json()
    rows = [
        row
        for model in (Game, Player, LoggedMove, Message, Notification)
        for row in model.objects.order_by("pk").values()
    ]
    rows[0] |= {"snapshot": json.loads(rows[0]["snapshot"]), "revision": None}
    return answer, [row | {"id": None} for row in rows]


def afresh(now, step, *arguments):
    """The same under the lock, with nothing kept, and then undone."""
    from django.db import transaction

    from games.tables.writing import optimistic

    optimistic._read = lambda game_ids: {}
    with transaction.atomic():
        outcome = at(now, step, *arguments)
        transaction.set_rollback(True)
    return outcome


def send(kind, name, game_id, body):
    from games.accounts.models import User
    from games.tables.consumers import ACTIONS

    shape, action = ACTIONS[kind]
    return action(User.named(name), game_id, shape.model_validate(body))


def read(game_id):
    from games.tables.writing import optimistic

    list(optimistic._guesses(game_id))


def legal_moves(game_id):
    from games.accounts.models import User
    from games.tables.game_view import current_view

    return {name: current_view(User.named(name), game_id)["legal"] for name in NAMES}


def wake(game_id):
    from games.tables.tasks import meet_deadline

    meet_deadline(game_id)


def take_or_end_vacation(name):
    from games.accounts.models import User
    from games.profiles.services import end_vacation, take_vacation

    user = User.named(name)
    end_vacation(user) if user.is_on_vacation and user.vacations.exists() else take_vacation(user, 1)


def write_to_the_seat(name, **fields):
    from games.models import Player

    Player.objects.filter(name=name).update(**fields)


def meddle(dice, now, game_id, actor):
    """What a third process might do. Most of these make no version, and do not write to the game's row at all."""
    name, soon = dice.choice([actor, actor, *NAMES]), dice.choice([now + timedelta(seconds=10), None])
    return dice.choice(
        [
            partial(send, "orders", name, game_id, {dice.choice(["cut", "forced"]): dice.random() < 0.5}),
            partial(write_to_the_seat, name, order_forced=dice.random() < 0.5),
            partial(take_or_end_vacation, name),
            partial(rigging.set_user, name, vacation_until=soon),
            partial(rigging.set_user, name, banned_until=soon),
            partial(rigging.set_user, name, muted_until=soon),
            partial(rigging.set_user, name, present_until=soon),
            partial(rigging.set_user, name, time_zone=dice.choice(["", "Pacific/Auckland"])),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_two_processes_take_turns_at_a_table_that_changes_under_them(request, tmp_path, database):
    url = request.getfixturevalue("postgres").new_database() if database == "PostgreSQL" else ""
    dice, now, answers = random.Random(16), START, Counter()
    with ExitStack() as stack:
        *processes, third = (stack.enter_context(Site(tmp_path, DATABASE_URL=url)) for _ in range(3))
        third.command("token", "--create", *NAMES, check=True)
        hands = [" ".join(f"{color}-{rank}" for color in ("red", "blue") for rank in [*range(8), "skip"])] * 3
        game_id, _ = third.inside(at, now, partial(rigging.rig, NAMES, hands, pace="days"))
        for _ in range(150):
            now += timedelta(seconds=dice.choice([0, 1, 2, 4]))
            process, legal = dice.choice(processes), third.inside(at, now, legal_moves, game_id)[0]
            name = dice.choice([name for name in NAMES if legal[name]] or NAMES)
            if dice.random() < 0.6:
                process.inside(read, game_id)  # so that it is behind by the meddling alone
                third.inside(at, now, meddle(dice, now, game_id, name))
            move = {**dice.choice(legal[name] or [{"do": "draw"}]), "uno": True}
            steps = [
                (send, "move", name, game_id, move),
                (send, "chat", name, game_id, {"text": "oi"}),
                (wake, game_id),
            ]
            [step] = dice.choices(steps, [3, 1, 2])
            expected = third.inside(afresh, now, *step)
            answer, stored = process.inside(at, now, *step)
            assert lost([*expected], [answer, stored]) == []
            answers[answer and answer.get("error", step[1])] += 1
    assert min(answers[kind] for kind in ("move", "chat", "banned", "muted")) > 0, answers


@pytest.mark.django_db
def test_a_move_that_was_rolled_back_is_not_built_on(table, ana, bia):
    from django.db import transaction

    table("red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0)
    with transaction.atomic():
        ana.play("red-1")
        transaction.set_rollback(True)
    assert bia.refused("play", card="red-4") == "not_your_turn"


@pytest.mark.django_db
def test_a_games_row_may_be_written_with_the_plain_orm(table, ana, bia, clock):
    from games.models import Game

    table("red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0)
    ana.play("red-1")
    Game.objects.update(turn_seconds=100)
    assert clock.until(bia.play("red-4")["turn_ends_at"]) == 100
    game = Game.objects.get()
    game.turn_seconds = 200
    game.save(update_fields=["turn_seconds"])
    assert clock.until(ana.play("red-2")["turn_ends_at"]) == 200


@pytest.mark.django_db
def test_the_cached_chat_is_the_stored_one_through_a_full_page_and_a_hidden_message(table, settings, ana, mod):
    from games.models import Message

    settings.RATE_LIMITS = False
    table("red-1 red-2 red-3", "red-4 red-6 red-8")
    for number in range(34):
        if number == 32:
            assert "Done:" in mod.do("hide", f"games/message/{Message.objects.last().pk}")
        assert ana.post("chat", text=str(number)) == ana.view()


@pytest.mark.django_db
def test_an_action_called_inside_the_lock_is_not_undone_by_it(table, ana, bia):
    from games.tables.writing.locking import locked

    with locked(table("red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0)):
        ana.play("red-1")
    assert bia.play("red-4")["top"] == "red-4"


@pytest.mark.django_db
def test_a_mute_that_comes_in_the_middle_of_a_read_does_not_outlast_its_lifting(table, ana, monkeypatch):
    from games.accounts.models import FOR_GOOD

    table("red-1 red-2 red-3", "red-4 red-6 red-8")
    read_seats = store.read_seats
    with monkeypatch.context() as racing:
        racing.setattr(
            store, "read_seats", lambda ids: rigging.set_user("Ana", muted_until=FOR_GOOD) or read_seats(ids)
        )
        assert ana.refusal("chat", text="oi") == (403, "muted")
    rigging.set_user("Ana", muted_until=None)
    assert ana.post("chat", text="oi")["chat"]
