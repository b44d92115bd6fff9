"""A tournament as its players use it, through the API."""

from tests.support import rigging
from tests.support.groups import Circle


class Cup:
    """The first of the people organises it, and all of them check in."""

    def __init__(self, *people, circle=None, **body):
        self.circle = circle or Circle(*people)
        self.organiser, self.people = self.circle.organiser, self.circle.people
        self.id = self.circle.post("tournaments", **{"break_seconds": 0, **body})["id"]
        self.path = f"/tournaments/{self.id}"
        for each in people:
            self.post("join", each)

    def start(self):
        """Returns the first round's tables."""
        self.post("start")
        return self.tables()

    def read(self, by=None):
        return (by or self.organiser).get(self.path)

    def post(self, call, by=None, **body):
        return (by or self.organiser).post(f"{self.path}/{call}", **body)

    def refusal(self, call, by=None, **body):
        return (by or self.organiser).refusal(f"{self.path}/{call}", **body)

    def page(self, by=None, path=""):
        return (by or self.organiser).browser.get(f"{self.path}/{path}")

    def tables(self, *, consolation=False):
        """Of the latest round. Each player is pointed at their own."""
        tables = [table for table in self.read()["rounds"][-1]["tables"] if table["consolation"] == consolation]
        for table in tables:
            for name in set(table["players"]) & set(self.people):
                self.people[name].game_id = table["game"]
        return tables

    def finish(self, table, *winners):
        """All resign but those, or but the first seat."""
        for name in table["players"]:
            if name not in (winners or table["players"][:1]):
                self.people[name].request("POST", f"/games/{table['game']}/moves", {"do": "resign"})

    def win_with(self, table, *hands):
        """Its players hold those cards, in their order, and the first plays their red 1."""
        first = self.people[table["players"][0]]
        rigging.lay_out(table["game"], dict(zip(table["players"], ["red-1", *hands], strict=True)), first.name)
        first.post(f"/games/{table['game']}/moves", do="play", card="red-1")

    def play_a_round(self):
        for table in self.tables():
            if not table["advanced"]:
                self.finish(table)

    def play_out(self):
        for _ in range(20):
            if (tournament := self.read())["status"] != "running":
                return tournament
            self.play_a_round()
        raise AssertionError("it does not end")

    def places(self):
        return {player["name"]: player["place"] for player in self.read()["players"]}
