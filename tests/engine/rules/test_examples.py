import json
from pathlib import Path

import pytest

from games.engine.formats.records import Record

FILES = sorted((Path(__file__).parent / "examples").glob("*.jsonl"))
EXAMPLES = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_example(example):
    result = Record.model_validate(example).replay().summary()
    assert {key: result[key] for key in example["expect"]} == example["expect"]


def test_all_the_files_are_found():
    assert [file.stem for file in FILES] == ["edges", "options", "seeded", "teams", "worked"]
