"""Forms as a browser sends them: with the hidden fields of the page that they are on."""

import re
from html import unescape

TABLE_FORM = {"pace": "live", "live_turn": 30, "days_turn": 86_400, "seats": 4}


def squeezed(html):
    """On one line, so that a test of its markup does not depend on where its template wraps."""
    return re.sub(r" (?=>)", "", " ".join(html.split()))


def hidden_fields(html):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', squeezed(html)))


def form_on(browser, page, **fields):
    return {key: value for key, value in hidden_fields(browser.get(page).text).items() if key != "next"} | fields


def errors_on(page):
    """All that its form objects to, as one text."""
    lists = re.findall(r'<ul class="errorlist.*?</ul>', page.text, re.DOTALL)
    return unescape(" ".join(re.findall("<li>(.*?)</li>", "".join(lists), re.DOTALL)))


def press_action(moderator, action, page, **fields):
    """A button on a page of the admin. Returns the page that it leads to."""
    fields = {"action": action, "reason": "Because", "hours": 24, **fields}
    return squeezed(moderator.browser.post(f"/admin/{page}/moderate/", fields, follow=True).text)


def page_of(name):
    from games.accounts.models import User

    return f"accounts/user/{User.named(name).pk}"
