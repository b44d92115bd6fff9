"""Copies a whole site from PostgreSQL into a SQLite file, and back. Rows pass through in batches, so memory is flat."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import AutoField, Model
from django.db.utils import ConnectionHandler

from games.infra.postgresql.base import APPLICATION_NAME
from games.site.backups import BackupError, schema
from games.site.backups.files import Progress

Server = psycopg.Connection[Any]

BATCH = 1000
# As Django writes them in SQLite, where they are compared as text. PostgreSQL reads them back as they are.
AS_IN_SQLITE = {
    "DateTimeField": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "DateField": "to_char({}, 'YYYY-MM-DD')",
    "JSONField": "{}::text",
    "GenericIPAddressField": "host({})",
    "UUIDField": "replace({}::text, '-', '')",
}


@contextmanager
def transaction() -> Iterator[Server]:
    """On a connection of its own, since the site's are cut off when they hold a transaction for long."""
    database: Any = connection
    with psycopg.connect(**{**database.get_connection_params(), "cursor_factory": psycopg.Cursor}) as server:
        server.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        server.execute("SET LOCAL TIME ZONE 'UTC'; SET LOCAL lock_timeout = '30s'")
        yield server


def size() -> int:
    with transaction() as server:
        return int(_one(server, "SELECT pg_database_size(current_database())"))


def is_in_use() -> bool:
    sessions = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
    with transaction() as server:
        return bool(_one(server, sessions, APPLICATION_NAME))


def copy_to(file: Path, progress: Progress) -> None:
    """As of one moment, however long it takes."""
    in_memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    with transaction() as server, closing(sqlite3.connect(file)) as copy:
        models = _models_in(server)
        statements = schema.statements(models, ConnectionHandler({DEFAULT_DB_ALIAS: in_memory})[DEFAULT_DB_ALIAS])
        copy.executescript("\n".join(["PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;", *statements.tables]))
        with progress.step("Copying the rows.", _count(server, models), " rows") as bar:
            for model in models:
                for count in _read_table(server, copy, model):
                    bar.update(count)
        copy.executescript("\n".join(statements.rest))


def _read_table(server: Server, copy: sqlite3.Connection, model: type[Model]) -> Iterator[int]:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    values = (AS_IN_SQLITE.get(field.get_internal_type(), "{}").format(f'"{field.column}"') for field in fields)
    insert = f'INSERT INTO "{table}" ({_columns(model)}) VALUES ({", ".join("?" * len(fields))})'
    with server.cursor(name="backup") as rows:
        rows.execute(f'SELECT {", ".join(values)} FROM "{table}"')
        while batch := rows.fetchmany(BATCH):
            copy.executemany(insert, batch)
            yield len(batch)
    # An id must never be used again: the audit log still holds those of closed accounts.
    if isinstance(key := model._meta.pk, AutoField):
        last = _one(server, "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", table, key.column)
        copy.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        copy.execute(
            f'INSERT INTO sqlite_sequence SELECT ?, max(?, coalesce(max("{key.column}"), 0)) FROM "{table}"',
            [table, last or 0],
        )


def replace_with(file: Path, server: Server, progress: Progress) -> None:
    """Within the caller's transaction. Tables that are not the site's are left alone."""
    with closing(sqlite3.connect(file)) as copy:
        models = _models_in(copy)
        has_a_site = _one(server, "SELECT to_regclass('django_migrations') IS NOT NULL")
        for model in schema.models_after(server.execute(schema.APPLIED).fetchall()) if has_a_site else []:
            server.execute(f'DROP TABLE IF EXISTS "{model._meta.db_table}" CASCADE')
        server.execute("DROP FUNCTION IF EXISTS games_keep_audit")
        statements = schema.statements(models, connection)
        server.execute("\n".join(statements.tables))
        with progress.step("Copying the rows.", _count(copy, models), " rows") as bar:
            for model in models:
                for count in _write_table(copy, server, model):
                    bar.update(count)
    rest = [*statements.rest, *(f'ANALYZE "{model._meta.db_table}"' for model in models)]
    with progress.step("Making the indexes.", len(rest), " steps") as bar:
        for statement in rest:
            server.execute(statement)
            bar.update()


def _write_table(copy: sqlite3.Connection, server: Server, model: type[Model]) -> Iterator[int]:
    table = model._meta.db_table
    rows = copy.execute(f'SELECT {_columns(model)} FROM "{table}"')
    with server.cursor().copy(f'COPY "{table}" ({_columns(model)}) FROM STDIN') as sink:
        while batch := rows.fetchmany(BATCH):
            for row in batch:
                sink.write_row(row)
            yield len(batch)
    for (last,) in copy.execute("SELECT seq FROM sqlite_sequence WHERE name = ? AND seq > 0", [table]):
        server.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])


def _models_in(database: Server | sqlite3.Connection) -> list[type[Model]]:
    """Raises rather than leave anything out."""
    applied = database.execute(schema.APPLIED).fetchall()
    if schema.unknown(applied):
        raise BackupError("the database is from a later version of the site. Use that version")
    models = schema.models_after(applied)
    for model in models:
        found = database.execute(f'SELECT * FROM "{model._meta.db_table}" LIMIT 0').description or []
        if {column[0] for column in found} != {field.column for field in model._meta.concrete_fields}:
            raise BackupError(f"the table {model._meta.db_table} has other columns than its migrations made")
    return models


def _columns(model: type[Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)


def _count(database: Server | sqlite3.Connection, models: list[type[Model]]) -> int:
    counts = (database.execute(f'SELECT count(*) FROM "{model._meta.db_table}"').fetchall() for model in models)
    return sum(count for [(count,)] in counts)


def _one(server: Server, query: str, *values: object) -> Any:
    return server.execute(query, values).fetchall()[0][0]
