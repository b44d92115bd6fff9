"""A group that plays its rounds in teams."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest

from games.engine.formats.table_settings import NewTable
from games.groups.seating import Seated, next_round, team_tables
from tests.support import rigging
from tests.support.groups import Circle

IN_PAIRS = {"seats": 4, "rules": {"teams": 2}}


def table(seats, teams):
    return NewTable.model_validate({"seats": seats, "rules": {"teams": teams}})


def rounds(people, settings, count, seed=0):
    past, dice = [], Random(seed)
    for _ in range(count):
        past.append(next_round(range(people), settings, past, [], dice))
    return past


def partners(tables):
    return [frozenset(pair) for each in tables for team in each.partners() for pair in combinations(team, 2)]


@pytest.mark.parametrize(
    ("people", "seats", "teams", "tables"),
    [
        (2, 4, 2, [(2, 2)]),
        (5, 4, 2, [(3, 2), (2, 2)]),
        (9, 4, 2, [(3, 2)] * 3),
        (4, 6, 3, [(4, 2)]),
        (5, 6, 3, [(5, 3)]),
        (10, 6, 3, [(6, 3), (4, 2)]),
        (10, 6, 2, [(6, 2), (4, 2)]),
    ],
)
def test_the_people_and_the_teams_of_each_table(people, seats, teams, tables):
    assert team_tables(people, table(seats, teams)) == tables


@pytest.mark.parametrize("teams", range(2, 6))
@pytest.mark.parametrize("seats", range(2, 11))
def test_everyone_is_seated_and_nobody_only_with_bots(seats, teams):
    for people in range(2, 120):
        tables = [
            Seated(list(range(count)), its_teams) for count, its_teams in team_tables(people, table(seats, teams))
        ]
        assert sum(len(each.people) for each in tables) == people
        assert min(len(each.people) for each in tables) >= 2
        assert max(len(each.people) + each.bots for each in tables) <= max(seats, 2 * teams)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("people", "seats"), [(3, 4), (4, 4), (5, 4), (6, 6), (7, 4), (8, 4), (9, 6), (14, 4), (10, 10)]
)
@pytest.mark.slow
def test_nobody_has_the_same_person_for_a_partner_twice_running(people, seats, seed):
    past = [
        {pair for pair in partners(tables) if None not in pair}
        for tables in rounds(people, table(seats, seats // 2), 12, seed)
    ]
    assert not any(one & following for one, following in pairwise(past))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("people", "seats"), [(3, 4), (4, 4), (5, 6), (7, 4), (9, 4)])
def test_partners_and_bots_go_round(people, seats, seed):
    times = Counter(
        pair for tables in rounds(people, table(seats, seats // 2), 2 * people, seed) for pair in partners(tables)
    )
    with_a_bot = [times[frozenset([person, None])] for person in range(people)]
    assert max(with_a_bot) - min(with_a_bot) <= 2
    assert sum(None not in pair for pair in times) >= 0.8 * people * (people - 1) / 2


def test_two_who_must_share_a_table_despite_a_block_are_never_partners():
    past, dice = [], Random(0)
    for _ in range(9):
        past.append(next_round(range(4), table(4, 2), past, [(1, 0)], dice))
        assert {0, 1} not in partners(past[-1])


@pytest.mark.django_db
def test_the_standings_are_each_persons(ana, bia, caio, duda):
    group = Circle(ana, bia, caio, duda, table=IN_PAIRS)
    for _ in range(3):
        [names] = group.deal()
        assert ana.view()["players"][ana.view()["host"]]["name"] == "Ana"
        rigging.lay_out(ana.game_id, dict.fromkeys(names, "red-1"), first="Ana")
        ana.play("red-1")
    assert group.table() == [("Ana", 30, 3, 3), ("Bia", 10, 3, 1), ("Caio", 10, 3, 1), ("Duda", 10, 3, 1)]
    assert "Partners change from round to round." in group.page().text


@pytest.mark.django_db
def test_a_bot_makes_up_the_last_pair_and_has_no_line(ana, bia, caio, clock):
    group = Circle(ana, bia, caio, table=IN_PAIRS)
    [names] = group.deal()
    assert names[3] == "Capivara"
    rigging.lay_out(ana.game_id, dict.fromkeys(names, "red-1"), first="Capivara")
    clock.run(3)
    assert group.table()[0] == (names[1], 10, 1, 1)
    assert len(group.table()) == 3
    assert ana.get(f"{group.path}/games")["items"][0]["points"] == [0, 10, 0, 0]
    assert f"{names[1]} and Capivara won" in group.page("games/").text


@pytest.mark.django_db
def test_the_groups_form_has_pairs_and_keeps_its_pace(ana, bia, caio, duda):
    group = Circle(ana, bia, caio, duda, table={"pace": "days", "seats": 6})
    ana.browser.post(f"{group.path}/settings/", {"group_name": "Os Silva", "kind": "pairs", "pace": "days", "seats": 6})
    [names] = group.deal()
    assert (len(names), ana.view()["rules"]["teams"], ana.view()["pace"]) == (4, 2, "days")
