"""The schema and `docs/api.md` tell the truth."""

import os
import re
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest

from games.engine.refusals import REFUSALS
from games.engine.rules import PRESETS
from tests.support.players import run_bots
from tests.support.services import needs
from tests.support.sites import BIN

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "api.md").read_text()


@pytest.fixture
def schema(client):
    return client.get("/api/v1/openapi.json").json()


def test_every_call_is_in_the_manual(schema):
    calls = {f"{method.upper()} {path[7:]}" for path, methods in schema["paths"].items() for method in methods}
    assert set(re.findall(r"`((?:GET|POST|PUT|DELETE) /[^`]+)`", MANUAL)) == calls


def test_every_refusal_is_listed_with_its_status(schema):
    rows = re.findall(r"^\| (\d{3}) \|(.+)", MANUAL, re.MULTILINE)
    listed = {code: int(status) for status, row in rows for code in re.findall(r"`([a-z_]+)`", row)}
    assert listed == {code: status for code, (status, _) in REFUSALS.items()}
    assert set(schema["components"]["schemas"]["Refusal"]["properties"]["error"]["enum"]) == set(REFUSALS)


def test_no_shape_is_left_untyped(schema):
    def untyped(node):
        if isinstance(node, dict):
            return node.get("additionalProperties") is True or node.get("items") == {} or untyped(list(node.values()))
        return isinstance(node, list) and any(map(untyped, node))

    assert not untyped(schema)
    assert untyped({"legal": {"items": {"additionalProperties": True}}})


@pytest.mark.slow
def test_the_manuals_bot_plays_a_game_to_its_end(small_site, tmp_path):
    (code,) = re.findall(r"```python\n(.+?)```", MANUAL, re.DOTALL)
    assert len(code.splitlines()) <= 50
    (tmp_path / "bot.py").write_text(code)
    ana, _, _ = players = small_site.players("Ana", "Bia", "Caio")
    printed = run_bots(tmp_path / "bot.py", players)
    view = ana.view()
    assert printed == [f"{view['players'][view['winner']]['name']} wins."] * 3
    assert not {move["do"] for move in ana.get("record")["moves"]} & {"timeout", "close"}


@pytest.mark.slow
def test_it_plays_a_whole_series_by_the_classic_rules_and_keeps_no_card_that_it_can_play(small_site, tmp_path):
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.+?)```", MANUAL, re.DOTALL)[1])
    ana, _ = players = small_site.players("Ana", "Bia")
    run_bots(tmp_path / "bot.py", players, rules=asdict(PRESETS["classic"]), series={"wins": 2})
    moves = ana.get("record")["moves"]
    while following := ana.view()["series"]["next"]:
        ana.game_id = following
        moves += ana.get("record")["moves"]
    assert max(ana.view()["series"]["scores"].values()) == 2
    assert {move["do"] for move in moves} & {"draw", "pass", "timeout"} == {"draw"}


@pytest.mark.slow
def test_the_manuals_first_example_runs_on_a_site_that_has_games(small_site):
    needs("curl", "curl")
    [ana] = small_site.players("Ana")
    ana.open_table()
    script = re.search(r"```sh\n(.+?)```", MANUAL, re.DOTALL)[1].replace("http://127.0.0.1:8000", small_site.url)
    environment = {**small_site.environment, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}
    printed = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True, check=True)
    assert '"error"' not in printed.stdout
    assert '"format":"uno-record/1"' in printed.stdout.replace(" ", "")
