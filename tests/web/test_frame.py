import re
from datetime import timedelta

import pytest

from games.accounts.models import User
from tests.support.rigging import set_user

pytestmark = pytest.mark.django_db


def test_each_page_marks_its_tab(family, ana):
    me = f"/players/{User.named('Ana').pk}/"
    tabs = {"/": "/", f"{family.path}/members/": "/groups/", "/leaderboard/": "/history/", "/settings/": me, me: me}
    for path, tab in tabs.items():
        places = ana.browser.get(path).text.split('class="places"')[1].split("</div>")[0]
        assert re.findall(r'href="([^"]+)"\s+aria-current', places) == [tab]


def test_a_mute_that_has_run_out_is_no_longer_shown(ana, clock):
    set_user("Ana", muted_until=clock.now() + timedelta(hours=1))
    User.named("Ana").banners.create(kind="muted", reason="Calma.")
    assert "Calma." in ana.browser.get("/rules/").text
    clock.skip(3601)
    assert "Calma." not in ana.browser.get("/rules/").text
