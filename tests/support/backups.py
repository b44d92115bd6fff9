"""These run inside a site, so Django is imported late."""

from datetime import UTC, datetime, timedelta

import time_machine


def keep_up(days_from_now=0):
    """What the worker does each minute. Returns the errors that the admin shows."""
    from games.accounts.site_settings import ServiceState
    from games.site.backups import local

    with time_machine.travel(datetime.now(UTC) + timedelta(days=days_from_now)):
        local.keep_up()
    return dict(ServiceState.objects.filter(is_failing=True).values_list("service", "error"))


def all_that_is_stored():
    """Every row as Python has it, each table's indexes and keys but not their names, and the triggers."""
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    from games.site.backups import schema

    stored = {}
    with connection.cursor() as cursor:
        for model in schema.models_after(MigrationRecorder(connection).applied_migrations()):
            table = model._meta.db_table
            rules = connection.introspection.get_constraints(cursor, table).values()
            kinds = ("columns", "unique", "foreign_key", "check", "index")
            shape = sorted(str([rule[kind] or None for kind in kinds]) for rule in rules)
            stored[table] = {"rows": list(model._base_manager.order_by("pk").values()), "shape": shape}
        triggers = {
            "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' ORDER BY 1",
            "postgresql": "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
        }
        stored["triggers"] = {"rows": [], "shape": cursor.execute(triggers[connection.vendor]).fetchall()}
    return stored


def rows_in(stored):
    return {table: each["rows"] for table, each in stored.items()}
