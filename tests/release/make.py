"""Writes a release's fixtures. Run it once, on the commit that is released: python -m tests.release.make FOLDER"""

import json
import os
import re
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import Path

import django
import time_machine

from tests.release import surface
from tests.support import rigging
from tests.support.forms import press_action
from tests.support.players import Player

SECRET_KEY = "This key signs the login in a release's fixtures, and no real site."
PASSWORD = "tapa no monte"
HOUR = 3600
OUR_APPS = ("accounts", "games", "groups", "site")
DAYS = {"pace": "days", "turn_seconds": 24 * HOUR}
QUICK = {"cut_seconds": 0, "rules": {"slap": False}}


class Story:
    """A small site's past and present, made through its API and its pages."""

    def __init__(self, traveller):
        from django.test import Client

        self.traveller, self.games, self.groups, self.people, self.links, self.logins = traveller, {}, {}, {}, {}, {}
        self.api = Client()
        self.cast("Ana", "Bia", "João", "Duda", "admin")
        rigging.make_moderator("admin")
        rigging.set_user("admin", is_superuser=True)
        rigging.verify_email("Bia")
        rigging.set_user("Bia", time_zone="America/Recife", language="pt-br")
        self.browser = Client()
        self.browser.post("/accounts/signup/", {"username": "Caio", "password1": PASSWORD})

    def send(self, method, path, body, headers):
        return self.api.generic(method, path, body, "application/json", headers=headers)

    def cast(self, *names):
        """Those who are new get an account."""
        from django.test import Client

        for name in names:
            if name not in self.people:
                person = self.people[name] = Player(self.send, *rigging.new_account(name))
                person.browser = Client()
                person.browser.cookies["sessionid"] = person.cookie
        return [self.people[name] for name in names]

    def group(self, name, *people, **body):
        from tests.support.groups import Circle

        circle = Circle(*people, name=name, **body)
        self.groups[name] = circle.id
        return circle

    def enter(self, circle, name):
        """With only a name, by the group's link. Returns the browser."""
        from tests.support.groups import enter, login_link_on

        browser, page = enter(circle.link, name)
        self.links[name], self.logins[name] = login_link_on(page), browser.cookies["sessionid"].value
        circle.post("members", name=name, **{"in": False})
        return browser

    def win(self, winner, *losers):
        hands = {loser.name: cards for loser, cards in zip(losers, ("wild green-skip", "blue-9"), strict=False)}
        rigging.lay_out(winner.game_id, hands | {winner.name: "red-1"}, first=winner.name)
        winner.play("red-1")

    def go_on(self, *players):
        """To their series' next game."""
        self.wait(6)
        following = players[0].view()["series"]["next"]
        for player in players:
            player.game_id = following

    def close(self, name):
        from games.accounts.models import User
        from games.profiles.closing import close_account

        close_account(User.named(name))
        for known in (self.people, self.links, self.logins):
            known.pop(name, None)

    def wait(self, seconds):
        from games.history.tasks import enter_ended_games
        from games.models import Game
        from games.tables.tasks import meet_deadline

        end = datetime.now(UTC) + timedelta(seconds=seconds)
        while game := Game.objects.filter(deadline__lte=end).order_by("deadline").first():
            self.traveller.move_to(max(game.deadline, datetime.now(UTC)))
            meet_deadline(game.pk)
        self.traveller.move_to(end)
        enter_ended_games()

    def deal(self, name, /, *players, bot=None, **settings):
        host, *guests = players
        self.games[name] = host.open_table(*guests, **{"cut_seconds": 0, **settings})["id"]
        if bot:
            host.post("bots", level=bot)
        host.post("start")

    def reach(self, name, state, *players, most=25, seconds=0.0, **settings):
        """Deals until a game gets there in few moves, so that the fixtures stay small."""
        from django.db import transaction

        while True:
            with transaction.atomic():
                self.deal(name, *players, **settings)
                for _ in range(most):
                    if state(players[0].view()):
                        return
                    self.step(players, seconds)
                transaction.set_rollback(True)

    def step(self, players, seconds):
        if seconds:
            self.wait(seconds)
        for player in players:
            view = player.view()
            if view["reflex"] is None and view["legal"]:
                player.move(**max(view["legal"], key=lambda move: move.get("count", 0)), uno=True)
                return

    def moderate(self, action, **subjects):
        from games.accounts.models import User
        from games.moderation.actions import ActionKind, ModerationAction
        from games.moderation.services import moderate

        moderate(
            ModerationAction(moderator=User.named("admin"), kind=ActionKind(action), reason="A sample", **subjects)
        )

    def until_away(self, absent, present):
        while not absent.view()["players"][0]["away"]:
            self.step([present], 0)
            self.wait(30)


