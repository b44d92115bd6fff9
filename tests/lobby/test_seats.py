import pytest

from games.models import Game

pytestmark = pytest.mark.django_db


def names(view):
    return [player["name"] for player in view["players"]]


def test_a_table_needs_no_settings(ana):
    answer = ana.request("POST", "/games")
    view = answer.json()
    assert answer.status_code == 201
    assert view["status"] == "waiting"
    assert view["seat"] == 0
    assert view["host"] == 0
    assert names(view) == ["Ana"]
    assert view["pace"] == "live"
    assert view["seats"] == 4
    assert view["public"] is True
    assert view["seed_hash"] is None
    assert (view["turn_seconds"], view["slap_seconds"], view["cut_seconds"]) == (30, 4, 1.5)


def test_settings_override_the_paces_own(ana):
    view = ana.open_table(pace="days", cut_seconds=0, rules={"slap": False, "decks": 2})
    assert (view["turn_seconds"], view["slap_seconds"], view["cut_seconds"]) == (86_400, 10, 0)
    assert (view["rules"]["slap"], view["rules"]["cut"], view["rules"]["decks"]) == (False, True, 2)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("pace", "slow"),
        ("seats", 1),
        ("seats", 11),
        ("seats", "4"),
        ("turn_seconds", 1.9),
        ("turn_seconds", 14 * 86_400 + 1),
        ("turn_seconds", float("nan")),
        ("slap_seconds", 0.5),
        ("cut_seconds", 11),
        ("abandon_seconds", 1),
        ("rules", {"decks": 3}),
        ("rules", []),
    ],
)
def test_a_bad_setting_is_named(ana, key, value):
    answer = ana.request("POST", "/games", {key: value})
    assert (answer.status_code, answer.json()["error"]) == (422, "malformed")
    assert f". {key}" in answer.json()["message"]
    assert not Game.objects.exists()


def test_joining_twice_takes_one_seat(ana, bia):
    ana.open_table(bia)
    before = bia.view()
    assert bia.post("join")["version"] == before["version"]
    assert names(before) == ["Ana", "Bia"]


def test_a_private_table_does_not_exist_for_a_stranger(ana, zeca):
    invite = ana.open_table(public=False)["invite"]
    zeca.game_id = ana.game_id
    for path in ("", "record"):
        assert zeca.request("GET", path).status_code == 404
    bodies = {"join": {"invite": "wrong é"}, "bots": {}, "start": {}, "moves": {"do": "draw"}, "chat": {"text": "hi"}}
    for path, body in bodies.items():
        assert zeca.refusal(path, **body) == (404, "not_found")
    assert zeca.post("join", invite=invite)["seat"] == 1


def test_only_the_host_adds_bots_and_starts(ana, bia, zeca):
    zeca.game_id = ana.open_table(bia)["id"]
    for path in ("bots", "start"):
        assert bia.refusal(path) == (403, "not_host")
        assert zeca.refusal(path) == (403, "not_seated")


def test_a_table_fills_and_starts_once(ana, bia, zeca):
    zeca.game_id = ana.open_table(seats=2)["id"]
    assert ana.refusal("start") == (409, "too_few_players")
    assert ana.refused("draw") == "not_started"
    assert ana.post("bots", level="hard")["players"][1]["bot"] is True
    assert zeca.refusal("join") == ana.refusal("bots") == (409, "table_full")
    view = ana.post("start")
    assert view["status"] == "playing"
    assert len(view["hand"]) == 7
    assert view["draw_size"] == 93
    assert len(view["seed_hash"]) == 64
    assert zeca.refusal("join") == ana.refusal("bots") == ana.refusal("start") == (409, "already_started")


def test_a_table_can_start_by_itself_when_full(ana, bia):
    ana.open_table(bia, seats=3, start_when_full=True)
    assert ana.view()["status"] == "waiting"
    assert ana.post("bots")["status"] == "playing"


def test_my_games_come_in_pages_newest_first(ana, bia):
    mine = [ana.open_table()["id"] for _ in range(23)]
    bia.open_table()
    first = ana.get("/games")
    second = ana.get(first["next"].removeprefix("/api/v1"))
    assert [view["id"] for view in first["items"] + second["items"]] == mine[::-1]
    assert second["next"] is None


@pytest.mark.parametrize(("pace", "days"), [("live", 1), ("days", 14)])
def test_each_pace_has_its_time_to_be_abandoned(ana, pace, days):
    ana.open_table(pace=pace)
    assert Game.objects.get().abandon_seconds == days * 86_400
