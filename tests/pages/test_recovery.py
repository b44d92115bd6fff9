"""Taking an account back is complete."""

import pytest
from django.test import Client

from tests.pages.test_accounts import PASSWORD, link_in, log_in, sign_up
from tests.support.rigging import give_password, set_user, verify_email
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db

NEW = {"password1": "outra senha 9", "password2": "outra senha 9"}
HERS = "dona@example.org"


@pytest.fixture
def ana(ana):
    ana.browser.cookies["sessionid"] = give_password("Ana", PASSWORD)
    verify_email("Ana")
    return ana


def reset(email, mailoutbox):
    browser = Client()
    browser.post("/accounts/password/reset/", {"email": email})
    return browser.post(browser.get(link_in(mailoutbox[-1])).url, NEW, follow=True)


def set_by_a_superuser(mod):
    set_user("Mod", is_superuser=True)
    mod.browser.post(f"/admin/accounts/user/{User.named('Ana').pk}/password/", {**NEW, "usable_password": "true"})


def has_a_token(player):
    return player.request("GET", "/me").status_code == 200


def test_a_reset_ends_tokens_and_push_and_says_so(ana, mailoutbox):
    User.named("Ana").subscriptions.create(endpoint="https://fcm.googleapis.com/a")
    assert "API tokens have ended" in reset("ana@example.org", mailoutbox).text
    assert not has_a_token(ana)
    assert not User.named("Ana").subscriptions.exists()


def test_a_password_set_by_a_superuser_ends_tokens(ana, mod):
    set_by_a_superuser(mod)
    assert not has_a_token(ana)


@pytest.mark.parametrize("ticked", [True, False])
@pytest.mark.parametrize(("page", "fields"), [("password/change", {"oldpassword": PASSWORD, **NEW}), ("sessions", {})])
def test_changing_the_password_or_ending_other_logins_offers_to(ana, page, fields, ticked):
    assert "Also end my API tokens" in ana.browser.get(f"/accounts/{page}/").text
    assert ana.browser.post(f"/accounts/{page}/", {**fields, "end_tokens": ticked}).status_code == 302
    assert has_a_token(ana) != ticked


@pytest.mark.parametrize("login", ["Ana", "ana@example.org"])
@pytest.mark.parametrize("way", ["reset", "superuser"])
def test_a_new_password_is_not_locked_out_by_guesses_at_the_old(client, ana, mod, mailoutbox, login, way):
    for _ in range(5):
        log_in(client, login, "guess")
    assert "Try again in five minutes." in log_in(client, "ANA").text
    reset("ana@example.org", mailoutbox) if way == "reset" else set_by_a_superuser(mod)
    assert "Hello, Ana!" in log_in(client, login, NEW["password1"]).text


def test_someone_elses_unconfirmed_use_of_an_address_does_not_block_its_owner(clock, mailoutbox):
    sign_up(Client(), username="Squatter", email=HERS)
    owner = Client()
    assert "Hello, Dona!" in sign_up(owner, username="Dona", email=HERS).text
    assert mailoutbox[-1].body.startswith("Dona gave this address")
    owner.post(link_in(mailoutbox[-1]))
    squatter = User.named("Squatter")
    assert squatter.email == ""
    assert squatter.emailaddress_set.count() == 0
    mailoutbox.clear()
    reset(HERS, mailoutbox)
    assert ["password for Dona" in message.body for message in mailoutbox] == [True]
    assert "already registered" in sign_up(Client(), username="Third", email=HERS).text


def test_an_address_that_several_gave_resets_nothing_until_it_is_confirmed(clock, mailoutbox):
    for name in ("Dona", "Squatter"):
        sign_up(Client(), username=name, email=HERS)
    mailoutbox.clear()
    Client().post("/accounts/password/reset/", {"email": HERS})
    links = {message.body.split()[0]: link_in(message) for message in mailoutbox}
    assert {name: link.split("/")[2] for name, link in links.items()} == dict.fromkeys(
        ["Dona", "Squatter"], "confirm-email"
    )
    Client().post(links["Dona"])
    reset(HERS, mailoutbox)
    assert "Hello, Dona!" in log_in(Client(), HERS, NEW["password1"]).text


@pytest.mark.parametrize("way", ["reset", "change"])
def test_an_address_that_an_intruder_added_takes_nothing(ana, mailoutbox, way):
    ana.browser.post("/accounts/email/", {"email": "other@example.org", "action_add": ""})
    confirmation = link_in(mailoutbox.pop())
    Client().post("/accounts/password/reset/", {"email": "other@example.org"})
    assert mailoutbox == []
    if way == "reset":
        reset("ana@example.org", mailoutbox)
    else:
        ana.browser.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW})
    Client().post(confirmation)
    assert [address.email for address in User.named("Ana").emailaddress_set.all()] == ["ana@example.org"]
