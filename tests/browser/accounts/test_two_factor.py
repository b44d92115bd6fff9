import re

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import WHOLE

pytestmark = pytest.mark.slow
PASSWORD = "tapa no monte"


def test_the_two_factor_secret_is_whole(small_site, visit):
    [ana] = small_site.players("Ana")
    ana.cookie = small_site.inside(rigging.give_password, ana.name, PASSWORD)
    page = visit("/accounts/2fa/totp/activate/", ana)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#authenticator_secret")).to_have_text(re.compile("^[A-Z2-7]{32}$"))
    assert page.locator("#authenticator_secret").evaluate(WHOLE)
