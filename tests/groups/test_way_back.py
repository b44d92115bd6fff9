"""The link that logs in an account which has only a name: its owner's own, and one that an organiser lends."""

import json
import re

import pytest
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client

from tests.pages.test_accounts import PASSWORD
from tests.support import rigging
from tests.support.groups import Circle, enter, way_back_on, who
from unosite.accounts.models import User, WayBack

pytestmark = pytest.mark.django_db

DAY = 86_400
ACCOUNT_PAGES = ["/accounts/password/set/", "/accounts/email/", "/settings/tokens/", "/accounts/2fa/"]
ACCOUNT_PAGES += ["/accounts/sessions/", "/settings/name/", "/settings/close/", "/settings/data.json"]


@pytest.fixture
def vo(family):
    """The first browser of Vó Lia, who came in by the group's link. Her own way back is its `link`."""
    browser, page = enter(family.link, "Vó Lia")
    browser.link = way_back_on(page)
    return browser


def come_back(link):
    browser = Client()
    browser.page = browser.post(link, follow=True)
    return browser


def lend(family):
    return family.post("way-back", name="vo lia")["url"].removeprefix("http://testserver")


def test_her_own_works_again_and_again_and_is_stored_nowhere(family, vo):
    assert [who(come_back(vo.link)) for _ in range(2)] == ["Vó Lia"] * 2
    assert come_back(vo.link).page.context["group"].pk == family.id
    sessions = [session.get_decoded() for session in Session.objects.all()]
    assert vo.link.split("/")[2] not in serializers.serialize("json", WayBack.objects.all()) + json.dumps(sessions)


def test_it_is_shown_until_she_has_saved_it_or_logs_out(family, vo):
    assert way_back_on(vo.get("/")) == vo.link
    vo.post("/settings/way-back/saved/")
    assert vo.link not in vo.get("/").text
    other, _ = enter(family.link, "Tio Zé")
    assert other.post("/accounts/logout/").cookies["way_back"].value == ""


def test_a_new_one_replaces_it(vo):
    new = way_back_on(vo.post("/settings/way-back/new/", follow=True))
    assert who(come_back(vo.link)) == ""
    assert who(come_back(new)) == "Vó Lia"


def test_a_password_ends_it(vo):
    vo.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert "no longer works" in come_back(vo.link).page.text
    assert who(vo) == "Vó Lia"


def test_so_does_an_email_once_it_is_confirmed(vo, mailoutbox):
    vo.post("/accounts/email/", {"email": "lia@example.org", "action_add": ""})
    assert who(come_back(vo.link)) == "Vó Lia"  # or a slip of the finger would lock her out
    vo.post(re.search(r"/accounts/confirm-email/\S+", mailoutbox[0].body)[0])
    assert who(come_back(vo.link)) == ""
    Client().post("/accounts/password/reset/", {"email": "lia@example.org"})
    assert "/accounts/password/reset/key/" in mailoutbox[-1].body


def test_it_does_not_get_round_a_ban(vo, mod):
    rigging.ban("Vó Lia", by="Mod")
    assert who(come_back(vo.link)) == ""
    assert "This account is banned for good. Spam" in Client().get(vo.link, follow=True).text


def test_a_lent_one_outlasts_a_preview_works_once_and_the_group_is_told(family, vo, bia, caio):
    family.post("members", name="Caio", organiser=True)
    link, preview = lend(family), Client()
    assert "Continue as Vó Lia" in preview.get(link).text
    assert who(preview) == ""
    assert family.read()["ways_back_used"] == []
    back = come_back(link)
    assert who(back) == "Vó Lia"
    assert who(come_back(link)) == ""
    assert "link that Ana made for Vó Lia was used" in family.page(by=bia).text
    assert "link that Ana made for Vó Lia was used" in caio.browser.get("/").text
    assert who(come_back(way_back_on(back.page))) == "Vó Lia"


