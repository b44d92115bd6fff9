"""A program that was written against a release finds all that it was offered."""

import json

import pytest
from django.core.management import call_command

from tests.release import surface
from tests.release.loading import RELEASES, lost, unexplained

pytestmark = pytest.mark.slow

# What a schema says only to people.
WORDS = {"description", "summary", "title", "examples", "example", "tags"}


each_release = pytest.mark.parametrize("release", RELEASES)


def lines(release, name):
    return (RELEASES[release] / name).read_text().splitlines()


@each_release
def test_no_route_refusal_frame_variable_command_or_flag_is_lost(release):
    assert unexplained(release, sorted(set(lines(release, "offered.txt")) - set(surface.offered()))) == []


def facts(node, schemas, place, *, sent):
    """Each thing that a schema promises, as a line. A request must not need more, and an answer not give less."""
    if isinstance(node, list):
        return {fact for member in node for fact in facts(member, schemas, place, sent=sent)}
    if not isinstance(node, dict):
        return {f"{place} {node}"}
    if "$ref" in node:
        node = {**schemas[node["$ref"].rpartition("/")[2]], **node}
    found = set()
    for key, value in node.items():
        if key in WORDS | {"$ref", "required"} or (key == "default" and isinstance(value, dict)):
            continue
        if key != "properties":
            found |= facts(value, schemas, place if key == "allOf" else f"{place} {key}", sent=sent)
            continue
        for name, member in value.items():
            found |= facts(member, schemas, f"{place}.{name}", sent=sent)
            if (name in node.get("required", ())) != sent:
                found.add(f"{place}.{name} is {'optional' if sent else 'always there'}")
    return found


def promises(schema):
    schemas, found = schema["components"]["schemas"], set()
    for path, methods in schema["paths"].items():
        for method, call in methods.items():
            place = f"{method} {path}"
            found.add(f"{place} is called {call['operationId']}")
            found |= facts(call["responses"], schemas, f"{place} answers", sent=False)
            found |= facts(call.get("requestBody", {}), schemas, f"{place} takes", sent=True)
            if not call.get("requestBody", {}).get("required"):
                found.add(f"{place} needs no body")
            for parameter in call["parameters"]:
                found |= facts(parameter["schema"], schemas, f"{place} ?{parameter['name']}", sent=True)
    return found


@each_release
def test_no_call_key_or_value_of_the_api_is_lost(client, release):
    released = promises(json.loads((RELEASES[release] / "openapi.json").read_text()))
    assert "get /api/v1/games/{id} answers 200 content application/json schema.hand is always there" in released
    assert unexplained(release, sorted(released - promises(client.get("/api/v1/openapi.json").json()))) == []


@each_release
def test_the_released_records_replay_as_they_did(capsys, release):
    call_command("replay", RELEASES[release] / "records.jsonl")
    replayed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert lost([json.loads(line) for line in lines(release, "replayed.jsonl")], replayed) == []
