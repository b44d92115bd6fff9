"""A program that was written against a release finds all that it was offered."""

import json
from importlib import import_module

import pytest
from django.core.management import call_command

from tests.release import surface
from tests.release.loading import RELEASES, lost, unexplained

# What a schema says only to people.
WORDS = {"description", "summary", "title", "examples", "example", "tags"}


each_release = pytest.mark.parametrize("release", RELEASES)


def lines(release, name):
    return (RELEASES[release] / name).read_text().splitlines()


@each_release
def test_no_route_refusal_frame_task_variable_command_or_flag_is_lost(release):
    assert unexplained(release, sorted(set(lines(release, "offered.txt")) - set(surface.offered()))) == []


def takes(new, old):
    """Whether every call that fitted the old parameters fits the new."""

    def by_place(parameters):
        return [name.rstrip("=") for name in parameters if not name.startswith("*")]

    optional = {name.strip("*="): name.endswith("=") for name in new}
    was_optional = {name.strip("*="): name.endswith("=") for name in old}
    return (
        by_place(new)[: len(by_place(old))] == by_place(old)
        and set(was_optional) <= set(optional)
        and all(optional[name] or not was_optional.get(name, True) for name in optional)
    )


@pytest.mark.parametrize(
    ("new", "fits"),
    [("a b= *c=", True), ("a b= d= *c= *e=", True), ("a= b= c=", True), ("a b *c=", False), ("b= a= *c=", False)],
)
def test_the_check_of_parameters_can_fail(new, fits):
    assert takes(new.split(), ["a", "b=", "*c="]) == fits
    assert not takes([*new.split(), "*needed"], ["a", "b=", "*c="])


def trouble_with(line):
    place, *parameters = line.split()
    module, _, path = place.partition(":")
    name, _, member = path.partition(".")
    if not hasattr(found := import_module(module), name):
        return f"{place} is gone"
    value = getattr(found, name)
    if member and member not in surface.members(value):
        return f"{place} is gone"
    now = surface.parameters(getattr(value, member, None) if member else value)
    return None if takes(now, parameters) else f"{place} took {parameters}, and now {now}"


def test_no_public_python_name_or_parameter_is_lost():
    assert [trouble for line in lines("0.1.0", "python.txt") if (trouble := trouble_with(line))] == []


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
