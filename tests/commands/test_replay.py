import json
from pathlib import Path

import pytest

from tests.support.sites import Site

EXAMPLES = Path(__file__).parents[1] / "rules" / "examples"


@pytest.fixture
def nowhere(tmp_path):
    """Replaying needs no site, so nothing in the environment can stop it."""
    return Site(tmp_path, DATABASE_URL="nonsense")


@pytest.mark.parametrize(("name", "status"), [("seeded", 0), ("worked", 1), ("edges", 1)])
def test_it_prints_a_line_for_each_record(nowhere, name, status):
    file = EXAMPLES / f"{name}.jsonl"
    done = nowhere.command("replay", file)
    assert done.returncode == status
    for printed, line in zip(done.stdout.splitlines(), file.read_text().splitlines(), strict=True):
        assert json.loads(line)["expect"].items() <= json.loads(printed).items()
    assert list(nowhere.folder.iterdir()) == []


def test_a_dash_reads_standard_input(nowhere):
    done = nowhere.command("replay", "-", input='{"format": "uno-record/1", "players": ["A", "B"], "moves": []}')
    assert done.returncode == 0
    assert json.loads(done.stdout)["hand_sizes"] == [7, 7]


@pytest.mark.parametrize(("file", "message"), [("-", "line 2: not valid JSON"), ("gone.json", "Cannot read gone.json")])
def test_what_is_no_record_exits_with_2(nowhere, file, message):
    done = nowhere.command("replay", file, input="\nhello")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
