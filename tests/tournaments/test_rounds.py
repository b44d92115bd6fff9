"""From the check-in to the champion, when nothing goes wrong."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.groups.models import Member
from games.models import Game
from games.tournaments.models import Entrant
from games.tournaments.tasks import tend_tournaments
from tests.support import rigging
from tests.support.forms import squeezed
from tests.support.services import race
from tests.support.tournaments import Cup

pytestmark = pytest.mark.django_db

DAY = 86_400
PAIRS = {"rules": {"teams": 2}, "seats": 4}


def test_fourteen_people_get_a_champion_and_the_season_is_untouched(cup):
    night = cup(14, table={"seats": 6})
    opened = night.read()
    assert (opened["status"], opened["champions"], opened["rounds"]) == ("check_in", [], [])
    assert opened["plan"] == "14 people: 3 tables, the best 2 go on, about 25 minutes."
    heats = night.start()
    assert sorted(len(table["players"]) for table in heats) == [4, 5, 5]
    assert sorted(name for table in heats for name in table["players"]) == sorted(night.people)
    for table in heats:
        night.win_with(table, *["blue-1", *["green-1 green-2"] * 3][: len(table["players"]) - 1])
    assert [table["advanced"] for table in night.read()["rounds"][0]["tables"]] == [
        table["players"][:2] for table in heats
    ]
    [final] = night.tables()
    assert sorted(final["players"]) == sorted(name for table in heats for name in table["players"][:2])
    night.win_with(final, *(" ".join(["blue-1", "blue-2", "blue-3", "blue-4", "blue-5"][:n]) for n in range(1, 6)))
    ended = night.read()
    assert (ended["status"], ended["champions"]) == ("finished", final["players"][:1])
    assert night.places() == dict.fromkeys(night.people, 7) | {name: at for at, name in enumerate(final["players"], 1)}
    group = night.circle.read()
    assert (group["round"], {line["games"] for line in group["standings"]}) == (0, {0})


def test_a_tie_goes_to_the_fewer_points_and_then_to_the_lot(cup):
    night = cup(8, table={"seats": 4}, break_seconds=30)
    by_points, by_lot = night.start()
    night.win_with(by_points, "blue-8 wild", "blue-1 blue-2", "green-0 green-1 yellow-0")
    night.win_with(by_lot, "blue-1 blue-4", "blue-2 blue-3", "wild green-1")
    first, second = night.tables()
    assert first["advanced"] == [by_points["players"][0], by_points["players"][2]]
    assert [(line["points"], line["decided_by"]) for line in first["ranking"][1:]] == [
        (3, "points"),
        (58, "points"),
        (1, "place"),
    ]
    assert second["advanced"][1] in by_lot["players"][1:3]
    assert "2 cards, 5 points, by lot" in night.page().text


def test_the_break_lasts_as_long_as_was_asked_and_the_worker_deals(cup, tend):
    night = cup(4, table={"seats": 2, "turn_seconds": 600}, break_seconds=30, consolation=False)
    night.start()
    night.play_a_round()
    tend()
    tend(29)
    assert Game.objects.count() == 2
    assert '<b data-seconds="1">' in squeezed(night.page().text)
    tend(1)
    assert Game.objects.count() == 3
    assert [table["consolation"] for table in night.read()["rounds"][1]["tables"]] == [False]


@pytest.mark.slow
def test_those_who_are_out_play_on_for_fun_game_after_game(cup, tend):
    night = cup(6, table={"seats": 3, "turn_seconds": 600}, advance=1)
    losers = [name for table in night.start() for name in table["players"][1:]]
    night.play_a_round()
    for_fun = night.tables(consolation=True)
    assert sorted(name for table in for_fun for name in table["players"]) == sorted(losers)
    assert not Game.objects.get(pk=for_fun[0]["game"]).rated
    night.win_with(for_fun[0], "blue-1")
    tend()
    tend(20)
    again = night.tables(consolation=True)[0]
    assert (again["players"], again["advanced"]) == (for_fun[0]["players"], [])
    assert again["game"] > for_fun[0]["game"]
    assert night.play_out()["status"] == "finished"  # it waits for no game for fun
    assert Game.objects.get(pk=again["game"]).status == "playing"
    night.finish(again)
    tend(60)
    assert Game.objects.latest("pk").pk == again["game"]


def test_the_only_one_who_is_out_plays_against_bots(cup):
    night = cup(5, table={"seats": 4}, advance=3)
    night.start()
    small, large = sorted(night.tables(), key=lambda table: len(table["players"]))
    night.post("leave", night.people[small["players"][1]])
    night.win_with(large, "blue-1", "blue-2 blue-3")
    [for_fun] = night.tables(consolation=True)
    seats = night.organiser.get(f"/games/{for_fun['game']}")["players"]
    assert [seat["name"] for seat in seats if not seat["bot"]] == for_fun["players"] == large["players"][2:]
    assert len(seats) == 3


@pytest.mark.slow
def test_partners_stay_together_an_odd_pair_has_a_bye_and_an_odd_player_a_bot(cup, ana):
    night = cup(9, table=PAIRS, consolation=False)
    night.post("join", partner="P3")
    assert night.refusal("join", partner="Nobody") == (409, "not_checked_in")
    night.start()
    partners = {player["name"]: player["partner"] for player in night.read()["players"]}
    assert partners["Ana"] == "P3"
    assert list(partners.values()).count(None) == 1
    byes = []
    while night.read()["status"] == "running":
        byes += night.read()["rounds"][-1]["byes"]
        for table in night.tables():
            seats = ana.get(f"/games/{table['game']}")["players"]
            assert [seat["team"] for seat in seats] == [0, 1, 0, 1]
            for seat, opposite in zip(seats, seats[2:] + seats[:2], strict=True):
                assert seat["bot"] or partners[seat["name"]] == (None if opposite["bot"] else opposite["name"])
            hands = {seat["name"]: f"blue-{at} green-{at}" for at, seat in enumerate(seats)}
            rigging.lay_out(table["game"], hands | {seats[0]["name"]: "red-1"}, seats[0]["name"])
            night.people[seats[0]["name"]].play("red-1")
    ended = night.read()
    assert [len(each["tables"]) for each in ended["rounds"]] == [2, 1, 1]
    assert len(byes) == len(set(byes)) >= 3
    assert set(ended["champions"]) == {seats[0]["name"], partners[seats[0]["name"]]} - {None}
    assert all(night.places()[name] == night.places()[partner or name] for name, partner in partners.items())


@pytest.mark.slow
def test_over_days_everyone_is_told_what_they_need(post_office, ana, bia, caio, duda, tend):
    rigging.verify_email("Duda")

    def told():
        tend(15 * 60)
        said = [(name, text) for (name, _), text in zip(post_office.subjects(), post_office.messages, strict=True)]
        post_office.raw.clear()
        return lambda words: sorted(name.title() for name, text in said if words in text.get_content())

    night = Cup(ana, table={"seats": 2, "pace": "days", "turn_seconds": 7 * DAY}, consolation=False)
    night.circle.admit(bia, caio, duda)
    night.post("cancel")
    night = Cup(ana, bia, circle=night.circle, table={"seats": 2, "pace": "days"}, consolation=False)
    assert told()("Check in to play.") == ["Caio", "Duda"]
    night.post("join", caio)
    night.post("join", duda)
    heats = night.start()
    assert set(told()("/games/")) >= {"Bia", "Caio", "Duda"}
    night.finish(heats[0])
    who = told()
    assert (who("You go on to the next round."), who("You are out of the tournament.")) == (
        heats[0]["players"][:1],
        heats[0]["players"][1:],
    )
    [champion] = night.play_out()["champions"]
    assert told()(f"The trophy goes to {champion}.") == ["Ana", "Bia", "Caio", "Duda"]


def test_over_days_nobody_is_asked_to_wait_on_the_page_and_a_pair_is_named_as_one(
    post_office, ana, bia, caio, duda, tend
):
    night = Cup(ana, bia, caio, duda, table={"pace": "days", "rules": {"teams": 2}})
    assert "You are in! You need not wait here" in night.page(bia).text
    night.win_with(night.start()[0], "blue-1", "blue-2", "blue-3")
    tend(15 * 60)
    one, other = night.read()["champions"]
    told = "".join(message.get_content() for message in post_office.messages)
    assert f"The trophy goes to {one} and {other}." in told or f"The trophy goes to {other} and {one}." in told


def test_the_trophy_is_on_the_groups_page_and_the_winners_profile(ana, bia, zeca):
    night = Cup(ana, bia, name="<b>Copa</b> do Natal")
    night.finish(night.start()[0], "Bia")
    assert night.read()["champions"] == ["Bia"]
    assert night.page().context["message"].splitlines() == [
        "🏆 UNO · Os Silva · <b>Copa</b> do Natal",
        "🥇 Bia",
        "🥈 Ana",
    ]
    profile = f"/players/{User.named('Bia').pk}/"
    for page in (night.circle.page(), ana.browser.get(profile), night.page()):
        assert "&lt;b&gt;Copa&lt;/b&gt; do Natal" in page.text
        assert "<b>Copa" not in page.text
    outside = zeca.browser.get(profile).text
    assert 'id="trophies"' in outside
    assert "Copa" not in outside
    assert [each["tournament"] for each in ana.get("/players/Bia/trophies")] == [night.id]
    assert [(each["tournament"], each["name"]) for each in zeca.get("/players/Bia/trophies")] == [(None, None)]
    assert ana.get("/players/Ana/trophies") == []
    assert bia.browser.get("/settings/data.json").json()["tournaments"][0]["place"] == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_racing_calls_deal_each_round_once(cup):
    night = cup(8, table={"seats": 2}, consolation=False)
    race(*[lambda: night.post("start")] * 3)
    assert Game.objects.count() == 4
    night.play_a_round()
    race(night.read, night.read, tend_tournaments, tend_tournaments)
    assert Game.objects.count() == 6
    assert len(night.read()["rounds"]) == 2


def crowded(ana, clock, size, prefix):
    night = Cup(ana, table={"seats": 6, "turn_seconds": 600}, consolation=False)
    users = User.objects.bulk_create(User(username=f"{prefix}{n}", name_key=f"{prefix}{n}") for n in range(size - 1))
    Member.objects.bulk_create(Member(group_id=night.circle.id, user=user, joined_at=clock.now()) for user in users)
    Entrant.objects.bulk_create(Entrant(tournament_id=night.id, user=user, side=user.pk) for user in users)
    return night


def queries_of(call):
    connection.queries_log.clear()
    with CaptureQueriesContext(connection) as made:
        call()
    return len(made)


@pytest.mark.slow
def test_five_hundred_people_cost_queries_for_each_table_only_to_deal(ana, clock):
    costs = []
    for size, prefix in ((30, "a"), (500, "b")):
        night = crowded(ana, clock, size, prefix)
        to_deal = queries_of(lambda night=night: night.post("start")) / len(tables := night.tables())
        rigging.abandon(tables[0]["game"])
        costs.append((to_deal, queries_of(tend_tournaments), queries_of(night.read), queries_of(night.page)))
    assert all(large <= small for small, large in zip(*costs, strict=True)), costs
    assert len(night.page().text) < 60_000
    while night.read()["status"] == "running":
        rigging.abandon(*(table["game"] for table in night.tables() if not table["advanced"]))
    assert [len(each["tables"]) for each in night.read()["rounds"]] == [84, 28, 10, 4, 2, 1]
    assert sorted(set(night.places().values())) == [1, 2, 3, 4, 5, 9, 21, 57, 169]
