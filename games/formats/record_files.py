"""Reads a file of records: one, a list of them, or one a line, as editors and browsers save them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bs4.dammit import UnicodeDammit
from pydantic import ValidationError

from games.formats.records import Record
from games.formats.shapes import explain

MOST_BYTES = 128 * 1024 * 1024
DEEPEST_NESTING = 32

_BLANK = re.compile(r"[\s\ufeff]*")  # files joined with `cat` keep a byte order mark at each seam
_SEPARATORS = re.compile(r"[\s\ufeff,:]*")
_DECODER = json.JSONDecoder()


class NotARecord(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def read_records(data: bytes) -> Iterator[Record]:
    """One at a time, so that a large file never has all its moves in memory."""
    if len(data) > MOST_BYTES:
        raise NotARecord(1, f"the file is over {MOST_BYTES // 1024**2} MB; split it")
    text, empty = _decode(data), True
    for start, value in _values(text):
        empty = False
        yield _validate(text, start, value)
    if empty:
        raise NotARecord(1, "the file holds no record")


def _decode(data: bytes) -> str:
    # It takes the first that fits. Statistical guessers misread short files, and UTF-16 with no byte order mark.
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each would-be record, with the place in the text where it starts."""
    start = _skip(_BLANK, text, 0)
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _not_json(text, start, error) from None
        except RecursionError:
            raise _too_deep(text, start) from None
        except ValueError:
            raise NotARecord(_line(text, start), "a number has too many digits") from None
        if isinstance(value, list):
            yield from ((place, value[index]) for index, place in _members(text, start))
        else:
            yield start, value
        start = _skip(_BLANK, text, end)


def _not_json(text: str, start: int, error: json.JSONDecodeError) -> NotARecord:
    line, first = error.lineno, _line(text, start)
    cause = f"not valid JSON ({error.msg.removesuffix(' at')}, at column {error.colno})"
    if "\0" in text:
        cause = "not text, or UTF-16 or UTF-32 text that is damaged or cut short"
    if line == first:
        return NotARecord(line, cause)
    # A record that is cut short is only noticed on a later line, so name both.
    return NotARecord(line, f"{cause}, in the record that starts on line {first}")


def _too_deep(text: str, start: int) -> NotARecord:
    return NotARecord(_line(text, start), f"the JSON is nested too deeply (over {DEEPEST_NESTING} levels)")


def _is_deeper_than(levels: int, value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper_than(levels - 1, member) for member in members)


def _validate(text: str, start: int, value: Any) -> Record:
    if _is_deeper_than(DEEPEST_NESTING, value):
        raise _too_deep(text, start)
    try:
        return Record.model_validate(value)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        line = _line(text, _locate(text, start, error["loc"]))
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


def _line(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1
