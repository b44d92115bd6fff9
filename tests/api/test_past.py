"""Events since a version, history and figures."""

import pytest

from games.reads import happenings, history

pytestmark = pytest.mark.django_db


def test_events_since_a_version_are_as_the_seat_saw_them(table, ana, bia, zeca):
    table("red-1 red-2", "green-3 green-4", cut_seconds=0)
    since = ana.play("red-1")["version"]
    ana.post("chat", text="your go")
    last = bia.move("draw")["version"]

    hers = bia.get(f"events?since={since}")
    (draw,) = hers["moves"]
    assert hers["version"] == last
    assert hers["next"] is None
    assert [line["text"] for line in hers["chat"]] == ["your go"]
    assert draw["number"] == 2
    assert draw["version"] == last
    assert draw["events"][0]["cards"] == ["blue-1"]
    for other in (ana, zeca):
        assert [move["number"] for move in other.get("events")["moves"]] == [1, 2]
        assert "blue-1" not in other.request("GET", "events").text
    for since in (last, 10**30):
        assert bia.get(f"events?since={since}") == {"version": last, "moves": [], "chat": [], "notes": [], "next": None}


def test_pages_of_events_leave_nothing_out_and_repeat_nothing(table, ana, bia, monkeypatch):
    table("red-1 red-2 red-6", "red-3 red-4 red-8", cut_seconds=0, public=False)
    for player, card in [(ana, "red-1"), (bia, "red-3"), (ana, "red-2")]:
        player.play(card)
        player.post("chat", text=card)
    ana.post("pause")
    whole = ana.get("events")
    monkeypatch.setattr(happenings, "VERSIONS_IN_A_PAGE", 3)
    pages = [ana.get("events")]
    while pages[-1]["next"]:
        pages.append(ana.get(pages[-1]["next"].removeprefix("/api/v1")))
    assert len(pages) == 4
    for part, count in [("moves", 3), ("chat", 3), ("notes", 1)]:
        assert [item for page in pages for item in page[part]] == whole[part]
        assert len(whole[part]) == count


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
    for _ in range(history.PAGE_LENGTH + 1):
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
