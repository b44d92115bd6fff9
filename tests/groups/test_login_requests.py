"""Asking to be let back in: nobody can take an account alone, and a wronged owner can ask in turn."""

import re

import pytest
from django.test import Client

from games.accounts.models import User
from games.groups.tasks import prune_groups
from tests.support import rigging
from tests.support.groups import Circle, come_back, enter, login_link_on, who

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

DAY = 86_400
WAYS_IN = ["/accounts/password/set/", "/accounts/email/", "/settings/tokens/", "/accounts/2fa/"]
LIMITED = [
    *WAYS_IN,
    "/settings/way-back/new/",
    "/accounts/sessions/",
    "/settings/name/",
    "/settings/close/",
    "/settings/data.json",
]


@pytest.fixture
def played(family, vo, clock):
    """Everyone has been dealt a game, and Vó Lia has looked in since."""
    family.deal()
    clock.skip(1)
    vo.get("/")
    clock.skip(1)
    return family


def ask(group, name="Vó Lia"):
    browser = Client()
    browser.page = browser.post(f"{group.link}ask/", {"name": name}, follow=True)
    found = re.search(r'id="code"[^>]*>([\d ]+)<', browser.page.text)
    browser.code = found and found[1]
    return browser


def go_in(browser):
    browser.page = browser.post("/groups/asking/", follow=True)
    return who(browser)


def let_in(group, *members):
    browser = ask(group)
    for member in members:
        group.post("let-in", member, name="Vó Lia", code=browser.code)
    go_in(browser)
    return browser


def answer(group, browser, **fields):
    return browser.post(f"{group.path}/let-in/", {"name": "Vó Lia", **fields}, follow=True)


def test_typing_her_name_at_the_link_asks_whether_it_is_her_and_makes_nothing(played):
    browser, page = enter(played.link, "vo lia")
    assert "Yes, let me back in" in page.text
    assert who(browser) == ""
    assert played.read()["asking_to_be_let_in"] == []
    assert "Yes, let me back in" not in enter(played.link, "Bia")[1].text  # who has a password


def test_two_members_with_an_organiser_let_her_in_which_ends_all_else_and_the_group_sees_it(played, vo, ana, bia, caio):
    token = vo.post("/settings/tokens/", {"name": "Mine"}).context["secret"]
    new = ask(played)
    assert new.get(played.link).url == "/groups/asking/"
    assert "Someone asks to be let back in as Vó Lia." in played.page(by=bia).text
    assert new.code.replace(" ", "") not in played.page(by=bia).text + str(played.read())

    assert "It takes two members" in answer(played, bia.browser, code=new.code).text
    answer(played, caio.browser, code=new.code)
    assert go_in(new) == ""
    assert "They can now go in" in answer(played, ana.browser, code=new.code).text
    assert go_in(Client()) == ""
    assert go_in(new) == "Vó Lia"

    assert [who(each) for each in (vo, come_back(vo.link), come_back(login_link_on(new.page)))] == ["", "", "Vó Lia"]
    assert Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert re.search("Vó Lia was let back in on .*, by .*Bia", played.page(by=caio).text)
    assert [(each["name"], each["by"]) for each in played.read()["let_back_in"]] == [("Vó Lia", ["Ana", "Bia", "Caio"])]


def test_an_organiser_cannot_do_it_alone_or_with_a_spare_account(played, vo, ana, zeca, clock):
    played.admit(zeca)
    played.post("members", name="Zeca", organiser=True)
    played.deal(even_if_running=True, after=1)
    clock.skip(1)
    vo.get("/", headers={"X-Redraw": "1"})  # a page that she left open
    vo.get("/?unattended")  # and its jump to the new game
    thief = let_in(played, ana, ana)
    assert played.refusal("let-in", zeca, name="Vó Lia", code=thief.code) == (403, "cannot_vouch")
    assert go_in(thief) == ""
    assert ana.request("POST", f"{played.path}/way-back", {"name": "Vó Lia"}).status_code == 404


def test_a_code_lets_in_only_the_browser_that_shows_it(played, ana, bia):
    thief = ask(played)
    assert played.refusal("let-in", name="Vó Lia", code="12") == (409, "wrong_code")
    assert who(let_in(played, ana, bia)) == "Vó Lia"
    assert go_in(thief) == ""
    assert "You were not let in" in thief.page.text


def test_a_browser_that_is_still_logged_in_lets_her_in_even_where_the_members_cannot(family, vo):
    new = ask(family)
    assert "The group cannot let you in." in new.page.text
    assert "Someone asks to log in as you." in vo.get("/history/").text
    answer(family, vo, code=new.code)
    assert go_in(new) == "Vó Lia"
    assert who(vo) == ""
    assert "from a browser of their own" in family.page().text


def test_or_refuses_even_what_the_members_have_granted(played, vo, ana, bia):
    thief = ask(played)
    for member in (ana, bia):
        played.post("let-in", member, name="Vó Lia", code=thief.code)
    assert "Someone asks" not in answer(played, vo, refuse="").text
    assert go_in(thief) == ""
    assert who(vo) == "Vó Lia"


