"""Literal SQL, for what every move, heartbeat or call runs. The ORM takes longer to build those than to run them."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Generic, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model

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


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
