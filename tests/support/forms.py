"""Forms as a browser sends them: with the hidden fields of the page that they are on."""

import re


def hidden_fields(html):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', html))


def form_on(browser, page, **fields):
    return {key: value for key, value in hidden_fields(browser.get(page).text).items() if key != "next"} | fields
