"""What each legal move does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, Card, Cards, in_deck_order, shuffled
from games.engine.rules.events import DrawReason, GameEvent, Landed, WinReason, Won
from games.engine.rules.legality import Objection, fits, objection
from games.engine.rules.position import Draw4, Move, Position, Verb

EMPTY_DRAWS_THAT_END_A_GAME = 30
FOR_A_WRONG_CHALLENGE = 2


class Draft:
    """The next position while a move is being made, and the handling of cards that all moves share."""

    def __init__(self, position: Position) -> None:
        self.position = replace(position)
        self.events: list[GameEvent] = []

    def tell(self, event: GameEvent) -> None:
        self.events.append(event)

    def set_hand(self, seat: int, hand: Cards) -> None:
        """Any change to a hand makes the table forget its UNO call."""
        position = self.position
        position.hands = (*position.hands[:seat], hand, *position.hands[seat + 1 :])
        if seat in position.called:
            position.called = tuple(other for other in position.called if other != seat)

    def draw(self, seat: int, count: int, why: DrawReason) -> Cards:
        """Give the seat that many cards, or as many as there are."""
        return self._give(seat, tuple(card for _ in range(count) if (card := self._take())), why)

    def draw_until(self, seat: int, is_wanted: Callable[[Card], bool]) -> Cards:
        cards: Cards = ()
        while not (cards and is_wanted(cards[-1])) and (card := self._take()):
            cards += (card,)
        return self._give(seat, cards, "turn")

    def _take(self) -> Card | None:
        position = self.position
        if not position.draw_pile:
            position.empty_draws += 1
            self._rebuild_draw_pile()
        top, position.draw_pile = position.draw_pile[:1], position.draw_pile[1:]
        return top[0] if top else None

    def _give(self, seat: int, cards: Cards, why: DrawReason) -> Cards:
        position = self.position
        if cards:
            self.set_hand(seat, in_deck_order(position.hands[seat] + cards))
        self.tell({"kind": "drew", "seat": seat, "count": len(cards), "why": why, "cards": list(cards)})
        return cards

    def pass_turn(self, seat: int) -> None:
        position = self.position
        position.turn = position.seat_after(seat)
        position.owed, position.drawn, position.draw4, position.cuttable = 0, None, None, False

    def lot(self, seats: list[int]) -> int:
        """One of the seats, given in rising order. A lot of one uses up no shuffle."""
        if len(seats) == 1:
            return seats[0]
        return shuffled(seats, self.position.seed, self._next_shuffle())[0]

    def win(self, seat: int, why: WinReason, *, lot: bool = False) -> None:
        position = self.position
        position.winner = seat
        position.turn = position.drawn = position.draw4 = position.slaps = None
        position.owed, position.silence, position.cuttable = 0, False, False
        won: Won = {"kind": "won", "seat": seat, "why": why, "lot": lot}
        self.tell({**won, "winners": position.winners} if position.options.teams else won)

    def _rebuild_draw_pile(self) -> None:
        position = self.position
        if under := position.discards[:-1]:
            position.draw_pile = shuffled(in_deck_order(under), position.seed, self._next_shuffle())
            position.discards = (position.top,)
            self.tell({"kind": "reshuffled"})

    def _next_shuffle(self) -> int:
        self.position.shuffles += 1
        return self.position.shuffles - 1


class Illegal(Exception):
    def __init__(self, code: Objection) -> None:
        super().__init__(code)
        self.code = code


def apply(position: Position, move: Move) -> tuple[Position, list[GameEvent]]:
    """The position after the move, and what happened. Raises `Illegal` for a move that the rules refuse."""
    if code := objection(position, move):
        raise Illegal(code)
    draft = Draft(position)
    _EFFECTS[move.do](draft, move)
    if draft.position.winner is None and draft.position.empty_draws >= EMPTY_DRAWS_THAT_END_A_GAME:
        _end_on_fewest_cards(draft)
    return draft.position, draft.events


def _land(draft: Draft, move: Move) -> None:
    position, seat, card = draft.position, move.seat, move.card
    hand = position.hands[seat]
    first = hand.index(card)
    draft.set_hand(seat, hand[:first] + hand[first + move.copies :])
    position.discards += (card,) * move.copies
    position.drawn = position.draw4 = None
    if card == "wild-draw4" and position.options.challenge and not position.owed:
        position.draw4 = Draw4(seat, position.color, any(COLOR_OF[held] == position.color for held in hand))
    position.color = COLOR_OF[card] or move.color or position.color
    position.cuttable = position.options.cut and card not in BLACK

    landed: Landed = {
        "kind": "cut" if move.do == "cut" else "played",
        "seat": seat,
        "card": card,
        "count": move.copies,
    }
    if move.color:
        landed["color"] = move.color
    if move.do == "cut" and position.turn is not None and position.turn != seat:
        landed["target"] = position.turn
    draft.tell(landed)

    if not position.hands[seat]:
        if position.options.last_card_draws and (debt := _debt_after(position, move)):
            draft.draw(position.seat_after(seat), debt, "debt")
        draft.win(seat, "last_card")
        return
    _take_effect(draft, move)
    _take_house_effect(draft, move)
    if move.uno and len(position.hands[seat]) == 1:
        _call(draft, move)


def _debt_after(position: Position, move: Move) -> int:
    match RANK_OF[move.card]:
        case "draw2":
            return (position.owed if position.options.stack else 0) + 2 * move.copies
        case "wild-draw4":
            return position.owed + 4
    return 0


def _take_effect(draft: Draft, move: Move) -> None:
    """Move the turn on from whoever put the card down, as its rank says."""
    position, options, rank = draft.position, draft.position.options, RANK_OF[move.card]
    skips = move.copies if rank == "skip" else 0
    if rank == "reverse" and move.copies == 1:
        position.direction = -position.direction
        draft.tell({"kind": "reversed"})
        skips = options.reverse_skips and len(position.playing) == 2
    turn = position.seat_after(move.seat)
    if rank == "wild-draw4" and not (options.stack_draw4 or options.challenge):
        draft.draw(turn, 4, "draw4")
        skips = options.penalty_skips
    elif debt := _debt_after(position, move):
        position.owed = debt
        draft.tell({"kind": "owes", "seat": turn, "count": debt})
    for _ in range(skips):
        draft.tell({"kind": "skipped", "seat": turn})
        turn = position.seat_after(turn)
    position.turn = turn


def _take_house_effect(draft: Draft, move: Move) -> None:
    position, rank = draft.position, RANK_OF[move.card]
    position.silence = rank == "7" and position.options.silence
    if position.silence:
        draft.tell({"kind": "silence"})
    if rank == "9" and position.options.slap:
        position.slaps = ()
        draft.tell({"kind": "slap_opened"})
    if move.swap is not None:
        mine, theirs = position.hands[move.seat], position.hands[move.swap]
        draft.set_hand(move.seat, theirs)
        draft.set_hand(move.swap, mine)
        draft.tell({"kind": "swapped", "seat": move.seat, "target": move.swap})


def _draw(draft: Draft, move: Move) -> None:
    position = draft.position
    position.cuttable = False
    if position.owed:
        _pay(draft, move.seat, position.owed)
        return
    if position.options.draw_until:
        cards = draft.draw_until(move.seat, partial(fits, position))
    else:
        cards = draft.draw(move.seat, 1, "turn")
    if cards and fits(position, cards[-1]):
        position.drawn = cards[-1]
    else:
        draft.tell({"kind": "passed", "seat": move.seat})
        draft.pass_turn(move.seat)


def _pay(draft: Draft, seat: int, debt: int) -> None:
    draft.draw(seat, debt, "debt")
    draft.position.owed, draft.position.draw4 = 0, None
    if draft.position.options.penalty_skips:
        draft.tell({"kind": "skipped", "seat": seat})
        draft.pass_turn(seat)


def _keep(draft: Draft, move: Move) -> None:
    draft.tell({"kind": "kept", "seat": move.seat})
    draft.pass_turn(move.seat)


def _challenge(draft: Draft, move: Move) -> None:
    position, draw4 = draft.position, draft.position.draw4
    assert draw4 is not None
    draft.tell({"kind": "challenged", "seat": move.seat, "target": draw4.seat, "bluff": draw4.is_bluff})
    if draw4.is_bluff:
        draft.draw(draw4.seat, position.owed, "bluff")
        position.owed, position.draw4 = 0, None
    else:
        _pay(draft, move.seat, position.owed + FOR_A_WRONG_CHALLENGE)


def _time_out(draft: Draft, move: Move) -> None:
    position = draft.position
    draft.tell({"kind": "timed_out", "seat": move.seat})
    if position.drawn is None:
        draft.draw(move.seat, position.owed + 1, "timeout")
    draft.pass_turn(move.seat)


def _slap(draft: Draft, move: Move) -> None:
    position = draft.position
    position.slaps = (*(position.slaps or ()), (move.seat, move.ms or 0))
    draft.tell({"kind": "slapped", "seat": move.seat})
    _settle_slap_if_all_slapped(draft)


def _settle_slap_if_all_slapped(draft: Draft) -> None:
    if len(draft.position.slapped) == len(draft.position.playing):
        _settle_slap(draft)


def _settle_slap(draft: Draft) -> None:
    position = draft.position
    times = dict(position.slaps or ())
    missing = [seat for seat in position.playing if seat not in times]
    # `max` keeps the first of equals, so going backwards finds the one logged later.
    loser = draft.lot(missing) if missing else max(reversed(times), key=times.__getitem__)
    position.slaps = None
    by_seat = [times.get(seat) for seat in range(len(position.hands))]
    draft.tell({"kind": "slap_lost", "seat": loser, "times": by_seat, "lot": len(missing) > 1})
    draft.draw(loser, 1, "slap")


def _call(draft: Draft, move: Move) -> None:
    draft.position.called += (move.seat,)
    draft.tell({"kind": "called", "seat": move.seat})


def _catch(draft: Draft, move: Move) -> None:
    assert move.target is not None
    draft.tell({"kind": "caught", "seat": move.seat, "target": move.target})
    draft.draw(move.target, 2, "catch")


def _talk(draft: Draft, move: Move) -> None:
    draft.draw(move.seat, 1, "talk")


def _resign(draft: Draft, move: Move) -> None:
    position, seat = draft.position, move.seat
    position.discards = position.hands[seat] + position.discards
    draft.set_hand(seat, ())
    position.resigned += (seat,)
    if position.draw4 and position.draw4.seat == seat:
        position.draw4 = None
    draft.tell({"kind": "resigned", "seat": seat})
    if position.teams_left == 1:
        draft.win(position.playing[0], "last_player")
        return
    if position.turn == seat:
        draft.pass_turn(seat)
    if position.slaps is not None:
        position.slaps = tuple(slap for slap in position.slaps if slap[0] != seat)
        _settle_slap_if_all_slapped(draft)


def _end_on_fewest_cards(draft: Draft) -> None:
    sizes = {seat: len(draft.position.hands[seat]) for seat in draft.position.playing}
    leaders = [seat for seat, size in sizes.items() if size == min(sizes.values())]
    draft.win(draft.lot(leaders), "fewest_cards", lot=len(leaders) > 1)


_EFFECTS: dict[Verb, Callable[[Draft, Move], None]] = {
    "play": _land,
    "cut": _land,
    "draw": _draw,
    "pass": _keep,
    "challenge": _challenge,
    "timeout": _time_out,
    "slap": _slap,
    "close": lambda draft, _: _settle_slap(draft),
    "uno": _call,
    "catch": _catch,
    "talk": _talk,
    "resign": _resign,
}
