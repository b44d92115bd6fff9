import pytest

from games.models import Game

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(table, ana, bia):
    table("red-1 yellow-skip green-2", "green-reverse green-3", draw="blue-8 blue-4", cut_seconds=0)
    ana.play("red-1")
    bia.move("draw")
    ana.post("chat", text="<script>hi</script>")
    return Game.objects.get()


def test_a_game_is_found_by_player_and_shows_its_moves_but_no_secret(game, admin_client):
    assert "Ana, Bia" in admin_client.get("/admin/games/game/?q=bia&status__exact=playing").text
    page = admin_client.get(f"/admin/games/game/{game.pk}/change/").text
    assert "Ana played a red 1." in page
    assert "Bia drew 1 card." in page
    assert "&lt;script&gt;hi" in page
    for secret in (game.seed, game.invite, "yellow", "green", "blue"):
        assert secret not in page


def test_a_secret_cannot_be_spelled_out_with_filters(game, admin_client):
    assert admin_client.get(f"/admin/games/game/?seed__startswith={game.seed[0]}").status_code == 400


def test_not_even_a_superuser_edits_a_game(game, admin_client):
    for path in (f"{game.pk}/change", f"{game.pk}/delete", "add"):
        assert admin_client.post(f"/admin/games/game/{path}/").status_code == 403