def the_past(story):
    from games.models import Game

    ana, bia, joao, duda = story.cast("Ana", "Bia", "João", "Duda")

    def over(view):
        return view["status"] == "finished"

    story.reach("won", over, ana, bia, joao, most=40, seconds=0.217)
    ana.post("chat", text="Boa! <b>gg</b> 🎉")
    joao.post("report", reason="Se gabando", message=ana.view()["version"])
    story.reach("won over days", over, ana, bia, seconds=0.333, pace="days")
    story.reach("won with a bot", over, ana, most=60, seconds=0.7, bot="hard")
    story.deal("resigned before any play", ana, bia)
    bia.move("resign")
    story.deal("resigned against someone away", joao, ana, rules={"slap": False})
    story.until_away(joao, ana)
    ana.move("resign")
    story.deal("annulled", bia, joao)
    joao.move("resign")
    story.wait(1)
    story.moderate("annul", game=Game.objects.get(pk=bia.game_id))
    story.deal("abandoned", ana, joao)
    story.moderate("end", game=Game.objects.get(pk=ana.game_id))
    story.deal("left by a closed account", duda, ana, public=False)
    duda.post("pause")
    story.close("Duda")
    story.wait(HOUR)


def a_family(story):
    """A season that has ended and one that runs, a round that runs, and the time of the next."""
    lia, rui, teo, zuleica = story.cast("Lia", "Rui", "Téo", "Zuleica")
    rigging.verify_email("Lia", "Rui", "Téo")
    rigging.set_user("Rui", time_zone="America/Recife", language="pt-br")
    family = story.group("Os Silva", lia, rui, teo, zuleica, table={"seats": 2, **DAYS, **QUICK})
    for organiser in (rui, teo, zuleica):
        family.post("members", name=organiser.name, organiser=True)
    for name in ("Vó Nena", "Tio Zé", "Primo Edu", "Quirino"):
        story.enter(family, name)
    renamed = story.enter(family, "Nando")
    for _ in range(2):
        family.play_a_round(winner=zuleica)
        story.wait(100)
    family.post("seasons/end")
    story.wait(100)
    family.play_a_round(winner=lia)

    renamed.post("/settings/name/", {"name": "Fernando"})
    for known in (story.links, story.logins):
        known["Fernando"] = known.pop("Nando")
    story.close("Zuleica")
    story.close("Quirino")

    family.admit(*story.cast("Xavier"))
    family.post("remove", name="Xavier")
    story.wait(100)
    family.deal()
    story.games["round"] = lia.game_id
    now = datetime.now(UTC)
    family.post("settings", season_ends_at=(now + timedelta(days=300)).isoformat())
    family.post("rounds", starts_at=(now + timedelta(days=2)).isoformat())


def news_of_groups(story):
    """The other banners that a group gives."""
    from games.groups.tasks import tend_groups

    admin, olga, paulo, wanda = story.cast("admin", "Olga", "Paulo", "Wanda")
    story.group("Órfãos", wanda, olga)
    story.close("Wanda")
    story.group("Sozinho", paulo, table={"starts_at": (datetime.now(UTC) + timedelta(minutes=10)).isoformat()})
    story.wait(700)
    tend_groups()
    rude = story.group("Feio", paulo, olga)
    rude.post("report", by=olga, reason="O nome")
    press_action(admin, "rename", f"groups/group/{rude.id}", name="Bonito", reason="A sample")
    story.groups["Bonito"] = story.groups.pop("Feio")
    press_action(admin, "close", f"groups/group/{story.group('Fechado', paulo, olga).id}", reason="A sample")


