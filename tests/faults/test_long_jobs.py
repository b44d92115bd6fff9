"""A long job is many short transactions, between which any table can move."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from games.accounts.adapter import QueuedHasher
from games.accounts.models import FOR_GOOD, User
from games.history import tasks
from games.history.ratings import Ledger
from games.history.tasks import enter_ended_games, rebuild
from games.models import Game, LoggedMove, Notification, PendingGameUpdate, Player, Result, Standing
from games.notifications.outbox import deliver
from games.profiles import game_updates
from games.profiles.closing import close_account
from games.profiles.services import take_vacation
from games.site.tasks import finish_game_updates
from games.tables import pushes
from games.tables.tasks import meet_days_deadlines, sweep
from tests.support import rigging
from tests.support.services import race

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def annul(game_id):
    """With no audit entry, which SQLite would refuse to clear after the test."""
    Game.objects.filter(pk=game_id).update(annulled=True, to_enter=True)


def meanwhile(monkeypatch, owner, name, look):
    """Each time that the function is about to run, `look` runs on another connection. Returns what it saw."""
    seen, real = [], getattr(owner, name)

    def watched(*arguments):
        seen.extend(race(look))
        return real(*arguments)

    monkeypatch.setattr(owner, name, watched)
    return seen


@pytest.mark.parametrize("job", ["annul", "rebuild_ratings"])
def test_a_recount_counts_outside_the_write_lock(table, clock, ana, monkeypatch, job):
    games = []
    for _ in range(3):
        games.append(table("red-1", "red-2"))
        ana.play("red-1")
    clock.run(0)
    table(*HANDS)
    monkeypatch.setattr(tasks, "BATCH", 2)

    def write():
        Standing.objects.update(games=F("games"))
        return ana.request("POST", "chat", {"text": "hi"}).status_code

    answers = meanwhile(monkeypatch, Ledger, "enter", write)
    if job == "annul":
        annul(games[0])
        clock.run(0)
    else:
        call_command(job)
    assert answers == [200] * 3
    assert Standing.objects.get(user=User.named("Ana")).wins == (2 if job == "annul" else 3)


def test_a_recount_that_dies_halfway_is_done_again(table, clock, ana, monkeypatch):
    for _ in range(2):
        game_id = table("red-1", "red-2")
        ana.play("red-1")
    clock.run(0)
    annul(game_id - 1)
    with monkeypatch.context() as crash:
        crash.setattr(tasks, "_replace", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            enter_ended_games()
    clock.run(0)
    standing, result = Standing.objects.get(user=User.named("Ana")), Result.objects.get(game=game_id, place=1)
    assert (standing.wins, standing.rating) == (1, 1500 + result.rating_change)


JOBS = {"vacation": lambda user: take_vacation(user, 2), "closing": close_account}


@pytest.mark.parametrize("job", JOBS)
def test_each_game_of_a_player_is_changed_in_a_transaction_of_its_own(table, monkeypatch, job):
    for _ in range(3):
        table(*HANDS, pace="days")
    left = meanwhile(monkeypatch, game_updates, "_apply", PendingGameUpdate.objects.count)
    JOBS[job](User.named("Ana"))
    assert left == [3, 2, 1]
    assert PendingGameUpdate.objects.count() == 0


@pytest.mark.parametrize("job", JOBS)
def test_a_worker_finishes_what_a_crash_left(table, clock, monkeypatch, job):
    table(*HANDS, pace="days")
    before = Game.objects.get().deadline
    with monkeypatch.context() as crash:
        crash.setattr(game_updates, "finish", lambda user: None)
        JOBS[job](User.named("Ana"))
    assert Game.objects.get().deadline == before
    clock.skip(11)
    finish_game_updates()
    if job == "vacation":
        assert Game.objects.get().deadline > before + timedelta(days=1)
    else:
        assert Game.objects.get().winner == 1
        assert User.named("Ana") is None


@pytest.mark.parametrize("act", ["join", "block", "open", "be blocked", "be invited"])
def test_whatever_races_a_closing_leaves_no_error_and_no_orphan_seat(person, bia, act):
    for attempt in range(6):
        leaver = person(f"Leaver{attempt}")
        user, leaver.game_id = User.named(leaver.name), bia.open_table(seats=2, start_when_full=True)["id"]
        request = {
            "join": lambda who=leaver: who.request("POST", "join"),
            "block": lambda who=leaver: who.browser.post(f"/block/{User.named('Bia').pk}/"),
            "open": lambda who=leaver: who.request("POST", "/games"),
            "be blocked": lambda user=user: bia.browser.post(f"/block/{user.pk}/"),
            "be invited": lambda user=user: bia.request("POST", "invite", {"name": user.username}),
        }[act]
        answer, _ = race(request, lambda user=user, wait=attempt / 200: time.sleep(wait) or close_account(user))
        assert answer.status_code < 500
        assert not User.objects.filter(pk=user.pk).exists()
        assert not Player.objects.filter(user=None, bot="", ended=False).exists()


@pytest.mark.parametrize(
    ("page", "fields"),
    [
        ("/settings/", {}),
        ("/settings/tokens/", {"name": "Mine"}),
        ("/accounts/email/", {"email": "ana@example.org", "action_add": ""}),
        ("/games/against-bots/", {}),
    ],
)
def test_an_account_that_is_closed_under_a_request_gives_no_error(ana, monkeypatch, page, fields):
    meanwhile(monkeypatch, timezone, "override", lambda: close_account(User.named("Ana")))
    assert ana.browser.post(page, fields).status_code == 302


def test_a_new_password_does_not_undo_a_ban_that_came_while_it_was_hashed(ana, monkeypatch):
    ana.browser.cookies["sessionid"] = rigging.give_password("Ana", "old password")
    meanwhile(monkeypatch, User, "set_password", lambda: rigging.set_user("Ana", banned_until=FOR_GOOD))
    new = dict.fromkeys(["password1", "password2"], "tapa no monte")
    ana.browser.post("/accounts/password/change/", {"oldpassword": "old password", **new})
    assert User.named("Ana").check_password("tapa no monte")
    assert User.named("Ana").is_banned


def test_an_interrupted_rebuild_leaves_no_game_out(table, clock, ana, monkeypatch):
    table("red-1", "red-2")
    ana.play("red-1")
    with monkeypatch.context() as crash:
        crash.setattr(tasks, "_count_again", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            rebuild()
    clock.run(0)
    assert Result.objects.count() == 2


def test_a_crowd_hashes_one_password_at_a_time(monkeypatch):
    hashing, crowds = set(), []

    def encode(self, *arguments):
        hashing.add(threading.get_ident())
        time.sleep(0.02)
        crowds.append(len(hashing))
        hashing.remove(threading.get_ident())

    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", encode)
    with ThreadPoolExecutor(8) as crowd:
        list(crowd.map(lambda _: QueuedHasher().encode("password", "salt"), range(8)))
    assert crowds == [1] * 8


def test_a_backlog_over_days_is_one_task_and_a_late_wake_is_not_sent_at_every_sweep(table, clock, monkeypatch):
    for _ in range(12):
        table(*HANDS, pace="days", turn_seconds=60, forced=False)
    live = table(*HANDS, turn_seconds=60)
    wakes = []
    monkeypatch.setattr(pushes, "wake_worker", lambda game_id, at: wakes.append(game_id))
    monkeypatch.setattr(pushes, "wake_for_days", lambda at: wakes.append("days"))
    for seconds in (61, 2):
        clock.skip(seconds)
        sweep()
    assert wakes == [live, "days", "days"]
    meet_days_deadlines()
    assert LoggedMove.objects.count() == LoggedMove.objects.filter(game__pace="days").count() == 12


def test_a_worker_that_is_asked_to_stop_leaves_its_backlog(table, clock, monkeypatch):
    table(*HANDS, pace="days", turn_seconds=600, forced=False)
    clock.skip(601)
    waiting = Notification.objects.count()
    monkeypatch.setattr("celery.worker.state.should_stop", 0)
    deliver("email")
    meet_days_deadlines()
    assert LoggedMove.objects.count() == 0
    assert Notification.objects.count() == waiting
