import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.groups.models import Group
from games.groups.tasks import tend_groups
from games.tables.writing.locking import locked
from tests.support import rigging
from tests.support.forms import squeezed
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db

DAY = 86_400


def finish(group, hands, winner):
    """Deals a round of one table with these hands, and `winner` plays their red 1."""
    group.deal()
    rigging.lay_out(winner.game_id, hands | {winner.name: "red-1"}, first=winner.name)
    winner.play("red-1")


def test_points_worked_out_by_hand(person, ana, bia, caio, zeca):
    duda, edu = person("Duda"), person("Edu")
    group = Circle(ana, bia, caio, zeca, duda, edu, table={"seats": 6})
    [names] = group.deal()
    hands = {"Ana": "red-1", "Bia": "blue-1", "Caio": "blue-2 blue-3", "Zeca": "blue-4 blue-5"}
    rigging.lay_out(ana.game_id, hands | {"Duda": "green-1", "Edu": "green-2"}, first="Ana")
    duda.move("resign")
    rigging.send_away(ana.game_id, names.index("Edu"))
    ana.play("red-1")
    points = {"Ana": 10, "Bia": 4, "Caio": 2, "Zeca": 2, "Duda": 0, "Edu": 0}
    assert [(line["name"], line["points"]) for line in group.read()["standings"]] == list(points.items())
    assert [line["rank"] for line in group.read()["standings"]] == [1, 2, 3, 3, 5, 5]
    [game] = ana.get(f"{group.path}/games")["items"]
    assert dict(zip(game["players"], game["points"], strict=True)) == points


def test_form_is_the_last_five_games(family, ana, bia, clock):
    for winner in (bia, ana, ana, bia, ana, ana):
        clock.skip(1)
        family.play_a_round(winner)
    assert family.table() == [("Ana", 40, 6, 4), ("Bia", 20, 6, 2), ("Caio", 0, 6, 0)]
    assert family.read()["standings"][0]["form"] == [10, 10, 0, 10, 10]


@pytest.mark.parametrize("counted_first", [True, False])
def test_an_annulled_game_leaves_the_standings(family, mod, ana, bia, counted_first):
    family.play_a_round(ana)
    family.play_a_round(bia)
    if counted_first:
        assert ("Bia", 10, 2, 1) in family.table()
    mod.do("annul", f"games/game/{bia.game_id}")
    assert family.table() == [("Ana", 10, 1, 1), ("Bia", 0, 1, 0), ("Caio", 0, 1, 0)]
    assert "Annulled" in family.page("games/").text


def test_neither_an_abandoned_game_nor_a_rematch_counts(family, ana, bia, caio):
    family.deal()
    with locked(ana.game_id) as table:
        table.end("abandoned")
    for player in (ana, bia, caio):
        again = player.post("rematch")["id"]
    for player in (bia, caio):
        player.post(f"/games/{again}/moves", do="resign")
    assert family.table() == [("Ana", 0, 0, 0), ("Bia", 0, 0, 0), ("Caio", 0, 0, 0)]


def test_a_season_ends_by_hand_and_a_running_game_counts_in_the_next(post_office, family, ana, bia, caio, clock):
    assert family.refusal("seasons/end") == (409, "empty_season")
    finish(family, {"Ana": "blue-1", "Caio": "blue-2 blue-3"}, bia)
    family.deal()
    ended = family.post("seasons/end", number=1)
    assert family.post("seasons/end", number=1) == ended
    assert ended["champions"] == ["Bia"]
    ana.move("resign")
    bia.move("resign")
    assert family.table()[0] == ("Caio", 10, 1, 1)
    assert ana.get(f"{family.path}/seasons/1") == ended
    assert "Champion of Season 1: </a> <b>Bia</b>" in squeezed(family.page().text)
    clock.run(1)
    assert sorted(post_office.subjects()) == [(name, "A season has ended") for name in ("ana", "bia", "caio")]
    assert "Season 1 goes to Bia." in post_office.messages[0].get_content()


def test_one_ends_on_its_date_however_late_the_worker_is(family, ana, bia, caio, clock):
    ends_at = (clock.now() + timedelta(days=1)).isoformat()
    family.post("settings", season_ends_at=ends_at, table={"pace": "days", "turn_seconds": 7 * DAY})
    family.play_a_round(ana)
    family.play_a_round(bia)
    family.deal()
    clock.skip(DAY + 1)
    ana.move("resign")
    bia.move("resign")
    tend_groups()
    assert Group.objects.get().seasons.count() == 2
    first = ana.get(f"{family.path}/seasons/1")
    assert (first["champions"], first["ended_at"]) == (["Ana", "Bia"], ends_at)
    assert family.table()[0] == ("Caio", 10, 1, 1)


def test_the_last_day_is_the_organisers_own(family, ana):
    rigging.set_user("Ana", time_zone="America/Sao_Paulo")
    form = {"group_name": "Nova", "pace": "live", "live_turn": 60, "days_turn": DAY, "seats": 3, "slap": "on"}
    page = f"{family.path}/settings/"
    assert "Choose a day from today" in ana.browser.post(page, form | {"last_day": "2030-03-03"}).text
    ana.browser.post(page, form | {"last_day": "2030-03-31"})
    group = family.read()
    assert group["season"]["ends_at"] == "2030-04-01T03:00:00+00:00"
    assert group["name"] == "Nova"
    assert group["table"]["turn_seconds"] == 60
    assert group["table"]["rules"]["cut"] is False
    assert 'value="2030-03-31"' in ana.browser.get(page).text


def test_names_stay_text_in_the_file_the_message_and_the_page(person, ana):
    names = ["-2+3", "+Bia", "007", "João D'Ávila"]
    people = [person(name) for name in names]
    group = Circle(ana, *people, name="<b>=Silva</b> & co", table={"seats": 5})
    group.play_a_round(people[3])
    rows = list(csv.reader(io.StringIO(group.page("seasons/1/standings.csv").content.decode("utf-8-sig"))))
    assert rows[:2] == [["Place", "Name", "Points", "Games", "Wins"], ["1", "João D'Ávila", "10", "1", "1"]]
    assert sorted(row[1] for row in rows[2:]) == ["'+Bia", "'-2+3", "'007", "Ana"]
    page = group.page("seasons/1/")
    assert page.context["message"].splitlines()[:2] == [
        "UNO · <b>=Silva</b> & co · Season 1",
        "🥇 João D'Ávila: 10 points",
    ]
    assert "<b>=Silva" not in page.text + group.page().text


@pytest.mark.slow
def test_the_page_makes_as_many_queries_for_a_large_group_as_for_a_small_one(person, ana, bia):
    def queries(group, rounds):
        for _ in range(rounds):
            group.play_a_round()
        group.deal()
        group.page()
        with CaptureQueriesContext(connection) as made:
            page = group.page()
        return len(made), page.context

    few, _ = queries(Circle(ana, bia), 1)
    many, shown = queries(Circle(ana, *(person(f"P{number}") for number in range(25)), table={"seats": 2}), 2)
    assert many == few
    assert len(shown["ranked"]) <= 9
    assert "Ana" in [step.name for step in shown["ranked"]]


@pytest.mark.slow
def test_past_games_come_in_pages(person, ana):
    group = Circle(ana, *(person(f"P{number}") for number in range(13)), table={"seats": 2})
    for _ in range(3):
        group.play_a_round()
    first = ana.get(f"{group.path}/games")
    rest = ana.get(first["next"].removeprefix("/api/v1"))
    assert [game["round"] for game in first["items"] + rest["items"]] == [3] * 7 + [2] * 7 + [1] * 7
    assert rest["next"] is None
