"""Giving proof of a way in, as the pages ask for it."""

import re

from tests.support.rigging import give_password

PASSWORD = "tapa no monte"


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


def sign_up(client, **fields):
    return client.post("/accounts/signup/", {"username": "João", "password1": PASSWORD, **fields}, follow=True)


def log_in(client, login="João", password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password}, follow=True)


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]
