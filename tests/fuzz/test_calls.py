"""Every call of the API, in a place where it would succeed, with one thing wrong at a time. None may crash."""

import json
import re

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

WRONG = [None, "", "a\0b", "\ud800", "é" * 2000, -1, 10**30, 1e308, True, [], [None], {"x": []}]
WRONG_TIMES = ["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2031-01-01T00:00:00"]
WRONG_IN_AN_ADDRESS = ["0", "-1", "9" * 30, "a%00b", "%ED%A0%80", "0001-01-01", "9999-12-31"]


def shapes_in(schema, components):
    if "$ref" in schema:
        schema = components[schema["$ref"].rpartition("/")[2]]
    yield schema
    for choice in schema.get("anyOf", []) + schema.get("allOf", []):
        yield from shapes_in(choice, components)


def spoiled(schema, right, components):
    """`right` with one key wrong, at any depth."""
    for shape in shapes_in(schema, components):
        yield from WRONG_TIMES if shape.get("format") == "date-time" else []
        for key, inner in shape.get("properties", {}).items():
            body = right if isinstance(right, dict) else {}
            yield from (body | {key: wrong} for wrong in (*WRONG, *spoiled(inner, body.get(key), components)))
        if "items" in shape:
            yield from ([wrong] for wrong in spoiled(shape["items"], right and right[0], components))


def test_no_wrong_value_crashes_a_call(town, undone, ana):
    document = ana.get("/openapi.json")
    components = document["components"]["schemas"]
    right_bodies = {
        "/games/{id}/moves": {"do": "play", "card": "red-0", "swap": 1},
        "/games/{id}/plan": {"moves": [{"card": "red-0", "swap": 1}]},
        "/puzzles/{day}/moves": {"moves": [{"do": "play", "card": "red-skip"}]},
        "/me/name": {"name": "Dona Rosa"},
        "/games/{id}/invite": {"name": "Caio"},
        "/games/{id}/remove": {"name": "Bia"},
        "/groups/{id}/remove": {"name": "Bia"},
        "/groups/{id}/readmit": {"name": "Zeca"},
        "/groups/{id}/let-in": {"name": "Vó Lia", "code": town.code},
        "/tvs": {"code": town.tv_code, "group": town.circle.id},
    }
    ids = {"group": [town.circle.id], "tournaments": town.tournaments, "tvs": [town.pairing]}
    crashes, never_right = {}, set()

    def status_of(method, address, body):
        headers = {"Authorization": f"Bearer {ana.token}"}
        answer = undone(None, "generic", method, address, json.dumps(body), "application/json", headers=headers)
        if answer.status_code >= 500:
            crashes[f"{method} {address} {body!r:.80}"] = answer.text[-150:]
        return answer.status_code

    for route, methods in document["paths"].items():
        call = route.removeprefix("/api/v1")
        invite = town.links[0 if "group" in call else 1].split("/")[-2]
        values = {"invite": invite, "name": "Bia", "number": 1, "game": town.games["finished"]}
        values |= {"day": town.day, "rival": "capivara"}
        places = next((found for word, found in ids.items() if word in call), town.games.values())
        for method, operation in methods.items():
            schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            examples = [each for shape in shapes_in(schema, components) for each in shape.get("examples", [])]
            body = (schema and right_bodies.get(call)) or next(iter(examples), {})
            fitting = [id_ for id_ in places if status_of(method, route.format(id=id_, **values), body) < 300]
            if not fitting:
                never_right.add(call)
            values["id"] = next(iter(fitting or places))
            for wrong in spoiled(schema, body, components):
                status_of(method, route.format(**values), wrong)
            in_the_query = [each["name"] for each in operation["parameters"] if each["in"] == "query"]
            for wrong in WRONG_IN_AN_ADDRESS:
                for name in re.findall(r"{(\w+)}", route):
                    status_of(method, route.format(**values | {name: wrong}), body)
                for name in in_the_query:
                    status_of(method, f"{route.format(**values)}?{name}={wrong}", body)
            del values["id"]
    assert not crashes, "\n".join(f"{sent}: {error}" for sent, error in crashes.items())
    assert never_right == {"/games/{id}/decline", "/games/{id}/resume", "/groups/{id}/leave"}  # which take no body
