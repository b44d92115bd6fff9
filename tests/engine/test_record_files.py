import json

import pytest

from games.engine.formats.record_files import NotARecord, read_records
from tests.support.positions import RECORD

LINE = json.dumps(RECORD, ensure_ascii=False)
INDENTED = json.dumps(RECORD, indent=2, ensure_ascii=False)


@pytest.mark.parametrize(
    ("data", "count"),
    [
        (LINE.encode(), 1),
        (INDENTED.encode("utf-8-sig"), 1),
        (INDENTED.replace("\n", "\r\n").encode("utf-16"), 1),
        (LINE.encode("utf-16-be"), 1),
        (LINE.encode("cp1252"), 1),
        (LINE.replace("wild", "Wild").replace("red-1", "RED-1").replace("blue", "Blue").encode(), 1),
        (f"\n{LINE}\r\n\r\n{LINE}\n\n".encode(), 2),
        (LINE.encode("utf-8-sig") * 2, 2),
        (f"[{INDENTED},\n{LINE}]".encode(), 2),
        (json.dumps({**RECORD, "note": {"any": ["thing"]}}).encode(), 1),
    ],
)
def test_files_as_people_save_them_replay_alike(data, count):
    results = [record.replay().summary() for record in read_records(data)]
    assert [(result["hands"], result["color"]) for result in results] == [([["red-1"], ["green-2"]], "blue")] * count


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(("first", "seam"), [("", ""), ("", "\ufeff"), ("\ufeff", "\ufeff")])
@pytest.mark.parametrize("names", [["Ana", "°±§¶"], ["李明", "さくら"], ["Иван", "محمد"], ["🎴🃏", "龘靐齉" * 30]])
def test_unicode_keeps_names_in_any_script(encoding: str, first: str, seam: str, names: list[str]) -> None:
    line = json.dumps({"players": names, "format": "uno-record/1", "moves": []}, ensure_ascii=False)
    records = read_records(f"{first}{line}\r{seam}{line}".encode(encoding))
    assert [record.players for record in records] == [names, names]


def test_no_byte_of_an_older_code_page_spoils_the_record_around_a_name() -> None:
    lines = [LINE.encode().replace("João".encode(), bytes([byte])) for byte in range(128, 256)]
    assert [record.replay().summary()["color"] for record in read_records(b"\n".join(lines))] == ["blue"] * 128


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", f"{LINE}\r{LINE}\r".encode("utf-16")[:-1]])
def test_bytes_that_are_not_text_are_named_as_the_cause(data):
    with pytest.raises(NotARecord, match="not text, or UTF-16 or UTF-32 text that is damaged or cut short"):
        list(read_records(data))


def changed(**keys):
    return json.dumps({**RECORD, **keys})


def with_move(**move):
    return changed(moves=[move])


def with_position(**keys):
    return changed(position={**RECORD["position"], **keys})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "not valid JSON"),
        ("7", "should be a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (changed(note=json.loads("[" * 32 + "]" * 32)), "over 32 levels"),
        ("9" * 5000, "too many digits"),
        (changed(format="uno-record/2"), "format: Input should be 'uno-record/1'"),
        (changed(players=["Alone"]), "players: List should have at least 2"),
        (changed(seed="abc"), "seed: "),
        (changed(dealer=2), "dealer: no seat 2"),
        (changed(rules={"decks": 3}), "rules.decks: "),
        (changed(rules={"slap": "no"}), "rules.slap: "),
        (changed(rules={"cut": False, "stacking": False}), 'rules: unknown rule "stacking"; the rules are slap, '),
        (f"[{LINE} {LINE}]", "Expecting ',' or ']'"),
        (f"[{LINE},]", "not valid JSON"),
        (with_move(seat=0, do="dance"), "move 1: do: "),
        (with_move(seat=0, do="play"), 'move 1: a play needs a "card"'),
        (with_move(seat=0, do="play", card="purple-3"), 'move 1: card: unknown card "purple-3"'),
        (with_move(seat=True, do="draw"), "move 1: seat: "),
        (with_move(seat=5, do="draw"), "move 1: no seat 5"),
        (with_move(do="draw"), 'needs a "seat"'),
        (with_move(seat=0, do="slap"), 'needs its "ms"'),
        (with_move(seat=0, do="catch"), 'needs a "target"'),
        (with_position(hands=[["red-1"]]), "1 hands for 2 players"),
        (with_position(discard=["wild"]), 'black top card needs a "color"'),
        (with_position(draw=["red-1", "red-1"]), "3 copies of red-1"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_record_gets_its_line_and_cause(text, cause):
    with pytest.raises(NotARecord, match=r"^line 3: ") as caught:
        list(read_records(f"{LINE}\n\n{text}\n".encode()))
    assert cause in str(caught.value)


def test_in_an_indented_file_the_line_is_the_faulty_values_own():
    text = f"[{INDENTED},\n{INDENTED.replace('blue', 'pink')}]"
    line = next(number for number, text in enumerate(text.splitlines(), 1) if "pink" in text)
    with pytest.raises(NotARecord, match=f"^line {line}: move 1: color"):
        list(read_records(text.encode()))


@pytest.mark.parametrize(("between", "line", "column"), [("\r\n", 61, 1), (" ", 1, 60 * 200_001 + 1)])
def test_a_fault_far_into_a_large_file_has_its_own_line_and_column(between, line, column):
    with pytest.raises(NotARecord, match=rf"^line {line}: not valid JSON \(Expecting value, at column {column}\)"):
        list(read_records(f"{(LINE.ljust(200_000) + between) * 60}oops".encode()))


def test_a_list_that_is_never_closed_is_refused():
    with pytest.raises(NotARecord, match="Expecting ',' or ']'"):
        list(read_records(f"[{LINE}".encode()))


def test_a_record_cut_short_is_named_by_where_it_starts():
    with pytest.raises(NotARecord, match="starts on line 2"):
        list(read_records(f"{LINE}\n{LINE[:-1]}\n{LINE}".encode()))


@pytest.mark.parametrize("data", [b"", b" \n", b"[]"])
def test_an_empty_file_is_no_record(data):
    with pytest.raises(NotARecord, match="holds no record"):
        list(read_records(data))


def test_a_file_past_the_size_limit_is_refused_unread():
    with pytest.raises(NotARecord, match="over 128 MB"):
        next(read_records(LINE.encode().ljust(128 * 1024**2 + 1)))


def test_a_record_with_no_seed_or_dealer_is_dealt_from_zeros():
    bare = {"format": "uno-record/1", "players": ["Ana", "Bia", "Caio"], "moves": []}
    records = read_records(json.dumps([bare, {**bare, "seed": "0" * 64, "dealer": 0}]).encode())
    first, second = (record.replay().summary() for record in records)
    assert (first, first["turn"]) == (second, 1)


def test_a_position_takes_a_direction_and_a_colour():
    layout = {"hands": [["green-1", "red-1"], ["red-2"], ["red-3"]], "draw": [], "discard": ["wild"], "turn": 0}
    text = changed(
        players=["Ana", "Bia", "Caio"],
        position={**layout, "direction": -1, "color": "green"},
        moves=[{"seat": 0, "do": "play", "card": "green-1"}],
    )
    [result] = (record.replay().summary() for record in read_records(text.encode()))
    assert result["refused"] is None
    assert result["turn"] == 2
    assert result["direction"] == -1