def sanctions(story):
    """And the other banners."""
    from concurrent.futures import Future

    from games.accounts import adapter, mail
    from games.accounts.models import User
    from games.models import Report

    olga, paulo, _, _, _, _, yuri = story.cast("Olga", "Paulo", "Mudo", "Banido", "Palavrão", "Mod", "Yuri")
    story.deal("reported", olga, paulo, yuri, **QUICK)
    for name in ("Paulo", "Yuri"):
        olga.post("report", reason="Demorou", player=name)
    for player in (paulo, yuri):
        player.move("resign")
    story.wait(1)
    story.moderate("mute", player=User.named("Yuri"))
    story.close("Yuri")
    for report in Report.objects.filter(game=olga.game_id):
        story.moderate("dismiss", report=report)
    story.enter(story.group("De volta", olga), "Yuri")

    story.moderate("mute", player=User.named("Mudo"), until=datetime.now(UTC) + timedelta(days=3))
    story.moderate("ban", player=User.named("Banido"))
    story.moderate("new_name", player=User.named("Palavrão"))
    for name in ("Banido", "Palavrão"):
        story.logins[name] = story.people.pop(name).cookie
    story.moderate("promote", player=User.named("Mod"))

    olga.open_table(paulo)
    olga.post("cancel")
    refused = Future()
    refused.set_result(mail.Failure("SMTP 554 No"))
    adapter._follow_slow_mail(User.named("Paulo").pk, "paulo@example.org", refused)


def past_series(story):
    from games.models import Game

    players = gil, ivo, nina = story.cast("Gil", "Ivo", "Nina")
    story.deal("series that is over", *players, series={"points": 100}, name="Copa da Vó", **QUICK)
    story.win(gil, ivo, nina)
    story.go_on(*players)
    story.win(gil, ivo, nina)
    story.deal("series with an annulled game", *players, series={"wins": 2}, **DAYS, **QUICK)
    story.win(ivo, gil, nina)
    story.go_on(*players)
    story.games["series after an annulled game"] = gil.game_id
    story.moderate("annul", game=Game.objects.get(pk=story.games["series with an annulled game"]))


def playing_ahead(story):
    from games.models import Game

    gil, ivo = story.cast("Gil", "Ivo")
    gil.open_table(ivo, name="Mesa da varanda", slap_mode="ahead", **DAYS)
    for player, ms in ((gil, 310), (ivo, 450)):
        player.post("reflex")
        story.wait((Game.objects.get(pk=gil.game_id).deadline - datetime.now(UTC)).total_seconds() + ms / 1000)
        player.move("slap", ms=ms)
    gil.post("start")
    story.games["planned"] = gil.game_id
    waiting = next(player for player in (gil, ivo) if not player.view()["legal"])
    waiting.post("plan", moves=[], fill=True, call_me=True)
    starts_at = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    story.games["set for later"] = gil.open_table(ivo, starts_at=starts_at, **DAYS)["id"]


def between_games(story):
    """Last, since the next games are dealt six seconds later."""
    gil, ivo, nina = story.cast("Gil", "Ivo", "Nina")
    story.deal("between two games", gil, ivo, series={"wins": 2}, **DAYS, **QUICK)
    story.win(gil, ivo)
    story.group("Liga", nina, ivo, table={"series": {"wins": 2}, **DAYS, **QUICK}).deal()
    story.games["a group's, between two games"] = nina.game_id
    story.win(nina, ivo)
    story.wait(0)


