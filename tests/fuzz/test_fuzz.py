"""Generated nonsense, NUL bytes and lone surrogates included, must end in a refusal and never in a crash."""

import json
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from games.engine.formats.record_files import NotARecord, read_records
from games.tables.consumers import ACTIONS
from tests.support.groups import Circle
from tests.support.players import Socket
from tests.support.positions import RECORD
from tests.support.sites import BIN

pytestmark = pytest.mark.slow

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)

VERBS = ["play", "cut", "slap", "catch", "draw", "pass", "challenge", "uno", "close"]
WORDS = [*VERBS, "red-1", "wild", "red", "thanks", "\0", "\ud800", "%(x)s", ""]
KEYS = ["do", *sorted({"seat", "turn", *(key for shape, _ in ACTIONS.values() for key in shape.model_fields)} - {"do"})]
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


@pytest.mark.parametrize("path", ["", "page/"])
def test_the_socket(big_site, path):
    ana, _ = players = big_site.players("Ana", "Bia")
    big_site.table(players, "red-1 red-2 wild", "red-3 red-4", pace="days", slap_mode="ahead", series={"wins": 9})
    one_key = st.dictionaries(st.sampled_from(KEYS), st.sampled_from(WORDS) | values, max_size=1)
    entries = st.builds(lambda card, more: {"card": card, **more}, st.sampled_from(["red-1", "wild"]), one_key)
    plans = st.builds(lambda moves, more: {"moves": moves, **more}, st.lists(entries, max_size=3), one_key)
    with ana.socket(path) as socket:

        @SEEDED
        @given(st.sampled_from([*ACTIONS, "\ud800"]), bodies | plans | one_key | values)
        def is_answered(kind, body):
            socket.send(**{"type": kind, kind: body})
            answer = socket.next("ack", "refused")
            assert answer["type"] == "ack" or answer["message"]

        @settings(SEEDED, max_examples=40)
        @given(values, values)
        def beats(visible, read):
            socket.send(type="heartbeat", visible=visible, read=read)
            assert socket.next("heartbeat")["version"] > 0

        is_answered()
        beats()


def test_every_pages_own_socket(big_site):
    [ana] = big_site.players("Ana")
    address = f"{ana.url.replace('http', 'ws')}/ws/me/?time_zone=%00%ff"
    with connect(address, additional_headers={"Authorization": f"Bearer {ana.token}"}, proxy=None) as connection:
        socket = Socket(connection)
        socket.next("waiting")

        @settings(SEEDED, max_examples=40)
        @given(values)
        def goes_on(nonsense):
            connection.send(json.dumps(nonsense))
            socket.send(type="heartbeat", visible=nonsense)
            assert socket.next("waiting")["games"] == []

        goes_on()


def test_the_api_against_its_own_schema(big_site, tmp_path):
    ana, bia = players = big_site.players("Ana", "Bia")
    group = Circle(ana, bia)
    group.play_a_round()
    game_id = big_site.table(players, "red-1 red-2 wild", "red-3 red-4", turn_seconds=600, pace="days")
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\n"path.id" = {game_id}\n'
        f'[[operations]]\ninclude-path-regex = "/groups/"\nparameters = {{ "path.id" = {group.id} }}\n'
    )
    command = [
        BIN / "schemathesis",
        "run",
        f"{ana.url}/api/v1/openapi.json",
        "--header",
        f"Authorization: Bearer {ana.token}",
    ]
    command += ["--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1", "--no-color"]
    command += ["--request-timeout", "120"]  # finding a weekend's puzzle can take over the usual 10 s
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout
    operations = sum(map(len, ana.get("/openapi.json")["paths"].values()))
    assert f"Tested: {operations}" in done.stdout
