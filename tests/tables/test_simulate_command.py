import json
import os
import pty
import re
import subprocess
import termios
from collections import Counter
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.engine.formats.record_files import read_records
from games.engine.rules import PRESETS, Options
from games.engine.simulation import BY_SEATS
from games.management.commands.simulate import mean, wilson
from tests.support.sites import BIN, Site


def simulate(arguments):
    printed = StringIO()
    call_command("simulate", *arguments.split(), stdout=printed)
    return printed.getvalue()


def test_its_records_replay_to_the_winners_that_it_reports(tmp_path):
    out = tmp_path / "games.jsonl"
    printed = simulate(f"--games 9 --players 3 --levels hard easy --without cut --decks 2 --seed 1 --out {out}")
    records = list(read_records(out.read_bytes()))
    assert [[name.endswith("(hard)") for name in record.players].index(True) for record in records] == [0, 2, 1] * 3
    assert {(record.rules.cut, record.rules.decks, record.replay().refused) for record in records} == {(False, 2, None)}
    wins = Counter(record.players[record.replay().position.winner].split("(")[1][:-1] for record in records)
    assert re.search(rf"hard +1 +{wins['hard']} .*33.3%\neasy +2 +{wins['easy']} .*66.7%", printed)
    assert f"takes {sum(len(record.moves) for record in records) / 9:.1f} ± " in printed


def test_in_teams_a_level_is_a_teams(tmp_path):
    out = tmp_path / "games.jsonl"
    printed = simulate(f"--games 4 --teams 3 --open-partners --levels normal easy --unaware --seed 1 --out {out}")
    first, *_ = records = list(read_records(out.read_bytes()))
    assert [name.split(" (")[1] for name in first.players] == ["normal)", "easy, unaware)", "easy, unaware)"] * 2
    assert {(record.rules.teams, record.rules.open_partners) for record in records} == {(3, True)}
    wins = sum(record.players[record.replay().position.winner].endswith("(normal)") for record in records)
    assert re.search(rf"normal +2 +{wins} .*33.3%\neasy, unaware +4 +{4 - wins} .*66.7%", printed)
    assert "plans, slap taken ahead" in simulate("--games 1 --teams 2 --over-days")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--teams 2 --players 5", "5 players do not make 2 equal teams"),
        ("--teams 2 --levels easy easy hard", "3 bots for 2 teams"),
        ("--open-partners", "need --teams"),
        ("--unaware", "need --teams"),
    ],
)
def test_bad_teams_are_named(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        simulate(f"--games 1 {arguments}")


def test_a_seed_repeats_its_games_and_a_run_without_one_prints_its_own():
    first = simulate("--games 3")
    seed = re.search(r"Seed: '(\w+)'", first)[1]
    assert simulate(f"--games 3 --seed {seed}") == first
    assert simulate("--games 3") != first


def test_it_compares_the_house_rules():
    rows = simulate("--games 6 --seed 1 --without pairs --compare").splitlines()[-8:]
    changes = {row[:18].strip(): row.split()[-3] for row in rows[1:]}
    assert list(changes) == [
        *(f"without {rule}" for rule in ("slap", "silence", "swap", "cut")),
        *("with pairs", "without stack", "two decks"),
    ]
    assert changes["without silence"] == "+0.0"  # bots never talk
    alone = simulate("--games 6 --seed 1 --without pairs cut")
    assert f"of which {' '.join(rows[4].split()[2:5])} are" in alone


def test_it_takes_a_preset_and_options(tmp_path):
    printed = simulate(f"--games 1 --preset classic --with cut --without challenge --compare --out {tmp_path}/games")
    rules = json.loads((tmp_path / "games").read_text())["rules"]
    assert Options(**rules) == replace(PRESETS["classic"], cut=True, challenge=False)
    assert "without free_draw" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--games 0", "--games: it must be a whole number, 1 or more"),
        ("--games 1 --players 11", "--players: invalid choice: 11"),
        ("--games 1 --levels genius", "invalid choice: 'genius'"),
        ("--games 1 --players 2 --levels easy easy easy", "3 bots for 2 seats"),
        ("--games 1 --with cut --without cut", "--with and --without both name cut"),
        ("--games 1 --out /nowhere/games.jsonl", "Cannot write /nowhere/games.jsonl: No such file"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(CommandError, match=message):
        simulate(arguments)


@pytest.mark.slow
def test_the_command_needs_no_site_and_shows_progress_on_a_terminal(tmp_path):
    site = Site(tmp_path, DATABASE_URL="nonsense")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [BIN / "unosite", "simulate", "--games", "200", "--players", "2", "--seed", "1", "--out", "games.jsonl"]
    subprocess.run(command, env=site.environment, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"0/200" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert [file.name for file in tmp_path.iterdir()] == ["games.jsonl"]
    # So many games are shared among processes, and come out the same.
    shared = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    simulate(f"--games 2 --players 2 --seed 1 --out {tmp_path}/few.jsonl")
    assert shared[:2] == [json.loads(line) for line in (tmp_path / "few.jsonl").read_text().splitlines()]
    assert len(shared) == 200


def test_the_intervals_are_the_textbooks():
    assert wilson(25, 100) == pytest.approx((0.1755, 0.3430), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert str(mean([8, 12] * 50)) == "10.0 ± 0.4"
    assert str(mean([8])) == "8.0"


def days_in(printed):
    return [float(days) for days in re.findall(r"^(?:no )?plans, \D+([\d.]+) ±", printed, re.MULTILINE)]


@pytest.mark.slow
@pytest.mark.parametrize("players", [4, 8])
def test_plans_cut_a_game_over_days_to_a_third_as_the_form_says(players):
    without, ahead, reflex = days_in(simulate(f"--over-days --games 150 --players {players} --seed test"))
    assert ahead <= without / 3
    assert (without, ahead, reflex) == pytest.approx(tuple(BY_SEATS[players]), rel=0.2)


@pytest.mark.slow
def test_a_game_of_four_played_as_the_page_offers_takes_two_days_and_never_runs_far_alone():
    printed = simulate("--over-days --games 200 --players 4 --seed test")
    assert days_in(printed)[1] <= 2
    assert int(re.search(r"^plans, slap taken ahead.* (\d+)$", printed, re.MULTILINE)[1]) <= 20


def test_over_days_more_looks_make_a_shorter_game():
    seldom, often = (days_in(simulate(f"--over-days {looks} --games 4 --players 2 --seed 1")) for looks in (2, 40))
    assert len(seldom) == 3
    assert all(few > many for few, many in zip(seldom, often, strict=True))


@pytest.mark.parametrize("arguments", ["0", "101", "3 --compare", "3 --levels hard", "3 --out x"])
def test_over_days_refuses_what_it_cannot_do(arguments):
    with pytest.raises(CommandError, match="--over-days"):
        simulate(f"--games 1 --over-days {arguments}")
