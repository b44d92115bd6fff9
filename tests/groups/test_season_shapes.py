"""A season of so many rounds, dealt every week, that ends in a knock-out."""

from datetime import UTC, datetime

import pytest

from games.groups.models import Season
from games.groups.tasks import tend_groups
from games.groups.weekly import Weekly
from games.models import Game
from games.tournaments.tasks import tend_tournaments
from tests.support import rigging
from tests.support.forms import TABLE_FORM, squeezed
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db

DAY = 86_400
FRIDAYS = {"day": "friday", "time": "19:30", "time_zone": "America/New_York"}


def test_a_season_ends_after_its_rounds_and_the_next_is_like_it(family, ana, bia):
    family.post("settings", season_rounds=2)
    family.play_a_round(bia)
    assert [family.read()["season"][key] for key in ("number", "rounds", "rounds_played")] == [1, 2, 1]
    assert family.refusal("settings", season_rounds=1) == (422, "malformed")
    family.play_a_round(bia)
    assert [family.read()["season"][key] for key in ("number", "rounds", "rounds_played")] == [2, 2, 0]
    assert ana.get(f"{family.path}/seasons/1")["champions"] == ["Bia"]


@pytest.mark.parametrize(
    ("weekly", "after", "comes"),
    [
        (FRIDAYS, "2030-03-08T00:30", "2030-03-09T00:30"),
        (FRIDAYS, "2030-03-09T00:30", "2030-03-15T23:30"),  # the clocks went forward on the 10th
        (FRIDAYS, "2030-11-01T23:30", "2030-11-09T00:30"),
        (FRIDAYS | {"day": "sunday", "time": "02:30"}, "2030-03-09T00:00", "2030-03-10T07:30"),  # skipped
        (FRIDAYS | {"day": "sunday", "time": "02:30"}, "2030-03-10T07:30", "2030-03-17T06:30"),
        (FRIDAYS | {"day": "sunday", "time": "01:30"}, "2030-11-02T00:00", "2030-11-03T05:30"),  # repeated
        (FRIDAYS | {"day": "sunday", "time": "01:30"}, "2030-11-03T05:30", "2030-11-10T06:30"),
    ],
)
def test_the_weekly_time_keeps_to_the_wall_clock(weekly, after, comes):
    after, comes = (datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (after, comes))
    assert Weekly(**weekly).next_after(after) == comes


def test_it_deals_every_week_and_makes_up_no_week_that_was_missed(ana, bia, clock):
    group = Circle(ana, bia)
    assert group.post("settings", weekly=FRIDAYS)["round_at"] == "2030-03-09T00:30:00+00:00"
    for dealt, late, following in ((1, 0, "03-15T23:30"), (2, 15 * DAY, "04-05T23:30")):
        clock.skip(clock.until(group.read()["round_at"]) + late)
        tend_groups()
        tend_groups()
        assert (Game.objects.count(), group.read()["round_at"]) == (dealt, f"2030-{following}:00+00:00")
        bia.post(f"/games/{Game.objects.latest('pk').pk}/moves", do="resign")
    assert group.post("settings", weekly=None)["round_at"] is None


def test_the_pages_set_a_week_skip_one_and_stop(family, ana):
    rigging.set_user("Ana", time_zone="America/New_York")
    page = f"{family.path}/time/"
    ana.browser.post(page, {"starts_at": "2030-03-08T19:30", "every_week": "on"})
    assert family.read()["weekly"] == FRIDAYS
    ana.browser.post(page, {"skip": "1"})
    assert family.read()["round_at"] == "2030-03-15T23:30:00+00:00"
    ana.browser.post(page, {"off": "1"})
    assert [family.read()[key] for key in ("weekly", "round_at")] == [None, None]
    form = TABLE_FORM | {"group_name": "Os Silva", "season_rounds": 8, "season_knockout": 4}
    ana.browser.post(f"{family.path}/settings/", form)
    assert [family.read()["season"][key] for key in ("rounds", "knockout")] == [8, 4]


@pytest.mark.parametrize("wrong", [{"day": "sexta"}, {"time": "24:00"}, {"time_zone": "../etc"}])
def test_a_wrong_weekly_time_is_refused(family, wrong):
    assert family.refusal("settings", weekly=FRIDAYS | wrong) == (422, "malformed")


@pytest.fixture
def level(family, bia, caio):
    """Plays a season that leaves Bia and Caio level, and returns the address of its knock-out."""

    def play(**table):
        family.post("settings", season_rounds=2, season_knockout=2, table=table)
        family.play_a_round(bia)
        family.play_a_round(caio)
        tend_groups()
        tend_tournaments()
        tend_tournaments()
        [knockout] = bia.get(f"{family.path}/tournaments")
        return f"/tournaments/{knockout['id']}"

    return play


@pytest.mark.parametrize("pace", ["live", "days"])
@pytest.mark.slow
def test_a_knock_out_gives_a_level_season_one_champion(post_office, family, level, ana, bia, caio, clock, pace):
    knockout, season = level(pace=pace), f"{family.path}/seasons/1"
    assert ana.get(season)["champions"] == []
    if pace == "live":
        assert ana.refusal(f"{knockout}/join") == (409, "not_qualified")
        ana.post(f"{knockout}/start")
    [final] = ana.get(knockout)["rounds"][0]["tables"]
    assert sorted(final["players"]) == ["Bia", "Caio"]
    bia.post(f"/games/{final['game']}/moves", do="resign")
    tend_tournaments()
    assert ana.get(season)["champions"] == ["Caio"]
    assert "Champion of Season 1: </a> <b>Caio</b>" in squeezed(family.page().text)
    assert {line["games"] for line in family.read()["standings"]} == {0}
    clock.run(1)
    assert sum("Season 1 goes to" in each.get_content() for each in post_office.messages) == 3
    assert sum("Season 1 goes to Caio." in each.get_content() for each in post_office.messages) == 3


def test_the_standings_decide_if_it_is_cancelled(family, level, ana):
    ana.post(f"{level()}/cancel")
    assert ana.get(f"{family.path}/seasons/1")["champions"] == ["Bia", "Caio"]


def test_the_rounds_of_older_seasons_are_counted(family, clock):
    for rounds in (2, 1):
        for _ in range(rounds):
            clock.skip(1)
            family.play_a_round()
        family.post("seasons/end")
    Season.objects.update(rounds_played=0)
    rigging.run_its_python("groups", "0010_count_rounds_played")
    assert list(Season.objects.order_by("number").values_list("rounds_played", flat=True)) == [2, 1, 0]
