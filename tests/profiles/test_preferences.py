import pytest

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
