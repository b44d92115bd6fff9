"""A request has one effect, however often it is sent."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from games.accounts.models import Token, User
from games.models import AuditEntry, Game, IdempotencyKey, LoggedMove
from games.site.tasks import prune
from games.web.idempotency import IdempotentRequest
from tests.support.forms import TABLE_FORM, form_on
from tests.support.logins import PASSWORD, with_proof
from tests.support.players import cards
from tests.support.rigging import give_password
from tests.support.services import race

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2", "red-3 red-4", "red-6 red-8")
SIGN_UP = {"username": "Duda", "password1": PASSWORD}


def twice(browser, page, path=None, **fields):
    form = form_on(browser, page, **fields)
    return [browser.post(path or page, form) for _ in range(2)]


@pytest.mark.parametrize(
    ("page", "path", "fields"), [("/games/new/", None, TABLE_FORM), ("/", "/games/against-bots/", {})]
)
def test_a_table_is_opened_once_and_again_from_a_fresh_page(ana, page, path, fields):
    first, second = twice(ana.browser, page, path, **fields)
    assert first.url == second.url == Game.objects.get().get_absolute_url()
    twice(ana.browser, page, path, **fields)
    assert Game.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_repeat_waits_for_the_first_request(ana):
    form = form_on(ana.browser, "/games/new/", **TABLE_FORM)
    answers = race(*[lambda: ana.browser.post("/games/new/", form).url] * 3)
    assert answers == [Game.objects.get().get_absolute_url()] * 3


def test_a_form_that_was_changed_or_had_no_effect_is_a_new_request(ana):
    form = form_on(ana.browser, "/games/new/", **TABLE_FORM)
    assert ana.browser.post("/games/new/", {**form, "seats": 11}).status_code == 200
    assert not IdempotencyKey.objects.exists()
    for seats in (2, 3):
        ana.browser.post("/games/new/", {**form, "seats": seats})
    assert sorted(Game.objects.values_list("seats", flat=True)) == [2, 3]


def test_a_bot_is_added_and_time_is_given_once(table, clock, ana):
    ana.open_table()
    twice(ana.browser, f"/games/{ana.game_id}/", f"/games/{ana.game_id}/bots/", level="easy")
    assert len(ana.view()["players"]) == 2
    table(*HANDS, public=False, turn=1)
    twice(ana.browser, f"/games/{ana.game_id}/", f"/games/{ana.game_id}/more-time/")
    assert clock.until(ana.view()["turn_ends_at"]) == 60


@pytest.mark.parametrize("first_answer", ["arrived", "was dropped"])
def test_a_second_sign_up_logs_in_to_the_same_account(clock, first_answer):
    browser = Client(enforce_csrf_checks=True)
    form = form_on(browser, "/accounts/signup/", **SIGN_UP)
    before = browser.cookies["csrftoken"].value
    browser.post("/accounts/signup/", form)
    if first_answer == "was dropped":
        browser.cookies.clear()
        browser.cookies["csrftoken"] = before
    assert "Hello, Duda!" in browser.post("/accounts/signup/", form, follow=True).text
    assert User.objects.count() == 1


def test_another_browser_is_not_handed_that_login(clock):
    own, visitors = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    form = form_on(own, "/accounts/signup/", **SIGN_UP)
    own.post("/accounts/signup/", form)
    assert visitors.post("/accounts/signup/", form).status_code == 403
    assert "sessionid" not in visitors.cookies


@pytest.mark.django_db(transaction=True)
def test_of_two_people_who_take_one_name_at_once_one_is_told_that_it_is_taken(monkeypatch):
    set_password = User.set_password

    def lose_the_race(user, password):
        monkeypatch.undo()
        User.objects.create_user("duda")
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", lose_the_race)
    assert "That name is taken." in Client().post("/accounts/signup/", SIGN_UP).text


def test_an_account_is_closed_once(ana):
    ana.browser.cookies["sessionid"] = give_password("Ana", PASSWORD)
    _, second = twice(ana.browser, "/settings/close/", password=PASSWORD)
    assert "Your account is closed." in ana.browser.get(second.url).text


@pytest.mark.parametrize("public", [True, False])
def test_leaving_or_declining_again_from_any_page_leads_home(ana, bia, caio, public):
    caio.game_id = ana.open_table(bia, public=public)["id"]
    ana.post("invite", name="Caio")
    for player, button in [(bia, "leave"), (caio, "decline")] * 2:
        assert player.press(button).redirect_chain == [("/", 302)]


def test_a_second_tap_shows_the_same_token_and_a_later_reload_none(clock, ana):
    with_proof(ana)
    form = form_on(ana.browser, "/settings/tokens/", name="My bot")
    secret = ana.browser.post("/settings/tokens/", form).context["secret"]
    assert secret in ana.browser.post("/settings/tokens/", form).text
    assert secret not in IdempotencyKey.objects.get().outcome
    clock.skip(3600)
    assert secret not in ana.browser.post("/settings/tokens/", form, follow=True).text
    assert Token.objects.filter(name="My bot").count() == 1


@pytest.mark.parametrize("pages", [1, 2])
def test_a_turn_is_timed_out_once_from_one_page_or_two(table, mod, pages):
    page = f"/admin/games/game/{table(*HANDS)}"
    forms = [form_on(mod.browser, f"{page}/change/", action="time_out", reason="Asleep") for _ in range(pages)]
    last = [mod.browser.post(f"{page}/moderate/", form, follow=True) for form in (forms[0], forms[-1])][-1]
    assert LoggedMove.objects.count() == AuditEntry.objects.count() == 1
    assert ("Done: Time out", "The turn has moved since")[pages - 1] in last.text


@pytest.mark.parametrize("stuck", [{"do": "draw"}, {"do": "play", "card": "blue-draw2"}])
def test_an_answer_to_a_debt_is_stale_once_another_tab_has_paid_it(table, ana, bia, stuck):
    table("red-draw2 red-1 red-2", "blue-draw2 green-1", cut_seconds=0)
    seen = ana.play("red-draw2")["version"]
    bia.move("draw", id="one tab", seen=seen)
    assert bia.request("POST", "moves", {**stuck, "id": "another", "seen": seen}).json() == {
        "error": "stale",
        "message": "The table moved on before your move arrived.",
    }
    assert cards(bia.view()) == [2, 4]


def test_a_catch_that_was_stuck_does_not_hit_a_later_exposure(table, clock, ana, bia):
    table("red-1 red-2", "red-3 red-4 red-6", draw="red-8 red-8", cut_seconds=0)
    seen = ana.play("red-1")["version"]
    clock.skip(2)
    bia.move("catch", target=0, seen=seen)
    bia.play("red-3")
    ana.play("red-8", count=2)
    clock.skip(2)
    assert bia.refused("catch", target=0, seen=seen, id="stuck") == "stale"
    assert cards(bia.move("catch", target=0, seen=bia.view()["version"])) == [3, 2]


def test_an_api_call_is_applied_once_for_an_id_and_each_time_without(table, clock, ana, bia):
    opened = [player.post("/games", id="a")["id"] for player in (ana, ana, bia)]
    assert opened[0] == opened[1] != opened[2]
    ana.game_id = opened[0]
    assert [len(ana.post("bots", **body)["players"]) for body in ({"id": "a"}, {"id": "a"}, {}, {})] == [2, 2, 3, 4]
    table(*HANDS, public=False)
    assert [clock.until(ana.post("more-time", id="a")["turn_ends_at"]) for _ in range(2)] == [60, 60]


def test_a_request_that_died_holds_nobody_up_and_old_idempotency_keys_go(clock):
    IdempotentRequest("died").__enter__()
    clock.skip(181)
    with IdempotentRequest("died") as again:
        assert again.earlier is None
        again.keep("done")
    clock.skip(timedelta(days=8).total_seconds())
    prune()
    assert not IdempotencyKey.objects.exists()


def test_with_no_id_a_program_may_draw_and_play_on_one_view(table, ana, bia):
    table("red-draw2 red-1 red-2", "blue-draw2 green-1", cut_seconds=0)
    seen = ana.play("red-draw2")["version"]
    bia.move("draw", seen=seen)
    assert bia.play("blue-draw2", seen=seen)["top"] == "blue-draw2"


def test_every_template_with_a_form_that_posts_gives_it_the_pages_id(settings):
    sources = {file: file.read_text() for file in (settings.ASSETS_DIR / "templates").rglob("*.html")}
    forms = [(name, form) for name, source in sources.items() for form in re.findall(r"(?s)<form.*?</form>", source)]
    posting = [(name, form) for name, form in forms if "{% csrf_token %}" in form]
    assert posting
    assert [name for name, form in posting if "{% page_id %}" not in form] == []
