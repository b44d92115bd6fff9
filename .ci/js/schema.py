"""Prints the JSON schema of what the server sends to its own pages, for `make types`."""

import json
import os
from importlib import import_module

import django
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

# Each comes with all that it refers to.
SHAPES = {
    "games.groups.schemas": ["Climb"],
    "games.engine.formats.game_view": ["View", "Refusal"],
    "games.history.replay": ["GameResult", "ShownFrame"],
    "games.screens.tables": ["TvTable"],
    "games.tables.event_feed": ["Scene", "LogLine"],
}


class WithoutFieldTitles(GenerateJsonSchema):
    """The generator would make a named type of every field that has a title."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
django.setup()
adapters = [
    (name, "serialization", TypeAdapter(getattr(import_module(module), name)))
    for module, names in SHAPES.items()
    for name in names
]
roots, definitions = TypeAdapter.json_schemas(adapters, schema_generator=WithoutFieldTitles)
print(json.dumps({"title": "Sent", "anyOf": list(roots.values()), **definitions}))
