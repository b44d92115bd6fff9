import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sites import BIN, Site

EXAMPLES = Path(__file__).parents[1] / "engine" / "rules" / "examples"
MB = 1024**2
START = '{"format": "uno-record/1", "players": ["A", "B"], '
TOO_LONG, TOO_MANY = "the record is over 4 MB", "the file has over 100,000 records"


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


def test_an_unknown_rule_is_refused_by_name(nowhere):
    done = nowhere.command("replay", "-", input=f'{START}"rules": {{"slaps": false}}, "moves": []}}')
    assert (done.returncode, done.stdout) == (2, "")
    assert 'line 1: rules: unknown rule "slaps"' in done.stderr


def filled(before, each, after, size):
    return before + each * ((size - len(before) - len(after)) // len(each)) + after


def padded(size):
    """With an emoji, for which Python gives every character four bytes."""
    return filled(f'{START}"moves": [], "note": "🃏', "x", '"}', size)


def laid_out(draw):
    before = f'{START}"moves": [], "position": {{"turn": 0, "discard": ["red-1"], "hands": [["wild"]], "draw": ['
    return filled(before, f"{draw},", f"{draw}]}}}}", 4 * MB)


# Each has its exit status, and what it says or how many lines it prints.
LARGE = {
    "many records": (lambda: f"{padded(MB // 8)}\r\n" * 1000, 0, 1000),
    "one list of them": (lambda: f"[{','.join([padded(MB // 8)] * 1000)}]", 0, 1000),
    "the longest records": (lambda: padded(4 * MB) * 31, 0, 31),
    "the most moves": (lambda: filled(f'{START}"moves": [', '{"do":"close"},', '{"do":"close"}]}', 4 * MB), 1, 1),
    "the most faults": (lambda: laid_out("1"), 2, "position.draw.0: "),
    "the most lists": (lambda: laid_out("[]"), 2, "position.draw.0: "),
    "the most players": (lambda: filled('{"players": [', "1,", "1]}", 4 * MB), 2, "format: "),
    "one huge record": (lambda: filled(f'{START}"moves": [', '{"do":"close"},', "{}]}", 100 * MB), 2, TOO_LONG),
    "one huge text": (lambda: padded(100 * MB), 2, TOO_LONG),
    "one character too many": (lambda: padded(4 * MB + 1), 2, TOO_LONG),
    "one huge list": (lambda: filled("[", "{},", "{}]", 100 * MB), 2, TOO_MANY),
    "a huge list in a list": (lambda: filled("[[", "[],", "[]]]", 100 * MB), 2, TOO_LONG),
    "too many records": (lambda: filled("", f'{START}"moves": []}}\n', "", 100 * MB), 2, f"line 100001: {TOO_MANY}"),
    "only spaces": (lambda: " " * 100 * MB, 2, "holds no record"),
    "too large a file": (lambda: " " * 200 * MB, 2, "over 128 MB"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize(
    ("case", "how"), [*((case, "large.json") for case in LARGE), ("many records", "-"), ("too large a file", "-")]
)
def test_it_keeps_its_limits_in_a_gigabyte(tmp_path, case, how):
    text, status, expected = LARGE[case]
    (file := tmp_path / "large.json").write_bytes(text().encode())
    script = f'ulimit -v 1000000; {"cat large.json |" * (how == "-")} "$0" replay {how}'
    done = subprocess.run(
        ["sh", "-c", script, BIN / "unosite"], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    file.unlink()
    assert "Traceback" not in done.stderr
    assert done.returncode == status
    if status == 2:
        assert (expected in done.stderr, done.stdout) == (True, ""), done.stderr
    else:
        assert len(done.stdout.splitlines()) == expected
