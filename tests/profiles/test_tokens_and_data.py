import pytest

from games.accounts.models import Token
from games.models import Game
from tests.support.logins import with_proof

pytestmark = pytest.mark.django_db


def test_a_token_is_shown_once_and_revoked_only_by_its_owner(ana, bia):
    with_proof(ana)
    ana.token = ana.browser.post("/settings/tokens/", {"name": "My bot"}).context["secret"]
    page = ana.browser.get("/settings/tokens/").text
    assert "My bot" in page
    assert ana.token not in page
    revoke = f"/settings/tokens/{Token.objects.get(name='My bot').pk}/revoke/"
    for player, status in [(bia, 200), (ana, 401)]:
        player.browser.post(revoke)
        assert ana.request("GET", "/games").status_code == status


def test_a_download_has_ended_games_only(table, ana):
    ended = table("red-1", "red-2 red-3")
    ana.post("chat", text="olá")
    ana.play("red-1")
    running = table("red-1 red-2", "red-3 red-4")
    answer = ana.browser.get("/settings/data.json")
    data = answer.json()
    assert [game["id"] for game in data["games"]] == [ended]
    assert data["messages"][0]["text"] == "olá"
    assert Game.objects.get(pk=running).seed not in answer.text
