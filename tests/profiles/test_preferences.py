import re

import pytest

from games.accounts.models import User
from games.notifications.email import UNSUBSCRIBING
from games.notifications.kinds import KINDS, Over
from games.notifications.outbox import transports
from tests.support import rigging
from tests.support.forms import errors_on
from tests.support.mail import send_through

pytestmark = pytest.mark.django_db


def switches(player):
    """Those on their page, and whether each is on."""
    return {field.name: field.value() for field in player.browser.get("/settings/").context["notices"]}


def save(player, shown=None, **flipped):
    """As a browser sends the page, with `email_results=False` for a switch that was flipped."""
    shown = shown or switches(player)
    now = shown | {name.replace("_", ".", 1): is_on for name, is_on in flipped.items()}
    form = {f"initial-{name}": is_on for name, is_on in shown.items()} | {name: "on" for name in now if now[name]}
    assert player.browser.post("/settings/", {"quiet_from": 22, "quiet_until": 8, **form}).status_code == 302


def off(channel):
    return [name for name, kind in KINDS.items() if not kind.is_wanted(User.named("Ana"), transports()[channel])]


def test_settings_are_stored_and_outrank_the_browser(ana):
    form = {"language": "pt-br", "time_zone": "America/Recife", "quiet_from": 23, "quiet_until": 9}
    refused = ana.browser.post("/settings/", {**form, "quiet_until": 10}).text
    assert re.search(r"<details[^>]* open>\s*<summary>Quiet hours.*at most 10 hours", refused, re.DOTALL)
    assert "../etc/passwd is not one of" in errors_on(
        ana.browser.post("/settings/", {**form, "time_zone": "../etc/passwd"})
    )
    assert ">10 p.m.<" in ana.browser.get("/settings/").text
    page = ana.browser.post("/settings/", form, follow=True)
    user = page.context["user"]
    assert "Configurações" in page.text
    assert ">22:00<" in page.text
    assert ">America/São Paulo<" in page.text
    assert user.time_zone == "America/Recife"
    assert user.quiet_from == 23


def test_a_player_has_three_kinds_of_notice_and_a_moderator_one_more(ana, mod):
    three = [f"{channel}.{name}" for channel in ("email", "push") for name in ("my_turn", "invitations", "results")]
    assert switches(ana) == dict.fromkeys(three, True)
    assert switches(mod).keys() - set(three) == {"email.report", "push.report"}
    save(ana, email_my_turn=False, push_results=False)
    assert (off("email"), off("push")) == (["turn", "hurry", "reflex", "timeout"], ["over", "season", "tournament"])
    save(ana, email_my_turn=True)
    assert (off("email"), off("push")) == ([], ["over", "season", "tournament"])


def test_a_single_kind_that_was_stopped_stays_so_until_it_is_asked_for(ana):
    before = switches(ana)
    rigging.set_user("Ana", notifications_off=["email.hurry"])
    save(ana, before)  # from a page that was opened earlier
    save(ana, email_results=False)
    assert off("email") == ["hurry", "over", "season", "tournament"]
    assert (switches(ana)["email.my_turn"], switches(ana)["email.hurry"]) == (True, False)
    assert "Email: Your time is running out" in ana.browser.get("/settings/").text
    save(ana, email_hurry=True)
    assert off("email") == ["over", "season", "tournament"]


def test_a_channel_that_the_site_lacks_is_not_shown_and_keeps_its_choices(ana, settings):
    rigging.set_user("Ana", notifications_off=["email.over"])
    send_through(settings, "django.core.mail.backends.dummy.EmailBackend")
    assert list(switches(ana)) == ["push.my_turn", "push.invitations", "push.results"]
    save(ana, push_results=False)
    assert off("email") == ["over"]


def test_a_family_that_is_off_stays_off_for_a_kind_that_joins_it_later(ana, monkeypatch):
    save(ana, email_results=False)
    monkeypatch.setitem(KINDS, "later", type("Later", (Over,), {"name": "later"}))
    assert (off("email"), off("push")) == (["over", "season", "tournament", "later"], [])


@pytest.mark.parametrize("how", ["settings", "link"])
def test_a_channel_that_is_off_stays_off_for_a_kind_that_is_added_later(ana, client, how):
    if how == "settings":
        save(ana, email_my_turn=False, email_invitations=False, email_results=False)
    else:
        client.post(f"/u/{UNSUBSCRIBING.sign(f'{User.named(ana.name).pk}-turn')}/", {"all": "1"})
    assert [each.is_on(User.named("Ana"), "later") for each in transports().values()] == [False, True, True]
    assert not switches(ana)["email.results"]

    save(ana, email_results=True)
    assert KINDS.keys() - off("email") == {"over", "season", "tournament", "report"}  # only moderators are sent reports


def test_settings_has_the_way_out_and_an_unsaved_login_link(ana, vo):
    assert 'action="/accounts/logout/"' in ana.browser.get("/settings/").text
    page = vo.get("/settings/").text
    assert vo.link in page
    assert 'href="/accounts/logout/"' in page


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
