"""Taking an account back is complete."""

import pytest
from django.test import Client

from games.accounts.models import User
from tests.support.forms import press_action
from tests.support.logins import PASSWORD, link_in, log_in, prove, prove_by_email, sign_up
from tests.support.rigging import give_password, set_user, verify_email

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


@pytest.mark.parametrize("box", [{}, {"keep_tokens": "on"}])
@pytest.mark.parametrize(("page", "fields"), [("password/change", {"oldpassword": PASSWORD, **NEW}), ("sessions", {})])
def test_changing_the_password_or_ending_other_logins_ends_tokens_unless_asked_not_to(ana, page, fields, box):
    assert "Keep my API tokens" in ana.browser.get(f"/accounts/{page}/").text
    assert ana.browser.post(f"/accounts/{page}/", fields | box).status_code == 302
    assert has_a_token(ana) == bool(box)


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
    assert ["password for Dona" in message.body for message in mailoutbox] == [True, False]  # the link, then the news
    assert "already registered" in sign_up(Client(), username="Third", email=HERS).text


def test_a_mistyped_address_gives_its_real_owner_no_way_in(clock, mailoutbox):
    sign_up(Client(), username="Dona", email="typo@example.org")
    stranger = Client()
    assert "Only Dona can confirm this address" in stranger.post(link_in(mailoutbox.pop())).text
    for page in ("password/reset", "login/code"):
        stranger.post(f"/accounts/{page}/", {"email": "typo@example.org"})
    assert mailoutbox == []
    assert User.named("Dona").verified_email() is None


@pytest.mark.parametrize("page", ["password/reset", "login/code"])
def test_an_address_that_only_a_database_takes_for_hers_gets_nothing(ana, mailoutbox, page):
    User.named("Ana").emailaddress_set.update(email="ana@mail.example")
    for typed in ("ana@ma\u0131l.example", "ANA@Mail.example"):
        Client().post(f"/accounts/{page}/", {"email": typed})
    assert [message.to for message in mailoutbox] == [["ana@mail.example"]]


def test_nor_can_another_account_confirm_it(bia, mailoutbox):
    sign_up(Client(), username="Dona", email="typo@example.org")
    bia.browser.post(link_in(mailoutbox.pop()))
    assert User.named("Dona").verified_email() is None


@pytest.mark.parametrize(
    ("page", "fields", "told"),
    [
        ("/accounts/email/", {"email": "new@example.org", "action_add": ""}, "change its email to new@example.org"),
        ("/settings/tokens/", {"name": "Mine"}, "An API token was made"),
    ],
)
def test_a_browser_left_logged_in_adds_no_way_in_without_the_password(ana, mailoutbox, page, fields, told):
    asked = ana.browser.post(page, fields)
    assert asked.url.startswith("/accounts/reauthenticate/?")
    assert ana.browser.get("/accounts/reauthenticate/code/").url == "/accounts/reauthenticate/"
    ana.browser.post(asked.url, {"password": "a guess"})
    user = User.named("Ana")
    assert (user.emailaddress_set.count(), user.tokens.count(), mailoutbox) == (1, 1, [])

    ana.browser.post(asked.url, {"password": PASSWORD})
    assert user.emailaddress_set.count() + user.tokens.count() == 3
    assert [told in message.body for message in mailoutbox if message.to == ["ana@example.org"]] == [True]


def test_the_old_address_is_told_of_a_new_one_and_of_a_new_password(ana, mailoutbox):
    prove(ana.browser, PASSWORD)
    ana.browser.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW})
    ana.browser.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    ana.browser.post(link_in(mailoutbox[1]))
    told = [message.body.splitlines()[0] for message in mailoutbox if message.to == ["ana@example.org"]]
    assert [line.removeprefix("This is about the account Ana on UNO. ") for line in told] == [
        "Its password was changed.",
        "Someone has asked to change its email to new@example.org.",
        "Its email is now new@example.org.",
    ]


def test_an_account_with_only_an_email_proves_itself_by_a_code(ana, mailoutbox):
    ana.browser.cookies["sessionid"] = give_password("Ana", None)
    for page in ("/accounts/password/set/", "/settings/close/"):
        assert ana.browser.post(page, {**NEW, "name": "Ana"}).url.startswith("/accounts/reauthenticate/code/")
    prove_by_email(ana.browser, mailoutbox)
    assert mailoutbox[0].subject == "[UNO] Your code"
    assert mailoutbox[0].body.startswith("Type this code into the page of UNO")
    ana.browser.post("/accounts/password/set/", NEW)
    assert User.named("Ana").check_password(NEW["password1"])


def test_a_superuser_changes_their_own_ways_in_only_with_proof(ana):
    set_user("Ana", is_staff=True, is_superuser=True)
    user = User.named("Ana")
    page = f"/admin/accounts/user/{user.pk}"
    user.authenticator_set.create(type="totp", data={})
    assert ana.browser.post(f"{page}/password/", NEW).url == "/accounts/password/change/"
    assert "/reset/key/" not in press_action(ana, "reset_link", f"accounts/user/{user.pk}")
    assert "not to themselves" in press_action(ana, "remove_2fa", f"accounts/user/{user.pk}")
    ana.browser.post(f"/admin/account/emailaddress/{user.emailaddress_set.get().pk}/change/", {"email": HERS})
    assert user.authenticator_set.exists()
    assert user.verified_email() == "ana@example.org"


@pytest.mark.parametrize("way", ["reset", "change"])
def test_an_address_that_an_intruder_added_takes_nothing(ana, mailoutbox, way):
    prove(ana.browser, PASSWORD)
    ana.browser.post("/accounts/email/", {"email": "other@example.org", "action_add": ""})
    confirmation = link_in(mailoutbox[0])
    mailoutbox.clear()
    Client().post("/accounts/password/reset/", {"email": "other@example.org"})
    assert mailoutbox == []
    if way == "reset":
        reset("ana@example.org", mailoutbox)
    else:
        ana.browser.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW})
    ana.browser.post(confirmation)
    assert [address.email for address in User.named("Ana").emailaddress_set.all()] == ["ana@example.org"]


def test_a_used_reset_link_says_so_and_offers_another(ana, mailoutbox):
    reset("ana@example.org", mailoutbox)
    page = Client().get(link_in(mailoutbox[0]), follow=True).text
    assert "<h1>This link no longer works</h1>" in page
    assert 'href="/accounts/password/reset/"' in page
