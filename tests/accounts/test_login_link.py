"""The link that logs in an account which has only a name."""

import json
import re

import pytest
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client

from games.accounts.models import LoginLink, User
from tests.support import rigging
from tests.support.groups import come_back, enter, login_link_on, who
from tests.support.logins import PASSWORD, code_in, prove_by_email

pytestmark = pytest.mark.django_db


def test_her_own_works_again_and_again_and_is_stored_nowhere(family, vo):
    assert [who(come_back(vo.link)) for _ in range(2)] == ["Vó Lia"] * 2
    assert come_back(vo.link).page.context["group"].pk == family.id
    sessions = [session.get_decoded() for session in Session.objects.all()]
    assert vo.link.split("/")[2] not in serializers.serialize("json", LoginLink.objects.all()) + json.dumps(sessions)


def test_it_is_shown_until_she_has_saved_it_or_logs_out(family, vo):
    assert login_link_on(vo.get("/")) == vo.link
    vo.post("/settings/way-back/saved/")
    assert vo.link not in vo.get("/").text
    other, _ = enter(family.link, "Tio Zé")
    assert other.post("/accounts/logout/").cookies["way_back"].value == ""


def test_replacing_it_asks_first_puts_out_whoever_used_it_and_says_so(vo):
    intruder = come_back(vo.link)
    token = intruder.post("/settings/tokens/", {"name": "Mine"}).context["secret"]
    intruder.post("/accounts/email/", {"email": "intruder@example.org", "action_add": ""})
    assert "Yes, replace it" in vo.get("/settings/way-back/new/").text
    assert who(intruder) == "Vó Lia"

    page = vo.post("/settings/way-back/new/", follow=True)
    assert "The old link no longer works, and every other browser is logged out." in page.text
    assert [who(each) for each in (intruder, come_back(vo.link), vo)] == ["", "", "Vó Lia"]
    assert Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert not User.named("Vó Lia").emailaddress_set.exists()
    assert len(vo.get("/accounts/sessions/").context["sessions"]) == 1

    again = come_back(login_link_on(page))
    assert who(again) == "Vó Lia"
    vo.post("/settings/way-back/new/")
    assert who(again) == ""


def test_whoever_has_it_cannot_lock_her_out_with_a_second_factor(vo):
    assert come_back(vo.link).get("/accounts/2fa/totp/activate/").status_code == 403


def test_a_password_ends_it(vo):
    vo.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert "no longer works" in come_back(vo.link).page.text
    assert who(vo) == "Vó Lia"


def test_so_does_an_email_once_it_is_confirmed(vo, mailoutbox):
    vo.post("/accounts/email/", {"email": "lia@example.org", "action_add": ""})
    earlier = come_back(vo.link)
    assert who(earlier) == "Vó Lia"  # or a slip of the finger would lock her out
    confirmed = vo.post(re.search(r"/accounts/confirm-email/\S+", mailoutbox[0].body)[0], follow=True)
    assert "you log in with a code by email" in confirmed.text
    assert (who(earlier), who(vo)) == ("", "Vó Lia")

    back = come_back(vo.link)
    assert who(back) == ""
    for page in (back.page, back.get("/accounts/login/")):
        assert 'href="/accounts/login/code/"' in page.text
    back.post("/accounts/login/code/", {"email": "Lia@example.org"})
    back.post("/accounts/login/code/confirm/", {"code": code_in(mailoutbox[-1])})
    assert who(back) == "Vó Lia"

    prove_by_email(back, mailoutbox)
    back.post("/accounts/email/", {"email": "lia@example.org", "action_remove": ""})
    assert User.named("Vó Lia").verified_email() == "lia@example.org"


def test_it_does_not_get_round_a_ban(vo, mod):
    rigging.ban("Vó Lia", by="Mod")
    assert who(come_back(vo.link)) == ""
    assert "This account is banned for good. Spam" in Client().get(vo.link, follow=True).text
