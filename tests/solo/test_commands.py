import json
import subprocess
import sys

import pytest

from games.engine.odds import model
from games.engine.odds.traits import Knowledge
from tests.support.positions import RECORD, lay_out


@pytest.fixture
def unosite(tmp_path):
    def run(*arguments, given=""):
        command = [sys.executable, "manage.py", *arguments]
        done = subprocess.run(
            command, input=given, capture_output=True, text=True, env={"UNO_DATA_DIR": tmp_path / "data"}
        )
        assert not (tmp_path / "data").exists()
        return done

    return run


@pytest.mark.slow
def test_puzzles_are_records_that_replay_to_a_win_and_can_be_reviewed(unosite):
    records = unosite("puzzles", "--count", "2", "--seed", "ç").stdout
    assert [json.loads(line)["winner"] for line in unosite("replay", "-", given=records).stdout.splitlines()] == [0, 0]
    reviews = [json.loads(line) for line in unosite("review", "-", given=records).stdout.splitlines()]
    assert [each["chances"][-1][0] for each in reviews] == [1, 1]


def test_a_review_stops_at_an_illegal_move_and_says_so(unosite):
    done = unosite("review", "-", given=json.dumps(RECORD | {"moves": RECORD["moves"] * 2}))
    assert (done.returncode, done.stderr) == (1, "Record 1: move 2 is illegal (not_your_turn).\n")
    assert len(json.loads(done.stdout)["chances"]) == 2


def test_a_broken_file_gets_no_half_review(unosite):
    done = unosite("review", "-", given=f"{json.dumps(RECORD)}\n{{}}")
    assert (done.returncode, done.stdout, "line 2" in done.stderr) == (2, "", True)


@pytest.mark.slow
def test_training_writes_networks_that_the_site_can_use(unosite, tmp_path):
    assert unosite("train", tmp_path / "weights.json", "--games", "30").returncode == 0
    shipped = json.loads(model.WEIGHTS.read_text())
    for name, weights in json.loads((tmp_path / "weights.json").read_text()).items():
        assert len(weights["direct"]) == len(shipped[name]["direct"])
        position = lay_out("red-1", "blue-1 blue-2 blue-3 green-4 green-6 yellow-7 yellow-8")
        assert model.Network(**weights).chances(position, Knowledge.of_every_hand(position))[0] > 0.5
