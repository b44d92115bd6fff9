"""A group as its members use it, through the API."""

import re

from django.test import Client


class Circle:
    def __init__(self, organiser, *others, **body):
        made = organiser.post("/groups", **{"name": "Os Silva", **body})
        self.id, self.invite, self.organiser = made["id"], made["invite"], organiser
        self.people = {organiser.name: organiser}
        self.path, self.link = f"/groups/{self.id}", f"/groups/join/{self.invite}/"
        self.admit(*others)

    def admit(self, *people):
        for each in people:
            each.post(f"{self.path}/join", invite=self.invite)
            self.people[each.name] = each

    def read(self, by=None):
        return (by or self.organiser).get(self.path)

    def post(self, call, by=None, **body):
        return (by or self.organiser).post(f"{self.path}/{call}", **body)

    def refusal(self, call, by=None, **body):
        return (by or self.organiser).refusal(f"{self.path}/{call}", **body)

    def deal(self, **body):
        """Returns the names at each table, and points each player at their own."""
        tables = []
        for game_id in self.post("rounds", **body)["games"]:
            tables.append([seat["name"] for seat in self.organiser.get(f"/games/{game_id}")["players"]])
            for name in set(tables[-1]) & set(self.people):
                self.people[name].game_id = game_id
        return tables

    def play_a_round(self, winner=None):
        """At each table all resign but one: `winner` where they sit, and the first seat elsewhere."""
        tables = self.deal()
        for names in tables:
            for name in set(names) - {winner.name if winner and winner.name in names else names[0]}:
                self.people[name].move("resign")
        return tables

    def table(self):
        return [(line["name"], line["points"], line["games"], line["wins"]) for line in self.read()["standings"]]

    def who_is_in(self):
        return [member["name"] for member in self.read()["members"] if member["in"]]

    def page(self, path="", by=None, **headers):
        return (by or self.organiser).browser.get(f"{self.path}/{path}", headers=headers)


def enter(path, name, **fields):
    """A new browser sends a name to a link. Returns it, and the page that it comes to."""
    browser = Client()
    return browser, browser.post(path, {"name": name, **fields}, follow=True)


def login_link_on(page):
    """As the settings show it to the browser that opened that page."""
    return re.search(r'value="http://testserver(/back/[^"]+)"', page.client.get("/settings/").text)[1]


def who(browser):
    return getattr(browser.get("/rules/").context["user"], "username", "")


def come_back(link):
    """A new browser presses the button behind a way-back link."""
    browser = Client()
    browser.page = browser.post(link, follow=True)
    return browser
