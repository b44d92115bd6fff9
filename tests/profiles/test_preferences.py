import pytest

from games.accounts.models import User
from games.notifications.email import UNSUBSCRIBING
from games.notifications.kinds import KINDS
from games.notifications.outbox import TRANSPORTS
from tests.support.forms import errors_on

pytestmark = pytest.mark.django_db


def test_settings_are_stored_and_outrank_the_browser(ana):
    form = {"language": "pt-br", "time_zone": "America/Recife", "quiet_from": 23, "quiet_until": 9, "push.turn": "on"}
    assert "at most 10 hours" in ana.browser.post("/settings/", {**form, "quiet_until": 10}).text
    assert "../etc/passwd is not one of" in errors_on(
        ana.browser.post("/settings/", {**form, "time_zone": "../etc/passwd"})
    )
    page = ana.browser.post("/settings/", form, follow=True)
    user = page.context["user"]
    assert "Configurações" in page.text
    assert user.time_zone == "America/Recife"
    assert user.quiet_from == 23
    left_on = {f"{channel}.{kind}" for channel in TRANSPORTS for kind in KINDS} - set(user.notifications_off)
    assert left_on == {"push.turn", "push.report", "email.report"}  # only moderators are asked about reports


@pytest.mark.parametrize("how", ["settings", "link"])
def test_a_channel_that_is_off_stays_off_for_a_kind_that_is_added_later(ana, client, how):
    form = {"quiet_from": 22, "quiet_until": 8, "push.turn": "on"}
    if how == "settings":
        ana.browser.post("/settings/", form)
    else:
        client.post(f"/u/{UNSUBSCRIBING.sign(f'{User.named(ana.name).pk}-turn')}/", {"all": "1"})
    assert [each.is_on(User.named("Ana"), "later") for each in TRANSPORTS.values()] == [False, True]
    assert not ana.browser.get("/settings/").context["form"]["email.over"].value()

    ana.browser.post("/settings/", form | {"email.over": "on"})
    assert [kind for kind in KINDS if TRANSPORTS["email"].is_on(User.named("Ana"), kind)] == ["over", "report"]


@pytest.mark.parametrize(
    ("onward", "page"),
    [("/games/3/", "/games/3/"), ("//example.org/", "/settings/"), ("logout", "/settings/"), ("", "/settings/")],
)
def test_large_print_is_switched_from_any_page_and_leads_back_only_to_this_site(ana, onward, page):
    assert ana.browser.post("/settings/size/", {"large": "on", "next": onward}).url == page
    assert ana.get("/me")["large_print"] is True
    assert ana.browser.get("/settings/data.json").json()["account"]["large_print"] is True
    ana.browser.post("/settings/size/", {"large": "off"})
    assert ana.get("/me")["large_print"] is False


def test_large_print_through_the_api(ana):
    assert ana.post("/me/preferences", large_print=True)["large_print"] is True
    assert ana.post("/me/preferences", large_print=None)["large_print"] is True
    assert ana.refusal("/me/preferences", large_print="no") == (422, "malformed")
