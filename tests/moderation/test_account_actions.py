import re

import pytest

from games.accounts.models import User
from games.models import AuditEntry
from tests.support.forms import page_of, squeezed
from tests.support.rigging import set_user

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def buttons(viewer, page):
    return re.findall(r'name="action" value="(\w+)"', squeezed(viewer.browser.get(f"/admin/{page}/change/").text))


def audited():
    return list(AuditEntry.objects.order_by("pk").values_list("action", flat=True))


def test_one_button_makes_a_moderator_and_one_unmakes_them(host, ana):
    assert "demote" not in buttons(host, page_of("Ana"))
    host.do("promote", page_of("Ana"), reason="")
    assert ana.browser.get("/admin/games/report/").status_code == 200
    assert "promote" not in buttons(host, page_of("Ana"))
    host.do("demote", page_of("Ana"), reason="")
    assert ana.browser.get("/admin/games/report/").status_code == 302
    assert audited() == ["promote", "demote"]


@pytest.mark.parametrize("action", ["promote", "erase"])
def test_a_moderator_can_neither_make_another_nor_close_an_account(mod, ana, action):
    assert action not in buttons(mod, page_of("Ana"))
    mod.do(action, page_of("Ana"), name="Ana")
    assert User.objects.filter(username="Ana", is_staff=False, is_active=True).exists()
    assert audited() == []


def test_an_account_that_is_only_a_name_cannot_moderate(host, ana):
    set_user("Ana", name_only=True)
    assert "needs a password or a confirmed email" in host.do("promote", page_of("Ana"))
    assert not User.named("Ana").is_staff


def test_a_superuser_closes_an_account_by_typing_its_name(host, table, bia):
    table(*HANDS)
    assert "Type its name to confirm." in host.do("erase", page_of("Ana"), name="Bia")
    assert audited() == []
    host.do("erase", page_of("Ana"), name="ana", reason="She asked")
    assert User.named("Ana") is None
    assert bia.view()["winner"] == 1
    assert audited() == ["erase"]


def test_a_name_is_taken_away_at_once_and_its_player_chooses_another(mod, table, ana, bia):
    table(*HANDS)
    set_user("Ana", renamed_at="2030-03-04T11:00Z")
    mod.do("new_name", page_of("Ana"), reason="It insults someone")
    assert bia.view()["players"][0]["name"].startswith("Player")
    assert ana.get("/me")["must_rename"]
    asked = ana.browser.get(f"/games/{ana.game_id}/", follow=True)
    assert "It insults someone" in asked.text
    [(address, _)] = asked.redirect_chain
    for name in ("ANA", "A na", "Ana_2"):
        assert "asked you to leave that name" in ana.browser.post(address, {"name": name}).text
    assert ana.browser.post(address, {"name": "Aninha"}).url == f"/games/{ana.game_id}/"
    assert bia.view()["players"][0]["name"] == "Aninha"
    assert not ana.get("/me")["must_rename"]
    assert audited() == ["new_name"]


def test_a_players_page_has_their_reports_sanctions_and_games(mod, table, bia):
    game_id = table(*HANDS)
    bia.post("report", player="Ana", reason="She stalls")
    mod.do("mute", page_of("Ana"), reason="Insults")
    page = mod.browser.get(f"/admin/{page_of('Ana')}/change/").text
    for expected in ("She stalls", "Insults", f"/admin/games/game/{game_id}/change/"):
        assert expected in page


def test_only_what_can_succeed_is_offered(mod, table, ana):
    game = f"games/game/{table(*HANDS)}"
    assert buttons(mod, game) == ["pause", "more_time", "time_out", "replace", "remove", "end"]
    mod.do("pause", game)
    assert buttons(mod, game) == ["resume", "replace", "remove", "end"]
    ana.move("resign")
    assert buttons(mod, game) == ["annul"]
    mod.do("annul", game)
    assert buttons(mod, game) == []


def test_a_moderator_is_told_which_of_their_games_is_in_the_way(mod, ana):
    game_id = ana.open_table(mod, name="Domingo", pace="days")["id"]
    ana.post("start")
    assert buttons(mod, page_of("Ana")) == []
    assert f"(Domingo, #{game_id})" in mod.browser.get(f"/admin/{page_of('Ana')}/change/").text
    assert f"(Domingo, #{game_id})" in mod.do("mute", page_of("Ana"))


def test_a_login_that_may_not_change_its_name_yet_plays_on_under_the_plain_one(mod, ana, clock):
    User.objects.filter(username="Ana").update(limited_until="2030-03-05T12:00+00:00")
    mod.do("new_name", page_of("Ana"))
    assert ana.browser.get("/").status_code == 200
    clock.skip(86_400)
    assert ana.browser.get("/").url.startswith("/settings/name/")


def test_a_lost_second_factor_is_removed_from_the_players_page(
    host, ana, post_office, django_capture_on_commit_callbacks
):
    factors = User.named("Ana").authenticator_set
    factors.create(type="totp", data={})
    assert 'value="remove_2fa"' in host.browser.get(f"/admin/{page_of('Ana')}/change/").text
    with django_capture_on_commit_callbacks(execute=True):
        assert "Done:" in host.do("remove_2fa", page_of("Ana"))
    [told] = (message.get_content() for message in post_office.messages)
    assert "admin switched two-factor login off" in told
    assert "device" not in told
    assert not factors.exists()
    assert AuditEntry.objects.get().action == "remove_2fa"
