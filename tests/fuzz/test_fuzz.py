"""Generated nonsense, NUL bytes and lone surrogates included, must end in a refusal and never in a crash."""

import json
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.formats.record_files import NotARecord, read_records
from tests.formats.test_record_files import RECORD
from tests.support.sites import BIN

pytestmark = pytest.mark.slow

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)

WORDS = ["play", "cut", "slap", "catch", "draw", "uno", "close", "red-1", "wild", "red", "\0", "\ud800", "%(x)s", ""]
KEYS = ["do", "card", "count", "color", "swap", "uno", "ms", "target", "seat", "id", "seen", "text", "cut", "turn"]
atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS) | st.text(st.characters())
values = st.recursive(
    atoms, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS), inner), max_leaves=6
)
bodies = st.fixed_dictionaries(
    {"do": st.sampled_from(WORDS)},
    optional={key: st.integers(-1, 3) | st.sampled_from(WORDS) | values for key in KEYS[1:]},
) | st.builds(
    lambda verb, key, value: {"do": verb, "seat": 0, "text": "a", key: value},
    st.sampled_from(WORDS),
    st.sampled_from(KEYS),
    atoms,
)


@SEEDED
@given(
    st.binary()
    | st.builds(
        lambda key, value: {**RECORD, key: value}, st.sampled_from([*RECORD, "rules", "seed", "dealer"]), values
    )
    | st.builds(
        lambda key, value: {**RECORD, "position": {**RECORD["position"], key: value}},
        st.sampled_from([*RECORD["position"], "color", "direction"]),
        values,
    )
    | st.builds(lambda moves: {**RECORD, "moves": moves}, st.lists(bodies, max_size=3))
)
def test_the_record_reader(content):
    with suppress(NotARecord):
        for record in read_records(content if isinstance(content, bytes) else json.dumps(content).encode()):
            assert len(record.replay().summary()["hands"]) == len(record.players)


def test_the_socket(big_site):
    ana, _ = players = big_site.players("Ana", "Bia")
    big_site.table(players, "red-1 red-2 wild", "red-3 red-4", turn_seconds=600)
    with ana.socket() as socket:

        @SEEDED
        @given(st.sampled_from(["move", "chat", "orders", "back", "reflex", "\ud800"]), bodies | values)
        def is_answered(kind, body):
            socket.send(**{"type": kind, kind: body})
            answer = socket.next("ack", "refused")
            assert answer["type"] == "ack" or answer["message"]

        is_answered()


def test_the_api_against_its_own_schema(big_site, tmp_path):
    ana, _ = players = big_site.players("Ana", "Bia")
    game_id = big_site.table(players, "red-1 red-2 wild", "red-3 red-4", turn_seconds=600, pace="days")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = {game_id}\n')
    command = [
        BIN / "schemathesis",
        "run",
        f"{ana.url}/api/v1/openapi.json",
        "--header",
        f"Authorization: Bearer {ana.token}",
    ]
    command += ["--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-4000:]
    operations = sum(map(len, ana.get("/openapi.json")["paths"].values()))
    assert f"Tested: {operations}" in done.stdout
