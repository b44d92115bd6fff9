from games.engine.rules import Options, Position, apply
from games.engine.rules.cards import COLOR_OF, in_deck_order

# None of these fits on a red 5, the usual top card.
DRAW_PILE = "blue-1 blue-1 blue-3 blue-3 blue-4 blue-4 blue-8 blue-8 green-8 green-8 yellow-8 yellow-8"

RECORD = {
    "format": "uno-record/1",
    "players": ["João", "Conceição"],
    "position": {"hands": [["red-1", "wild"], ["green-2"]], "draw": [], "discard": ["red-5"], "turn": 0},
    "moves": [{"seat": 0, "do": "play", "card": "wild", "color": "blue"}],
}


def lay_out(*hands, top="red-5", draw=None, turn=0, seed="00" * 32, **rules):
    """A position from cards written as words: `lay_out("red-1 red-2", "wild green-3")`."""
    discards = tuple(top.split())
    return Position(
        options=Options(**rules),
        seed=seed,
        hands=tuple(in_deck_order(hand.split()) for hand in hands),
        draw_pile=tuple((DRAW_PILE if draw is None else draw).split()),
        discards=discards,
        color=COLOR_OF[discards[-1]],
        turn=turn,
    )


def after(position, *moves):
    for move in moves:
        position, _ = apply(position, move)
    return position


def sizes(position):
    return [len(hand) for hand in position.hands]
