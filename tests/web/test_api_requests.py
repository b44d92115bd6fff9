import pytest

from games.accounts.models import User
from games.engine import refusals
from games.engine.rules import legality

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("header", ["", "Bearer wrong", "Bearer", "Basic abc"])
def test_a_request_needs_a_valid_token(ana, header):
    answer = ana.request("GET", "/games", Authorization=header)
    assert (answer.status_code, answer.json()["error"]) == (401, "unauthorized")


def test_a_login_cookie_is_no_token(ana):
    assert ana.browser.post("/api/v1/games").status_code == 401


def test_a_deactivated_users_token_is_dead(ana):
    User.objects.update(is_active=False)
    assert ana.refusal("/games") == (401, "unauthorized")


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("POST", "/games", b"{", 400, "not_json"),
        ("POST", "/games", b"\xff\xfe\xfd", 400, "not_json"),
        ("POST", "/games", b"[" * 50_000, 400, "not_json"),
        ("POST", "/games/1/start", b"{", 400, "not_json"),
        ("POST", "/games/1/moves", None, 422, "malformed"),
        ("GET", "/games?before=x", None, 422, "malformed"),
        ("GET", "/games/1/moves", None, 405, "wrong_method"),
        ("GET", "/", None, 404, "not_found"),
        ("GET", "/games/999", None, 404, "not_found"),
        ("GET", f"/games/{10**30}", None, 404, "not_found"),
        ("POST", f"/games/{10**30}/start", None, 404, "not_found"),
        ("POST", "/games/abc/start", None, 404, "not_found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_refusal(ana, method, path, body, status, code):
    answer = ana.request(method, path, body)
    assert (answer.status_code, answer.json()["error"]) == (status, code)


@pytest.mark.parametrize(
    ("method", "path", "body", "key"),
    [
        ("POST", "/games", {"private": True}, "private"),
        ("POST", "/games", {"id": 7}, "id"),
        ("POST", "/games", {"rules": {"slaps": False}}, "rules.slaps"),
        ("POST", "/games", {"series": {"wins": 2, "games": 3}}, "series.games"),
        ("POST", "/groups", {"name": "Os Silva", "table": {"private": True}}, "table.private"),
        ("POST", "moves", {"do": "draw", "seat": 0}, "seat"),
        ("POST", "plan", {"moves": [{"card": "red-1", "colour": "red"}]}, "moves.0.colour"),
        ("POST", "pause", {"id": 7}, "id"),
        ("POST", "cancel", {"reason": "Late"}, "reason"),
        ("POST", "/me/face", {"color": "lime"}, "color"),
        ("GET", "/history?oponent=Bia", None, "oponent"),
        ("GET", "events?after=3", None, "after"),
    ],
)
def test_an_unknown_key_is_refused_by_name(table, ana, method, path, body, key):
    table("red-1 red-2", "red-3 red-4", public=False)
    answer = ana.request(method, path, body)
    assert answer.status_code == 422
    assert f"malformed. {key}: " in answer.json()["message"]
    assert len(ana.get("/games")["items"]) == 1


def test_so_is_one_on_the_socket(small_site):
    [ana] = small_site.players("Ana")
    ana.open_table()
    with ana.socket() as socket:
        socket.send(type="chat", chat={"text": "Oi"}, id="beside the body")
        assert "id: there is no such key" in socket.next("refused", "ack")["message"]


def test_orders_take_an_id_as_the_socket_sends_one(ana):
    ana.open_table(pace="days")
    assert ana.post("orders", cut=True, id="a", seen=1)["orders"]["cut"] is True


def test_a_table_over_days_takes_its_slaps_ahead(ana):
    assert ana.open_table(pace="days")["slap_mode"] == "ahead"
    assert ana.post("settings", pace="live")["slap_mode"] == "window"
    assert ana.post("settings", pace="days")["slap_mode"] == "ahead"
    assert ana.open_table(pace="days", reflex_slap=True)["slap_mode"] == "reflex"
    assert ana.post("/groups", name="Os Silva", table={"pace": "days"})["table"]["slap_mode"] == "ahead"


def test_events_keeps_every_note_under_todays_names(table, ana, bia):
    table("red-1 red-2", "red-3 red-4", public=False, rated=False)
    for _ in range(8):
        ana.post("pause")
        ana.post("resume")
    ana.post("/me/name", name="Aninha")
    notes = bia.get("events")["notes"]
    assert [(note["kind"], note["name"]) for note in notes] == [("paused", "Aninha"), ("resumed", "Aninha")] * 8
    assert notes[-10:] == bia.view()["notes"]


def test_the_schema_describes_the_view_that_is_sent(client, table, ana):
    table("red-1 red-2", "red-3 red-4")
    schema = client.get("/api/v1/openapi.json").json()
    assert "/api/v1/games/{id}/moves" in schema["paths"]
    assert set(schema["components"]["schemas"]["View"]["required"]) == set(ana.view())


def test_every_code_has_a_sentence_and_is_its_own_text():
    assert set(refusals.RULES) == set(legality.Objection)
    assert sorted(refusals.REFUSALS) == sorted([*legality.Objection, *refusals.Code])
    assert refusals.Refused("stale").as_json() == refusals.Refused(refusals.Code.STALE).as_json()


def test_a_monitor_may_ask_by_any_host_and_nobody_else(client, settings):
    settings.METRICS_TOKEN = "sixteen letters or more"
    headers = {"Host": "web_1:8000", "Authorization": f"Bearer {settings.METRICS_TOKEN}"}
    statuses = [client.get(path, headers=headers).status_code for path in ("/healthz", "/readyz", "/metrics", "/")]
    assert statuses == [200, 503, 200, 400]  # no worker runs here
