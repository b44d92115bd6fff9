"""Giving proof of a way in, as the pages ask for it."""

import re

from tests.support.rigging import give_password


def code_in(message):
    return re.search(r"^[A-Z0-9-]{6,9}$", message.body, re.MULTILINE)[0]


def prove(browser, password):
    return browser.post("/accounts/reauthenticate/", {"password": password})


def prove_by_email(browser, mailoutbox):
    form = browser.get("/accounts/reauthenticate/code/").context["form"]
    fields = {name: field.choices[0][0] for name, field in form.fields.items()}
    browser.post("/accounts/reauthenticate/code/", fields)
    return browser.post("/accounts/reauthenticate/code/confirm/", {"code": code_in(mailoutbox[-1])})


def with_proof(player, password="tapa no monte"):
    """Gives a player of the cast a password that the test knows, and proves it in their browser."""
    player.browser.cookies["sessionid"] = give_password(player.name, password)
    prove(player.browser, password)
