"""The site's tables as they stood after some migrations, for a database of either kind."""

from collections.abc import Collection
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]  # its app and its name

FIRST = ("games", "0001_initial")
APPLIED = "SELECT app, name FROM django_migrations"


class Statements(NamedTuple):
    tables: list[str]
    rest: list[str]  # indexes, foreign keys and triggers, which are quicker to make once the rows are in


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)


def unknown(applied: Collection[Migration]) -> list[Migration]:
    return sorted(set(applied) - set(_loader().disk_migrations))


def is_up_to_date(applied: Collection[Migration]) -> bool:
    return set(_loader().graph.leaf_nodes()) <= set(applied)


def models_after(applied: Collection[Migration]) -> list[type[Model]]:
    """One for each table. No migration is run, since those that change rows would do so in the site's own database."""
    state = _loader().graph.make_state([each for each in applied if each in _loader().graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    return [MigrationRecorder.Migration, *(model for model in models if not model._meta.proxy)]


def statements(models: list[type[Model]], database: BaseDatabaseWrapper) -> Statements:
    editor: Any
    with database.schema_editor(collect_sql=True, atomic=False) as editor:
        for model in models:
            if not model._meta.auto_created:  # its owner makes it
                editor.create_model(model)
        count = len(editor.collected_sql)
        if any(model._meta.db_table == "games_auditentry" for model in models):
            import_module(f"games.migrations.{FIRST[1]}").make_triggers(None, editor)
    return Statements(editor.collected_sql[:count], editor.collected_sql[count:])
