"""Follows each recipe in `docs/architecture.md` on a copy of the site, over games that are already stored."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from bs4 import BeautifulSoup

from tests.support import rigging
from tests.support.forms import TABLE_FORM
from tests.support.mail import MailServer
from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
# Each step is a file, the text that the new lines go in front of, and those lines.
A_HOUSE_RULE = [
    ("games/engine/rules/options.py", "    number_finish:", "    mercy: bool = False\n"),
    ("games/web/words.py", '    "free_draw":', '    "mercy": HouseRule("Mercy", "Nobody holds over 25 cards.", []),\n'),
]
A_SETTING = [
    (
        "games/engine/formats/table_settings.py",
        "    slap_mode: SlapMode = Field(",
        "    strict: int = Field(0, ge=0, le=1)\n",
    ),
    (
        "games/web/words.py",
        '    "start_when_full":',
        '    "strict": SettingWords("Strict", choices={0: "No", 1: "Very"}),\n',
    ),
    (
        "games/engine/deciding/absence.py",
        "    player.timeouts += 1",
        "    player.timeouts += table.game.settings.strict * 10\n",
    ),
]
A_NOTIFICATION = [
    (
        "games/notifications/kinds.py",
        "# In the order of the settings page.",
        """class LastCard(Kind):
    name, label = "last_card", "A rival has one card"

    @classmethod
    def follow(cls, table):
        for made in table.effects.moves:
            if made.move.lands_a_card and len(table.dealt.position.hands[made.move.seat]) == 1:
                cls.post(table, set(table.user_ids) - {table.players[made.move.seat].user_id})

    def lines(self, game, me):
        return ["Watch out!"]

""",
    ),
    ("games/notifications/kinds.py", "        SeasonEnded,\n", "        LastCard,\n"),
]
A_PAGE = [
    (
        "games/history/views.py",
        "@for_players\ndef leaderboard",
        """@for_players
def wins(request):
    return render(request, "history/wins.html", {"wins": request.user.results.filter(outcome="won").count()})

""",
    ),
    ("games/history/urls.py", '    path("leaderboard/"', '    path("wins/", views.wins, name="wins"),\n'),
    ("templates/history/wins.html", "", '{% extends "base.html" %}{% block content %}{{ wins }} wins{% endblock %}'),
]


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """The changed site, with Ana and Bia, and a waiting table and a running game from before the change."""
    folder, mail = tmp_path_factory.mktemp("recipes"), MailServer()
    for part in ("games", "unosite", "templates", "static"):
        shutil.copytree(ROOT / part, folder / "source" / part)
    for name, anchor, lines in (*A_HOUSE_RULE, *A_SETTING, *A_NOTIFICATION, *A_PAGE):
        (file := folder / "source" / name).touch()
        assert file.read_text().count(anchor) == 1, name
        file.write_text(file.read_text().replace(anchor, lines + anchor))
    with Site(folder) as before:
        before.serve()
        players = before.players("Ana", "Bia")
        before.inside(rigging.verify_email, *(player.name for player in players))
        waiting = players[0].open_table()["id"]
        running = before.table(players, "red-1 red-2", "red-4 red-6", turn_seconds=600)
    mail.start()
    with Site(folder, PYTHONPATH=str(folder / "source"), EMAIL_URL=f"smtp://127.0.0.1:{mail.port}") as site:
        site.serve()
        ana, bia = (site.player(player.name, player.token) for player in players)
        with httpx.Client(base_url=site.url, cookies={"sessionid": players[0].cookie}, trust_env=False) as browser:
            yield SimpleNamespace(
                site=site,
                ana=ana,
                bia=bia,
                browser=browser,
                mail=mail,
                waiting=waiting,
                running=running,
                page=lambda path: browser.get(path).raise_for_status().text,
            )
    mail.stop()


def test_none_needs_a_migration(changed):
    assert changed.site.command("makemigrations", "--check", "--dry-run").stdout == "No changes detected\n"


def test_a_house_rule_reaches_the_form_and_the_api_and_stored_tables_get_its_default(changed):
    assert "Mercy" not in changed.page(f"/games/{changed.waiting}/")
    assert "Mercy" in changed.page("/games/new/")
    assert changed.ana.get(f"/games/{changed.running}")["rules"]["mercy"] is False
    assert changed.ana.open_table(rules={"mercy": True})["rules"]["mercy"] is True
    assert "+ Mercy" in changed.page(f"/games/{changed.ana.game_id}/")


def test_a_setting_reaches_the_form_the_api_the_store_and_deciding(changed):
    ana, browser = changed.ana, changed.browser
    assert ana.get(f"/games/{changed.waiting}")["strict"] == 0
    assert ana.refusal("/games", strict=2) == (422, "malformed")
    assert "strict" in browser.get("/api/v1/openapi.json").json()["components"]["schemas"]["View"]["properties"]

    changed.page("/games/new/")
    form = TABLE_FORM | {"strict": 1, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    address = browser.post("/games/new/", data=form).headers["Location"]
    assert (
        BeautifulSoup(changed.page(f"{address}settings/"), "html.parser").select_one("#id_strict [selected]").text
        == "Very"
    )

    ana.game_id = int(address.split("/")[2])
    assert ana.post("settings", turn_seconds=2)["strict"] == 1
    ana.post("bots")
    ana.post("start")
    assert wait_for(lambda: ana.view()["timeouts"]) == 11


def test_a_notification_has_its_switches_and_is_sent(changed):
    assert "A rival has one card" in changed.page("/settings/")
    changed.ana.game_id = changed.running
    changed.ana.play("red-1")
    [message] = wait_for(lambda: changed.mail.messages)
    assert "A rival has one card" in message["Subject"]
    assert "Watch out!" in message.get_content()


def test_a_page_opens(changed):
    assert "0 wins" in changed.page("/wins/")
