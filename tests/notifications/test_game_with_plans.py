"""Four friends play a whole game with plans and slaps taken ahead. It begins on Monday 4 March at noon UTC."""

from email.utils import parsedate_to_datetime
from itertools import groupby

import pytest

from games.models import LoggedMove
from tests.support.players import cards, take_try
from tests.support.rigging import rig, verify_email

pytestmark = pytest.mark.django_db

TURN, OVER = "It is your turn", "The game is over"


def test_each_move_and_notification(clock, post_office, person, ana, bia, caio):
    duda = person("Duda")
    verify_email("Duda")
    hands = [
        "red-1 red-9 green-3 green-3 wild",
        "red-2 red-4 green-9 green-6 yellow-6",
        "green-9 green-2 red-6 blue-6 yellow-2",
        "red-2 green-4 green-5 yellow-3 blue-2",
    ]
    draw = "blue-7 blue-skip yellow-skip yellow-4"
    names = ["Ana", "Bia", "Caio", "Duda"]
    game_id = rig(names, hands, pace="days", slap_mode="ahead", draw=draw)
    ana.game_id = bia.game_id = caio.game_id = duda.game_id = game_id

    def on(day, time):
        clock.run_to(f"2030-03-{day:02}T{time}:00+00:00")

    def plan(player, *entries, **keys):
        player.post("plan", moves=[{"card": each} if isinstance(each, str) else each for each in entries], **keys)

    on(4, "12:30")
    take_try(duda, clock, 520)
    duda.post("orders", cut=True)
    plan(duda, "green-5", "green-4")
    on(4, "13:00")
    take_try(bia, clock, 450)
    plan(bia, "red-2", "green-9", "red-4")
    on(4, "15:00")
    take_try(ana, clock, 380)
    ana.play("red-1")
    plan(ana, "red-9", {"card": "green-3", "count": 2}, {"card": "wild", "color": "blue"})
    on(4, "19:00")
    take_try(caio, clock, 410)
    caio.play("green-9")
    plan(caio, "green-2", "blue-6", call_me=True)
    on(5, "09:00")
    assert caio.view()["awaited"] == [2]
    caio.play("red-6")
    on(6, "12:00")

    lines = []
    for (time, do), moves in groupby(LoggedMove.objects.all(), lambda move: (f"{move.at:%d %H:%M}", move.body["do"])):
        told = [" ".join([names[move.seat], *details(move.body)]) for move in moves if do != "close"]
        lines.append(f"{time} {do} {', '.join(sorted(told) if do == 'slap' else told)}".strip())
    assert lines == [
        "04 15:00 play Ana red-1, Bia red-2",
        "04 15:00 cut Duda red-2",
        "04 15:00 play Ana red-9",
        "04 15:00 slap Ana 380, Bia 450, Caio 450, Duda 520",  # Caio has yet to be asked, so has the middle time
        "04 15:00 play Bia green-9",
        "04 15:00 slap Ana 480, Bia 550, Caio 550, Duda 620",
        "04 19:00 play Caio green-9",
        "04 19:00 slap Ana 580, Bia 650, Caio 410, Duda 720",
        "04 19:00 play Duda green-5, Ana green-3 2, Bia green-6",  # Ana has one card now, so Caio is called
        "05 09:00 play Caio red-6",
        "05 09:00 draw Duda",
        "05 09:00 play Ana wild blue",
    ]
    assert ana.view()["winner"] == 0
    assert cards(ana.view()) == [0, 2, 3, 7]

    dates = [f"{parsedate_to_datetime(message['Date']):%d %H:%M}" for message in post_office.messages]
    assert sorted((date, *subject) for date, subject in zip(dates, post_office.subjects(), strict=True)) == [
        ("04 12:03", "ana", TURN),
        ("04 15:03", "caio", TURN),
        ("04 19:03", "caio", TURN),
        *[("05 09:00", name.lower(), OVER) for name in names],
    ]


def details(body):
    return [str(body[key]) for key in ("card", "count", "color", "ms") if key in body]
