"""Ending games, and reading what they came to."""

from games.accounts.models import User
from games.models import Partnership, Result, Rivalry, Standing
from tests.support import rigging


def go_on(clock, *players):
    clock.run(6)
    following = players[0].view()["series"]["next"]
    for player in players:
        player.game_id = following
    return players[0].view()


def win(winner, **hands):
    rigging.lay_out(winner.game_id, hands | {winner.name: "red-1"}, first=winner.name)
    return winner.play("red-1")


def listed(player, query="", of=None):
    path = f"/players/{User.named(of).pk}/history/" if of else "/history/"
    return [row.result.game_id for row in player.browser.get(f"{path}?{query}").context["rows"]]


def results(game_id, *fields):
    return list(Result.objects.filter(game=game_id).order_by("pk").values_list(*fields))


def standing(name, pace="live"):
    return Standing.objects.get(user=User.named(name), pace=pace)


def everything():
    """Every figure, without the ids that a rebuild changes."""
    rows = [row for model in (Result, Standing, Rivalry, Partnership) for row in model.objects.values()]
    return sorted(str(sorted({**row, "id": 0}.items())) for row in rows)