def the_present(story):
    from games.accounts.models import User

    ana, bia, joao = story.cast("Ana", "Bia", "João")

    story.deal("everyone away", ana, joao, rules={"slap": False})
    story.wait(200)
    story.deal("paused", joao, bia, public=False, **DAYS)
    story.wait(100)
    joao.post("chat", text="Já volto")
    joao.post("pause")
    story.deal("away", joao, ana, rules={"slap": False})
    story.until_away(joao, ana)

    story.games["waiting"] = ana.open_table(bia, public=False, **DAYS)["id"]
    for name in ("João", "Caio"):
        ana.post("invite", name=name)
    joao.post(f"/games/{ana.game_id}/decline")
    story.reach("owing", lambda view: view["owed"] and not view["window"], ana, bia, **DAYS)
    ana.post("orders", cut=True)
    story.reach("slap", lambda view: view["window"], ana, joao, bia)
    ana.move("slap")
    story.reach("reflex slap", lambda view: view["window"], ana, bia, reflex_slap=True, **DAYS)
    ana.post("reflex")
    story.deal("with a bot", bia, bot="hard", **DAYS)
    story.moderate("warn", player=User.named("João"))
    bia.post("/me/vacation", days=2)
    bia.request("PUT", "/me/blocked/Caio")


CHAPTERS = (the_past, a_family, news_of_groups, sanctions, past_series, playing_ahead, the_present, between_games)


def answers(story):
    """What the API tells each person, by address."""
    from games.models import Game

    told = {}
    for name, person in story.people.items():
        paths = ["/me", "/history", "/invitations", f"/players/{name}"]
        for game in Game.objects.filter(players__name=name):
            paths += [f"/games/{game.pk}"]
            paths += [f"/games/{game.pk}/events"] * (game.pk in (story.games["won"], story.games["paused"]))
        for group in person.get("/groups"):
            if person.get(path := f"/groups/{group['id']}")["members"][0]["name"] == name:
                paths += [path, f"{path}/games", f"{path}/seasons/1"]
        told[name] = {path: person.get(path) for path in paths}
    return told


def write(folder, story):
    from django.apps import apps
    from django.core import serializers
    from django.core.management import call_command
    from django.db.migrations.loader import MigrationLoader
    from django.test import Client

    from games.models import Game
    from games.tables.queries import record_of

    def save(name, content):
        (folder / name).write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n")

    def save_lines(name, rows):
        (folder / name).write_text("".join(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in rows))

    # Not `dumpdata`, which rounds times to the millisecond.
    rows = (row for model in apps.get_models() if not model._meta.proxy for row in model._base_manager.order_by("pk"))
    save_lines("database.jsonl", serializers.serialize("python", rows))
    save("answers.json", answers(story))
    ended = Game.objects.filter(status__in=Game.OVER).exclude(started_at=None).order_by("pk")
    save_lines("records.jsonl", map(record_of, ended))
    call_command("replay", folder / "records.jsonl", stdout=(replayed := StringIO()))
    (folder / "replayed.jsonl").write_text(replayed.getvalue())
    save("openapi.json", Client().get("/api/v1/openapi.json").json())
    (folder / "offered.txt").write_text("\n".join(surface.offered()) + "\n")
    (folder / "bot.py").write_text(re.search(r"```python\n(.+?)```", Path("docs/api.md").read_text(), re.DOTALL)[1])
    site = {
        "now": datetime.now(UTC).isoformat(),
        "migrations": {app: name for app, name in MigrationLoader(None).graph.leaf_nodes() if app in OUR_APPS},
        "games": story.games,
        "groups": story.groups,
        "links": story.links,
        "cookies": story.logins | {name: person.cookie for name, person in story.people.items()},
        "tokens": {name: person.token for name, person in story.people.items()},
        "login": {"name": "Caio", "password": PASSWORD, "cookie": story.browser.cookies["sessionid"].value},
    }
    (folder / "site.json").write_text(json.dumps(site, ensure_ascii=False, indent=2) + "\n")


def main(folder):
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    with tempfile.TemporaryDirectory() as data:
        os.environ.update(UNO_DATA_DIR=data, UNO_SECRET_KEY=SECRET_KEY, UNO_RATE_LIMITS="off", DATABASE_URL="")
        os.environ.update(REDIS_URL="", DJANGO_SETTINGS_MODULE="unosite.settings")
        django.setup()
        setup_test_environment()
        call_command("migrate", verbosity=0)
        start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=1)
        with time_machine.travel(start, tick=False) as traveller:
            story = Story(traveller)
            for chapter in CHAPTERS:
                chapter(story)
            write(folder, story)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
