import pytest

from games.history.queries import PAGE_LENGTH

pytestmark = pytest.mark.django_db


@pytest.fixture
def games(table, clock, ana, bia):
    """On 4 March Ana beats Bia in private; on the 5th she loses to Bia and Caio over days."""
    first = table("red-1", "red-2 red-3", public=False)
    ana.play("red-1")
    clock.run(86_400)
    second = table("red-1 red-2", "red-3", "red-4 red-6 red-8", turn=1, pace="days")
    bia.play("red-3")
    clock.run(0)
    return first, second


def test_history_is_filtered_and_keeps_private_games_private(games, ana, zeca):
    def listed(player, query):
        return [games.index(item["game"]) for item in player.get(f"/history?{query}")["items"]]

    assert listed(ana, "") == [1, 0]
    assert listed(ana, "outcome=won") == listed(ana, "until=2030-03-04") == listed(ana, "pace=live") == [0]
    assert listed(ana, "opponent=caio") == listed(ana, "since=2030-03-05") == listed(zeca, "player=Ana") == [1]
    lost = ana.get("/history")["items"][0]
    assert lost["players"] == ["Ana", "Bia", "Caio"]
    assert lost["winner"] == 1
    assert lost["outcome"] == "lost"
    assert lost["place"] == 2


def test_the_next_page_of_history_keeps_the_filter(table, clock, ana, bia):
    for _ in range(PAGE_LENGTH + 1):
        table("red-1", "red-2 red-3")
        ana.play("red-1")
    clock.run(0)
    first = bia.get("/history?player=Ana")
    second = bia.get(first["next"].removeprefix("/api/v1"))
    assert [item["outcome"] for item in second["items"]] == ["won"]
    assert second["next"] is None


@pytest.mark.parametrize(
    ("query", "status", "named"),
    [("opponent=Nobody", 404, "Nobody"), ("until=9999-12-31", 422, "until: "), ("outcome=x", 422, "outcome: ")],
)
def test_a_bad_filter_is_named(ana, query, status, named):
    answer = ana.request("GET", f"/history?{query}")
    assert answer.status_code == status
    assert named in answer.json()["message"]


def test_a_profile_and_the_leaderboard(games, ana):
    profile = ana.get("/players/bia")
    assert (profile["name"], profile["head_to_head"]) == ("Bia", {"games": 2, "ahead": 1, "behind": 1})
    assert [(row["pace"], row["games"], row["wins"]) for row in profile["standings"]] == [
        ("live", 1, 0),
        ("days", 1, 1),
    ]
    assert [row["name"] for row in ana.get("/leaderboard")] == ["Ana", "Bia"]
    assert ana.get("/leaderboard?pace=days")[0] == profile["standings"][1]


def test_history_takes_part_of_a_name_and_gives_the_preset_and_the_winning_card(games, ana):
    [past] = ana.get("/history?name=AI")["items"]
    assert (past["game"], past["preset"], past["winning_card"], past["series"]) == (
        games[1],
        "brazilian",
        "red-3",
        None,
    )
    assert ana.request("GET", "/history?name=%00").status_code == 422
