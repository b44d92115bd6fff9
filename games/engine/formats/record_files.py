"""Reads a file of records: one, a list of them, or one a line, as editors and browsers save them."""

import json
import re
from collections.abc import Iterator, Sequence
from io import BytesIO, TextIOWrapper
from typing import Any

from pydantic import ValidationError

from games.engine.formats import explain
from games.engine.formats.records import Record

# Together these keep a replay within a gigabyte. A record takes up to a hundred times its length in memory.
MAX_BYTES = 128 * 1024**2
MAX_RECORDS = 100_000
MAX_RECORD_LENGTH = 4 * 1024**2
MAX_NESTING = 32

_AHEAD = MAX_RECORD_LENGTH + 100  # so that a word which the window cuts in two starts past the limit
_BLANK = re.compile(r"[\s\ufeff]*")  # files joined with `cat` keep a byte order mark at each seam
_SEPARATORS = re.compile(r"[\s\ufeff,:]*")
_DECODER = json.JSONDecoder()
_TOO_LONG = f"the record is over {MAX_RECORD_LENGTH // 1024**2} MB"
_TOO_DEEP = f"the JSON is nested too deeply (over {MAX_NESTING} levels)"


class NotARecord(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def read_records(data: bytes) -> Iterator[Record]:
    """One at a time, so that a large file never has all its moves in memory."""
    if len(data) > MAX_BYTES:
        raise NotARecord(1, f"the file is over {MAX_BYTES // 1024**2} MB; split it")
    # Counting is quick, so a file that is past a limit is refused before any of it is replayed.
    window, count = _Window(data), 0
    for count, _ in enumerate(window.values(), 1):
        if count > MAX_RECORDS:
            raise NotARecord(window.line(), f"the file has over {MAX_RECORDS:,} records; split it")
    if not count:
        raise NotARecord(1, "the file holds no record")
    window = _Window(data)
    for value in window.values():
        yield _validate(window, value)


class _Window:
    """Moves along a file's text, of which the whole could take four times the file's size."""

    def __init__(self, data: bytes) -> None:
        # Only a name can hold a letter of an older code page, and no name bears on a replay.
        self._rest = TextIOWrapper(BytesIO(data), json.detect_encoding(data), errors="replace")
        self.text, self.place = "", 0
        self._lines_before = self._columns_before = 0

    def line(self, place: int | None = None) -> int:
        return self._lines_before + self.text.count("\n", 0, self.place if place is None else place) + 1

    def values(self) -> Iterator[Any]:
        """Each would-be record. While the caller has one, `place` is where it starts."""
        while sign := self._next_sign():
            yield from self._list() if sign == "[" else self._value()

    def _list(self) -> Iterator[Any]:
        sign = "["
        while sign != "]":
            self.place += 1
            if (self._next_sign(), sign) == ("]", "["):
                raise NotARecord(self.line(), "the list holds no record")
            yield from self._value()
            if (sign := self._next_sign()) not in (",", "]"):
                raise self._not_json("Expecting ',' or ']'", self.place)
        self.place += 1

    def _value(self) -> Iterator[Any]:
        try:
            value, end = _DECODER.raw_decode(self.text, self.place)
        except json.JSONDecodeError as error:
            reached = len(self.text) if error.msg.startswith("Unterminated") else error.pos
            self._check_length(reached)
            raise self._not_json(error.msg.removesuffix(" at"), error.pos) from None
        except RecursionError:
            raise NotARecord(self.line(), _TOO_DEEP) from None
        except ValueError:
            raise NotARecord(self.line(), "a number has too many digits") from None
        self._check_length(end)
        yield value
        self.place = end

    def _check_length(self, end: int) -> None:
        if end - self.place > MAX_RECORD_LENGTH:
            raise NotARecord(self.line(), _TOO_LONG)

    def _next_sign(self) -> str:
        """Goes to the next character that is not blank, with a record's length in sight. At the end it is empty."""
        while True:
            self.place = _skip(_BLANK, self.text, self.place)
            if len(self.text) - self.place >= _AHEAD or not (more := self._rest.read(_AHEAD)):
                return self.text[self.place : self.place + 1]
            self._lines_before, self._columns_before = self.line() - 1, self._column(self.place) - 1
            self.text, self.place = self.text[self.place :] + more, 0

    def _column(self, place: int) -> int:
        newline = self.text.rfind("\n", 0, place)
        return place - newline + (self._columns_before if newline < 0 else 0)

    def _not_json(self, fault: str, place: int) -> NotARecord:
        line, first = self.line(place), self.line()
        cause = f"not valid JSON ({fault}, at column {self._column(place)})"
        if "\0" in self.text or self.text[place:] == "\ufffd":
            cause = "not text, or UTF-16 or UTF-32 text that is damaged or cut short"
        if line == first:
            return NotARecord(line, cause)
        # A record that is cut short is only noticed on a later line, so name both.
        return NotARecord(line, f"{cause}, in the record that starts on line {first}")


def _is_deeper_than(levels: int, value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper_than(levels - 1, member) for member in members)


def _validate(window: _Window, value: Any) -> Record:
    if _is_deeper_than(MAX_NESTING, value):
        raise NotARecord(window.line(), _TOO_DEEP)
    try:
        return Record.model_validate(value)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        line = window.line(_locate(window.text, window.place, error["loc"]))
        match error["loc"]:
            case ("moves", int(index), *rest):
                raise NotARecord(line, f"move {index + 1}: {explain([{**error, 'loc': rest}])}") from None
        raise NotARecord(line, explain([error])) from None


def _locate(text: str, start: int, path: Sequence[int | str]) -> int:
    """Where the value at that path starts or, if it is missing, the nearest one around it."""
    for step in path:
        if text[start] not in "[{" or step not in (members := dict(_members(text, start))):
            break
        start = members[step]
    return start


def _members(text: str, start: int) -> Iterator[tuple[Any, int]]:
    """The index or key, and the place, of each member of the valid JSON list or object at `start`."""
    place, index = _skip(_SEPARATORS, text, start + 1), 0
    while text[place] not in "]}":
        key = index
        if text[start] == "{":
            key, end = _DECODER.raw_decode(text, place)
            place = _skip(_SEPARATORS, text, end)
        yield key, place
        place, index = _skip(_SEPARATORS, text, _DECODER.raw_decode(text, place)[1]), index + 1


def _skip(pattern: re.Pattern[str], text: str, place: int) -> int:
    match = pattern.match(text, place)
    return match.end() if match else place
