"""Statements whose SQL is written once, for the few that run on every move or heartbeat.

Django builds a query's SQL anew each time, which takes several times as long as running it. Use the ORM everywhere
else, and this only where `make bench` shows that it pays.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.expressions import RawSQL

M = TypeVar("M", bound=Model)

LARGEST_NUMBER = 2**63 - 1


class _Place(NamedTuple):
    number: int


FIRST, SECOND = (RawSQL("%s", [_Place(number)]) for number in range(2))


class Select:
    """A `values_list` with FIRST and SECOND standing for the values that it is called with."""

    def __init__(self, rows: Callable[[], QuerySet[Any, Any]]) -> None:
        self._rows = rows  # built on first use, as models must all be loaded first

    def __call__(self, *values: int | str | datetime) -> list[Any]:
        if any(isinstance(value, int) and value > LARGEST_NUMBER for value in values):
            return []  # as the ORM answers
        sql, params, converters = self._compiled
        connection = connections[DEFAULT_DB_ALIAS]
        given = [connection.ops.adapt_unknown_value(value) for value in values]
        with connection.cursor() as cursor:
            cursor.execute(sql, [given[param.number] if isinstance(param, _Place) else param for param in params])
            rows: list[Any] = [list(row) for row in cursor.fetchall()]
        for column, (steps, expression) in converters.items():
            for row in rows:
                for convert in steps:
                    row[column] = convert(row[column], expression, connection)
        return rows

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any], dict[int, Any]]:
        compiler: Any = self._rows().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return sql, params, compiler.get_converters([expression for expression, *_ in compiler.select])


@cache
def columns(model: type[Model]) -> tuple[str, ...]:
    return tuple(field.attname for field in model._meta.concrete_fields)


def instance(model: type[M], row: Sequence[Any], names: Sequence[str] = ()) -> M:
    """From a row of all its `columns`, or of those that are named, in their order. The others are then deferred."""
    return model.from_db(DEFAULT_DB_ALIAS, names or columns(model), row)


def insert(new: Model) -> None:
    """Unlike `save`, it does not learn the row's id."""
    fields = [field for field in new._meta.concrete_fields if not field.primary_key]
    names, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    _write(f'INSERT INTO "{new._meta.db_table}" ({names}) VALUES ({places})', new, fields)


def update(changed: Model, names: Container[str]) -> None:
    """Writes those of its `columns`, as `save` does with `update_fields`."""
    key = changed._meta.pk
    if fields := [field for field in changed._meta.concrete_fields if field.attname in names]:
        places = ", ".join(f'"{field.column}" = %s' for field in fields)
        _write(f'UPDATE "{changed._meta.db_table}" SET {places} WHERE "{key.column}" = %s', changed, [*fields, key])


def _write(sql: str, source: Model, fields: "Iterable[Field[Any, Any]]") -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(getattr(source, field.attname), connection) for field in fields])