def test_for_a_week_its_logins_change_nothing_about_the_account(family, vo, clock):
    back = come_back(lend(family))
    again = come_back(way_back_on(back.page))
    clock.skip(7 * DAY - 1)
    for browser in (back, again):
        assert {browser.get(page).status_code for page in ACCOUNT_PAGES} == {403}
        assert {browser.post(page).status_code for page in (*ACCOUNT_PAGES, "/settings/way-back/new/")} == {403}
    assert {vo.get(page).status_code for page in ACCOUNT_PAGES} == {200}
    clock.skip(2)
    assert {back.get(page).status_code for page in ACCOUNT_PAGES} == {200}
    assert who(come_back(vo.link)) == ""


@pytest.mark.parametrize("earlier", ["login", "link"])
def test_an_earlier_login_undoes_it(family, vo, earlier):
    back = come_back(lend(family))
    kept = way_back_on(back.page)
    owner = vo if earlier == "login" else come_back(vo.link)
    assert "Was it you?" not in back.get("/").text
    back.post("/settings/way-back/loan/", {"undo": ""})
    assert who(back) == "Vó Lia"
    assert "with a link that Ana made. Was it you?" in owner.get("/").text
    owner.post("/settings/way-back/loan/", {"undo": ""})
    assert [who(each) for each in (back, come_back(kept), owner, come_back(vo.link))] == ["", "", "Vó Lia", "Vó Lia"]
    assert family.read()["ways_back_used"][0]["ended"]


def test_or_says_that_it_was_her(family, vo):
    back = come_back(lend(family))
    assert "Was it you?" not in vo.post("/settings/way-back/loan/", follow=True).text
    assert who(back) == "Vó Lia"


def test_an_email_that_the_owner_confirms_ends_the_doubtful_login(family, vo, mailoutbox):
    back = come_back(lend(family))
    vo.post("/accounts/email/", {"email": "lia@example.org", "action_add": ""})
    vo.post(re.search(r"/accounts/confirm-email/\S+", mailoutbox[0].body)[0])
    assert who(back) == ""
    assert who(vo) == "Vó Lia"


@pytest.mark.parametrize("then", ["another", "removed", "demoted", "closed", "three days"])
def test_an_unused_one_ends(family, vo, bia, clock, then):
    family.post("members", name="Bia", organiser=True)
    link = lend(family)
    {
        "another": lambda: lend(family),
        "removed": lambda: family.post("remove", name="Vó Lia"),
        "demoted": lambda: family.post("members", bia, name="Ana", organiser=False),
        "closed": lambda: family.post("close"),
        "three days": lambda: clock.skip(3 * DAY + 1),
    }[then]()
    assert who(come_back(link)) == ""
    assert who(come_back(vo.link)) == "Vó Lia"


def test_only_for_an_account_that_this_groups_link_made(family, vo, bia, zeca):
    other = Circle(zeca)
    vo.post(other.link)
    assert other.refusal("way-back", name="Vó Lia") == (409, "no_way_back")
    assert family.refusal("way-back", name="Bia") == (409, "no_way_back")
    assert family.refusal("way-back", bia, name="Vó Lia") == (403, "not_organiser")
    vo.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert family.refusal("way-back", name="Vó Lia") == (409, "no_way_back")
    assert not User.named("Vó Lia").ways_back.exists()


def test_nor_does_one_from_an_organiser_who_is_banned_since(family, vo, mod):
    link = lend(family)
    rigging.ban("Ana", by="Mod")
    assert who(come_back(link)) == ""


def test_a_limited_login_cannot_give_away_a_group_that_she_organises(family, vo, ana):
    hers = vo.post("/groups/new/", {"name": "Igreja", "pace": "days"}, follow=True).context["group"]
    ana.post(f"/groups/{hers.pk}/join", invite=hers.invite)
    back = come_back(lend(family))
    for button in ("members", "settings", "link", "close", "leave", "seasons/1/end"):
        assert "Not yet" in back.post(f"/groups/{hers.pk}/{button}/", {"name": "Ana", "do": "promote"}).text
    assert [member["organiser"] for member in ana.get(f"/groups/{hers.pk}")["members"]] == [True, False]
