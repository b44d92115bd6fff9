from functools import partial

import pytest
from django.forms import model_to_dict

from tests.support.forms import press_deed
from tests.support.rigging import set_user
from unosite.accounts.site import SiteSettings

PAGE = "/admin/site/thissite/"


@pytest.fixture
def host(person):
    """A superuser. `host.save` changes those fields of This site, and `host.do` presses a deed's button."""
    host = person("Dona")
    set_user("Dona", is_staff=True, is_superuser=True)

    def save(shown=None, **changes):
        shown = model_to_dict(shown or SiteSettings.stored())
        fields = shown | changes | {f"initial-{name}": value for name, value in shown.items()}
        sent = {name: value for name, value in fields.items() if value is not None and value is not False}
        return host.browser.post(PAGE, sent, follow=True).text

    host.save, host.do = save, partial(press_deed, host)
    host.page = lambda: host.browser.get(PAGE).text
    host.test = lambda **fields: host.browser.post(f"{PAGE}test/", fields, follow=True).text
    return host