def test_replacing_her_link_ends_a_request_that_an_intruder_has_granted(family, vo):
    thief = ask(family)
    answer(family, come_back(vo.link), code=thief.code)
    vo.post("/settings/way-back/new/")
    assert (go_in(thief), who(vo)) == ("", "Vó Lia")


def test_a_token_lets_nobody_into_its_own_account(family, vo):
    headers = {"Authorization": f"Bearer {vo.post('/settings/tokens/', {'name': 'Bot'}).context['secret']}"}
    body = {"name": "Vó Lia", "code": (thief := ask(family)).code}
    assert Client().post(f"/api/v1{family.path}/let-in", body, "application/json", headers=headers).status_code == 403
    assert Client().post(f"/api/v1{family.path}/keep-out", headers=headers, content_type="").status_code == 200
    assert go_in(thief) == ""
    assert "You were not let in" in thief.page.text


def test_removing_her_so_that_she_cannot_ask_again_puts_out_whoever_was_let_in(played, ana, bia):
    thief = let_in(played, ana, bia)
    link = login_link_on(thief.page)
    played.post("remove", name="Vó Lia")
    assert (who(thief), who(come_back(link))) == ("", "")


def test_a_group_that_has_closed_is_no_life_outside(played, vo, ana, bia):
    vo.post((earlier := Circle(ana)).link)
    earlier.post("close")
    assert who(let_in(played, ana, bia)) == "Vó Lia"


def test_for_a_week_the_account_gains_no_way_in_by_any_login(played, ana, bia, clock):
    back = let_in(played, ana, bia)
    again = come_back(login_link_on(back.page))
    clock.skip(7 * DAY - 1)
    for browser in (back, again):
        assert {browser.get(page).status_code for page in LIMITED} == {403}
        assert {browser.post(page).status_code for page in LIMITED} == {403}
    clock.skip(2)
    assert {back.get(page).status_code for page in LIMITED} == {200}
    prune_groups()
    assert not User.named("Vó Lia").login_requests.exists()


def test_whoever_was_wrongly_let_in_cannot_keep_the_owner_from_asking_again(played, ana, bia, caio, zeca, clock):
    thief = let_in(played, ana, bia)
    elsewhere = Circle(zeca)
    thief.post(elsewhere.link)
    assert "Not yet" in thief.post(f"{played.path}/leave/").text
    assert "also plays outside" in ask(elsewhere).page.text

    owner = ask(played)
    assert answer(played, thief, refuse="").status_code == 403
    for member in (ana, caio):
        played.post("let-in", member, name="Vó Lia", code=owner.code)
    assert go_in(owner) == "Vó Lia"
    assert who(thief) == ""


def test_it_works_for_someone_who_came_by_the_front_page_and_played_bots(family, ana, bia, clock):
    first, _ = enter("/games/against-bots/", "Vó Lia")
    first.post(family.link)
    family.deal()
    first.get("/")
    assert who(let_in(family, ana, bia)) == "Vó Lia"


@pytest.mark.parametrize("life", ["group", "game", "password", "ban"])
def test_the_page_says_why_it_cannot(played, vo, zeca, mod, life):
    live, why = {
        "group": (lambda: vo.post(Circle(zeca).link), "also plays outside this group"),
        "game": (lambda: vo.post(f"/join/{zeca.open_table()['invite']}/"), "also plays outside this group"),
        "password": (lambda: rigging.set_user("Vó Lia", name_only=False), "neither a password nor an email"),
        "ban": (lambda: rigging.ban("Vó Lia", by="Mod"), "This account is banned"),
    }[life]
    early = ask(played)
    live()
    refused = ask(played)
    assert refused.code is None
    assert why in refused.page.text
    assert played.refusal("let-in", name="Vó Lia", code=early.code) == (409, "no_way_back")


@pytest.mark.parametrize("then", ["removed", "demoted", "closed", "three days"])
def test_a_granted_request_can_lapse(played, ana, bia, caio, clock, then):
    played.post("members", name="Caio", organiser=True)
    new = ask(played)
    for member in (ana, bia):
        played.post("let-in", member, name="Vó Lia", code=new.code)
    {
        "removed": lambda: played.post("remove", name="Vó Lia"),
        "demoted": lambda: played.post("members", caio, name="Ana", organiser=False),
        "closed": lambda: played.post("close"),
        "three days": lambda: clock.skip(3 * DAY),
    }[then]()
    assert go_in(new) == ""


def test_it_is_offered_on_a_site_that_makes_no_more_such_accounts(played, settings, ana, bia):
    settings.NAME_ONLY_ACCOUNTS = False
    assert f'action="{played.link}ask/"' in Client().get(played.link).text
    assert who(let_in(played, ana, bia)) == "Vó Lia"


def test_a_browser_that_finds_her_link_after_all_withdraws_its_request(played, vo):
    browser = ask(played)
    assert played.read()["asking_to_be_let_in"] == ["Vó Lia"]
    assert "Someone asks" not in browser.post(vo.link, follow=True).text
    assert (who(browser), played.read()["asking_to_be_let_in"]) == ("Vó Lia", [])


def test_logging_out_offers_a_link_that_she_has_not_saved(vo):
    assert vo.link in vo.get("/accounts/logout/").text
