import pytest

from tests.support.rigging import set_user
from unosite.accounts.site import SiteSettings

PAGE = "/admin/site/thissite/"


@pytest.fixture
def host(person):
    """A superuser. `host.save` changes those fields of This site, and `host.do` presses a deed's button."""
    host = person("Dona")
    set_user("Dona", is_staff=True, is_superuser=True)

    def save(**changes):
        fields = {name: value for name, value in vars(SiteSettings.stored()).items() if name != "_state"} | changes
        sent = {name: value for name, value in fields.items() if value is not None and value is not False}
        return host.browser.post(PAGE, sent, follow=True).text

    def do(action, page, **fields):
        fields = {"action": action, "reason": "Because", "hours": 24, **fields}
        return host.browser.post(f"/admin/{page}/moderate/", fields, follow=True).text

    host.save, host.do = save, do
    host.page = lambda: host.browser.get(PAGE).text
    host.test = lambda **fields: host.browser.post(f"{PAGE}test/", fields, follow=True).text
    return host
