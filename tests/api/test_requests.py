import pytest

from games import refusals
from games.rules import legality
from unosite.accounts.models import User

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
        ("POST", "/games", b" " * 70_000, 413, "too_large"),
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


def test_the_schema_describes_the_view_that_is_sent(client, table, ana):
    table("red-1 red-2", "red-3 red-4")
    schema = client.get("/api/v1/openapi.json").json()
    assert "/api/v1/games/{id}/moves" in schema["paths"]
    assert set(schema["components"]["schemas"]["View"]["required"]) == set(ana.view())


def test_every_code_has_a_sentence_and_is_its_own_text():
    assert set(refusals.RULES) == set(legality.Objection)
    assert sorted(refusals.REFUSALS) == sorted([*legality.Objection, *refusals.Code])
    assert refusals.Refused("stale").as_json() == refusals.Refused(refusals.Code.STALE).as_json()


def test_the_site_is_healthy(client):
    assert client.get("/healthz").status_code == 200
