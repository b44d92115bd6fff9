from typing import NotRequired

from typing_extensions import TypedDict

from games.engine import rules
from games.engine.rules.events import TYPE_OF, Audience, Own, Public, fields_of

DREW = {"kind": "drew", "seat": 1, "count": 1, "why": "turn", "cards": ["red-1"]}


def test_drawn_cards_are_for_their_own_seat():
    assert ["cards" in rules.see_events([DREW], seat)[0] for seat in (None, 0, 1)] == [False, False, True]


def test_a_field_that_no_event_declares_is_seen_by_nobody():
    for event in (DREW, {"kind": "reversed"}):
        for seat in (None, 0, 1):
            assert rules.see_events([{**event, "bluff": True}], seat) == rules.see_events([event], seat)


def test_a_field_that_does_not_say_who_may_see_it_is_a_secret():
    class Challenged(TypedDict):
        seat: Public[int]
        held: NotRequired[Own[bool]]
        bluff: bool

    assert list(fields_of(Challenged)) == [
        ("seat", int, Audience.EVERYONE),
        ("held", bool, Audience.ITS_SEAT),
        ("bluff", bool, Audience.NOBODY),
    ]


def test_the_flat_event_has_every_field_of_the_union():
    assert set(rules.Event.__annotations__) == {name for kind in TYPE_OF.values() for name in kind.__annotations__}
