"""Four friends over two weeks. It begins on Monday 4 March at noon UTC, and a turn lasts a day."""

from email.utils import parsedate_to_datetime

import pytest

from tests.support.rigging import rig, set_user, verify_email

pytestmark = pytest.mark.django_db

TURN, HURRY, TIMEOUT, OVER = "It is your turn", "Your time is running out", "You ran out of time", "The game is over"


def test_who_is_told_what_and_when(clock, post_office, person, ana, bia, caio):
    duda = person("Duda")
    verify_email("Duda")
    set_user("Bia", time_zone="America/Sao_Paulo")  # asleep from 01:00 to 11:00 UTC
    set_user("Duda", notifications_off=["email.hurry"])
    hands = [
        "red-1 red-2 red-3 red-4",
        "red-1 red-2 red-3 red-4 red-6",
        "red-6 red-8 yellow-1 yellow-2 yellow-3",
        "red-5 red-8 wild wild green-1",
    ]
    rules = {"cut": False, "pairs": False}
    game_id = rig(["Ana", "Bia", "Caio", "Duda"], hands, pace="days", rules=rules, draw="blue-skip " * 2)
    ana.game_id = bia.game_id = caio.game_id = duda.game_id = game_id

    def on(day, time):
        clock.run_to(f"2030-03-{day:02}T{time}:00+00:00")

    on(5, "02:00")
    ana.play("red-1")  # in Bia's night
    on(5, "15:00")
    bia.play("red-1")
    on(7, "11:00")  # Caio has timed out once
    duda.play("red-5")
    on(7, "11:01")
    ana.play("red-2")  # too soon for an email
    on(7, "12:00")
    bia.browser.post("/settings/vacation/", {"days": 7})
    on(14, "18:00")
    bia.play("red-2")
    on(15, "20:00")  # Caio has timed out again, and is away
    duda.play("red-8")
    on(16, "12:00")
    ana.play("red-3", uno=True)
    on(16, "13:00")
    bia.play("red-3")
    on(17, "09:00")  # the stand-in has played for Caio
    assert [seat["cards"] for seat in caio.view()["players"]] == [1, 2, 6, 3]
    assert not caio.post("back")["players"][2]["away"]
    duda.play("wild", color="red")  # which leaves Ana a forced, winning move
    on(18, "12:00")
    assert ana.view()["winner"] == 0

    told = {}
    for (name, kind), message in zip(post_office.subjects(), post_office.messages, strict=True):
        told.setdefault(name, []).append((f"{parsedate_to_datetime(message['Date']):%d %H:%M}", kind))
    assert told == {
        "ana": [("04 12:03", TURN), ("15 20:03", TURN), ("17 09:00", OVER)],
        "bia": [("05 11:00", TURN), ("07 11:04", TURN), ("16 12:03", TURN), ("17 11:00", OVER)],
        "caio": [
            *[("05 15:03", TURN), ("06 10:12", HURRY), ("06 15:00", TIMEOUT)],
            *[("14 18:03", TURN), ("15 13:12", HURRY), ("15 18:00", TIMEOUT)],
            ("17 09:00", OVER),
        ],
        "duda": [("06 15:03", TURN), ("15 18:03", TURN), ("16 13:03", TURN), ("17 09:00", OVER)],
    }
