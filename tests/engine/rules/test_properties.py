"""What must hold in every game, whatever the table's options and however it is played."""

from dataclasses import replace
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import rules
from games.engine.formats.moves import logged
from games.engine.formats.records import Record
from games.engine.rules import Move
from games.engine.rules.cards import full_deck, in_deck_order, points_of
from games.engine.rules.options import SWITCHES

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=90)
MAX_MOVES = 20_000

mixes = st.builds(rules.Options, decks=st.integers(1, 2), **dict.fromkeys(SWITCHES, st.booleans()))
options = st.one_of(mixes, mixes, mixes, st.sampled_from(list(rules.PRESETS.values())))
TEAMS = [(players, teams) for teams in range(2, 6) for players in range(2 * teams, 11, teams)]


@st.composite
def _deals(draw):
    players, teams = draw(st.tuples(st.integers(2, 10), st.just(0)) | st.sampled_from(TEAMS))
    chosen = replace(draw(options), teams=teams, open_partners=bool(teams) and draw(st.booleans()))
    return rules.deal(players, chosen, draw(st.binary(min_size=32, max_size=32)).hex(), 0)


deals = _deals()
dice = st.randoms(use_true_random=True)


def random_game(position, dice):
    """Each move and the position after it, with a sprinkling of time-outs, talk and resignations."""
    while position.winner is None:
        moves = [move for seat in position.playing for move in rules.legal_moves(position, seat)]
        if dice.random() < 0.1:
            seat = dice.choice(position.playing)
            others = [Move("timeout", position.turn), Move("close"), Move("talk", seat)]
            others += [Move("resign", seat)] * (dice.random() < 0.1)
            moves = [move for move in others if not rules.objection(position, move)]
        move = dice.choice(moves)
        if move.do == "slap":
            move = move._replace(ms=dice.randrange(100, 110))
        if move.lands_a_card:
            move = move._replace(uno=dice.random() < 0.5)
        position, _ = rules.apply(position, move)
        yield move, position


def conceivable_moves(position, seat):
    seats = range(len(position.hands))
    yield from (Move(verb, seat) for verb in ("draw", "slap", "uno", "pass", "challenge"))
    yield from (Move("catch", seat, target=target) for target in seats)
    cards = {*position.hands[seat], position.top, "wild"}
    for choices in product(("play", "cut"), [seat], cards, (1, 2, 3), (None, *rules.COLORS), (None, *seats)):
        yield Move(*choices)


@SEEDED
@given(deals, dice)
def test_cards_are_conserved(start, dice):
    for _, position in random_game(start, dice):
        everywhere = sum(position.hands, position.draw_pile + position.discards)
        assert in_deck_order(everywhere) == full_deck(position.options.decks)


@pytest.mark.parametrize("games", [3, pytest.param(25, marks=pytest.mark.slow)])
def test_every_offered_move_is_accepted_and_every_other_refused(games):
    @settings(SEEDED, max_examples=games)
    @given(deals, dice)
    def check(start, dice):
        for _, position in islice(random_game(start, dice), 120):
            for seat in {position.turn or 0, dice.randrange(len(position.hands))}:
                offered = rules.legal_moves(position, seat)
                accepted = {move for move in conceivable_moves(position, seat) if not rules.objection(position, move)}
                assert set(offered) == accepted
                assert len(offered) == len(accepted)

    check()


@SEEDED
@given(deals, dice)
def test_every_game_ends(start, dice):
    *_, (_, last) = islice(random_game(start, dice), MAX_MOVES)
    assert last.winner in last.playing
    step = start.options.teams or len(start.hands)
    assert last.winners == [seat for seat in last.playing if seat % step == last.winner % step]
    losers_cards = [card for seat, hand in enumerate(last.hands) if seat % step != last.winner % step for card in hand]
    assert last.points == sum(map(points_of, losers_cards))


@SEEDED
@given(deals)
def test_a_game_in_which_nobody_ever_moves_ends(position):
    for _ in range(300):
        if position.winner is None:
            position, _ = rules.apply(position, Move("timeout", position.turn))
    assert position.winner is not None


@SEEDED
@given(deals, dice, st.integers(1, 400))
def test_a_log_replays_to_its_position(start, dice, length):
    untouched = replace(start)
    moves, positions = zip(*islice(random_game(start, dice), length), strict=True)
    record = {
        "format": "uno-record/1",
        "players": ["someone"] * len(start.hands),
        "rules": {name: getattr(start.options, name) for name in rules.Options.__slots__},
        "seed": start.seed,
        "moves": [logged(move) for move in moves],
    }
    assert Record.model_validate(record).replay().position == positions[-1]
    assert start == untouched


@SEEDED
@given(deals, dice)
def test_a_seat_sees_nothing_of_how_the_other_cards_lie(start, dice):
    for _, position in islice(random_game(start, dice), 80):
        seat, teams = dice.choice([None, *range(len(position.hands))]), position.options.teams
        is_open = position.options.open_partners and seat in position.playing
        known = range(seat % teams, len(position.hands), teams) if is_open else [seat]
        assert rules.see(position, seat).partner_hands == {each: position.hands[each] for each in known if each != seat}
        others = [hand for other, hand in enumerate(position.hands) if other not in known]
        hidden = list(sum(others, position.draw_pile))
        dice.shuffle(hidden)
        hands = tuple(
            hand if other in known else in_deck_order(hidden.pop() for _ in hand)
            for other, hand in enumerate(position.hands)
        )
        twin = replace(position, hands=hands, draw_pile=tuple(hidden), seed="ff" * 32)
        if position.drawn and position.turn != seat:
            twin.drawn = hands[position.turn][0]
        if position.draw4:
            twin.draw4 = replace(position.draw4, is_bluff=not position.draw4.is_bluff)
        if position.winner is None:  # the points of a won game are public
            assert rules.see(twin, seat) == rules.see(position, seat)


@SEEDED
@given(deals, dice)
def test_nobody_is_offered_a_partner_to_catch(start, dice):
    step = start.options.teams or len(start.hands)
    for _, position in islice(random_game(start, dice), 200):
        for seat in position.playing if position.exposed else ():
            offered = [move.target for move in rules.legal_moves(position, seat) if move.do == "catch"]
            assert offered == [other for other in position.exposed if other % step != seat % step]
