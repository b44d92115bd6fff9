"""For what every move, heartbeat or much-used page runs. The ORM takes longer to build those than to run them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any, Generic, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import BigIntegerField, DateTimeField, Expression, Model, QuerySet

LARGEST_ID = 2**63 - 1
ON_POSTGRESQL = connection.vendor == "postgresql"

M = TypeVar("M", bound=Model)


class Columns(Generic[M]):
    """A model's columns, or those that are named, and their values as the model's fields would have them."""

    def __init__(self, model: type[M], alias: str, names: Iterable[str] = ()) -> None:
        wanted = set(names)
        fields: list[Any] = [field for field in model._meta.concrete_fields if not wanted or field.name in wanted]
        self.model, self.names = model, [field.attname for field in fields]
        self.sql = ", ".join(f"{alias}.{field.column}" for field in fields)
        self._table = f"{model._meta.db_table} {alias}"
        self._converters = [
            (field.attname, convert, column)
            for field in fields
            for column in [field.get_col(alias)]
            for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
        ]

    def values(self, row: Sequence[Any]) -> dict[str, Any]:
        """From the start of the row."""
        values = dict(zip(self.names, row, strict=False))
        for name, convert, column in self._converters:
            values[name] = convert(values[name], column, connection)
        return values

    def instance(self, row: Sequence[Any]) -> M:
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, list(self.values(row).values()))

    def in_bulk(self, ids: Collection[int]) -> dict[int, M]:
        rows = fetch_for(f"SELECT {self.sql} FROM {self._table} WHERE id {{}}", ids)
        return {instance.pk: instance for instance in map(self.instance, rows)}


class _Parameter(Expression):
    def __init__(self, position: int, kind: type) -> None:
        super().__init__(DateTimeField() if issubclass(kind, datetime) else BigIntegerField())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def value_among(self, values: Sequence[object]) -> object:
        return self.output_field.get_db_prep_value(values[self.position], connection)


def built_once(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Turns a function that builds a `values_list` of numbers and text into one that returns its rows, as tuples.

    It is built once for each mix of keyword arguments. The positional ones are ids and times, for which it is given
    stand-ins. So it must take the time as one of those, and never read the clock.
    """

    @lru_cache
    def statement(*kinds: type, **shape: object) -> tuple[str, Sequence[object]]:
        return build(*(_Parameter(*each) for each in enumerate(kinds)), **shape).query.sql_with_params()

    @wraps(build)
    def rows(*values: int | datetime, **shape: object) -> list[Any]:
        sql, params = statement(*map(type, values), **shape)
        return fetch(sql, [each.value_among(values) if isinstance(each, _Parameter) else each for each in params])

    return rows


def fetch(sql: str, values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def fetch_for(sql: str, ids: Collection[int], *before: Any) -> list[Any]:
    """`{}` becomes "is one of the ids". They are one parameter, the last, so any number make the same statement."""
    known = [row_id for row_id in ids if row_id <= LARGEST_ID]
    if not known:
        return []
    if ON_POSTGRESQL:
        return fetch(sql.format("= ANY(%s::bigint[])"), [*before, f"{{{','.join(map(str, known))}}}"])
    return fetch(sql.format("IN (SELECT value FROM json_each(%s))"), [*before, as_json(known)])


def row_lock(clause: str) -> str:
    """For the end of a SELECT. SQLite has no such clause, since there any transaction holds the one lock."""
    return clause if ON_POSTGRESQL else ""


def lock_by_name(name: str) -> None:
    """Until the transaction ends. SQLite's one lock does the same."""
    if ON_POSTGRESQL:
        fetch("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
