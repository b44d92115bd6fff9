import pytest

from games.accounts.models import User
from games.models import Player
from games.tables import event_feed, presence

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9", "red-3 red-4 green-0", "green-1 green-2")
DAYS = {"pace": "days", "cut_seconds": 0, "forced": False}


def test_a_playback_has_each_scene_as_that_seat_saw_it(table, ana, bia, caio, zeca):
    table(*HANDS, draw="yellow-7", **DAYS)
    ana.play("red-1")
    bia.play("red-3")
    caio.move("draw")
    scenes = caio.get("playback?after=1")["scenes"]
    assert [(scene["number"], scene["table"]["top"], scene["cards"], len(scene["hand"])) for scene in scenes] == [
        (1, "red-1", [2, 3, 2], 2),
        (2, "red-3", [2, 2, 2], 2),
        (3, "red-3", [2, 2, 3], 3),
    ]
    assert [scene["lines"][:1] for scene in scenes] == [[], ["Bia played a red 3."], ["You drew 1 card: yellow 7."]]
    for other in (ana, zeca):
        assert not any(card in str(other.get("playback")) for card in ("yellow", "green", "red-4"))
    assert [scene["number"] for scene in ana.get(f"playback?after={10**30}")["scenes"]] == [3]


def test_a_long_run_is_played_from_near_its_end(table, ana, bia, monkeypatch):
    monkeypatch.setattr(event_feed, "MAX_SCENES", 1)
    table(*HANDS, **DAYS)
    ana.play("red-1")
    bia.play("red-3")
    assert [scene["number"] for scene in ana.get("playback")["scenes"]] == [1, 2]


def test_there_is_none_before_the_deal(ana):
    ana.open_table()
    assert ana.request("GET", "playback").json()["error"] == "not_started"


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
    monkeypatch.setattr(event_feed, "VERSIONS_IN_A_PAGE", 3)
    pages = [ana.get("events")]
    while pages[-1]["next"]:
        pages.append(ana.get(pages[-1]["next"].removeprefix("/api/v1")))
    assert len(pages) == 4
    for part, count in [("moves", 3), ("chat", 3), ("notes", 1)]:
        assert [item for page in pages for item in page[part]] == whole[part]
        assert len(whole[part]) == count


def test_a_pause_with_no_move_is_news_until_a_page_has_shown_it(table, ana, bia):
    def news():
        seen, story = Player.objects.get(name="Bia").seen_version, event_feed.log_text_since(bia.view(), 0, 0)
        return [line["lines"] for line in story if line.get("version", 0) > seen]

    def visit(version):
        presence.note_seen(User.named("Bia"), bia.game_id, presence.Seen(0, version))

    table("red-1 red-2", "red-3 red-4", pace="days", public=False)
    before, after = bia.view()["version"], ana.post("pause")["version"]
    visit(before)
    assert news() == [["Ana paused the game."]]
    visit(after)
    visit(before)  # from a second tab, which is behind
    assert news() == []
