"""Follows "Adding a house rule" in `docs/architecture.md` on a copy of the site, over games that are already stored."""

import shutil
from pathlib import Path

import httpx
import pytest

from tests.support.sites import Site

ROOT = Path(__file__).parents[2]
STEPS = {
    "games/engine/rules/options.py": "    mercy: bool = False\n",
    "games/web/words.py": 'MORE_RULES["mercy"] = HouseRule("Mercy", "Nobody holds over 25 cards.", ["red-1"])\n',
}


@pytest.mark.slow
def test_an_option_is_declared_once_and_stored_tables_get_its_default(tmp_path):
    for folder in ("games", "unosite", "templates", "static"):
        shutil.copytree(ROOT / folder, tmp_path / "source" / folder)
    for file, line in STEPS.items():
        with (tmp_path / "source" / file).open("a") as source:
            source.write(line)
    with Site(tmp_path) as before, Site(tmp_path, PYTHONPATH=str(tmp_path / "source")) as after:
        before.serve()
        ana, _ = players = before.players("Ana", "Bia")
        waiting = ana.open_table()["id"]
        running = before.table(players, "red-1", "red-4 red-6", turn_seconds=600)
        after.serve()
        upgraded = after.player(ana.name, ana.token)
        upgraded.game_id = running

        def page(path):
            answer = httpx.get(after.url + path, cookies={"sessionid": ana.cookie}, trust_env=False)
            return answer.raise_for_status().text

        assert "Mercy" not in page(f"/games/{waiting}/")
        assert "Mercy" in page("/games/new/")
        assert all(map(page, ("/", "/games/new/", f"/games/{running}/")))
        assert upgraded.play("red-1")["rules"]["mercy"] is False
        assert page(f"/games/{running}/match/")
        assert upgraded.open_table(rules={"mercy": True})["rules"]["mercy"] is True
        assert "+ Mercy" in page(f"/games/{upgraded.game_id}/")
