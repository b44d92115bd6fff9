import pytest

from tests.support import rigging
from tests.support.mail import SMTP, send_through

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9", "red-3 red-4 green-0", "green-1 green-2")


@pytest.mark.parametrize(
    ("pace", "verified", "offered"), [("days", False, True), ("days", True, False), ("live", False, False)]
)
def test_notifications_are_offered_to_whoever_none_can_reach(table, ana, bia, pace, verified, offered):
    if verified:
        rigging.verify_email("Ana")
    ana.open_table(pace=pace)
    assert 'id="push"' not in ana.browser.get(f"/games/{ana.game_id}/").text  # nothing is asked before a first move
    table(*HANDS, pace=pace)
    assert ('id="push"' in ana.browser.get(f"/games/{ana.game_id}/").text) == offered


@pytest.mark.parametrize("mail_server", [SMTP, "django.core.mail.backends.dummy.EmailBackend"])
def test_email_is_offered_where_the_site_can_send_it(table, ana, settings, mail_server):
    send_through(settings, mail_server)
    table(*HANDS, pace="days")
    assert ("Add an email" in ana.browser.get(f"/games/{ana.game_id}/").text) == (mail_server == SMTP)
    assert ('name="email.my_turn"' in ana.browser.get("/settings/").text) == (mail_server == SMTP)
