"""Which moves are allowed."""

from enum import StrEnum, auto

from games.engine.rules.cards import BLACK, COLOR_OF, COLORS, RANK_OF, Card, is_number
from games.engine.rules.position import Move, Position


class Objection(StrEnum):
    """Why the rules refuse a move. `engine.refusals` puts each into words."""

    GAME_OVER = auto()
    NO_SUCH_SEAT = auto()
    RESIGNED = auto()
    NOT_YOUR_TURN = auto()
    NOT_IN_HAND = auto()
    NO_MATCH = auto()
    BLACK_ON_BLACK = auto()
    OWING = auto()
    STACK_OFF = auto()
    MUST_PLAY = auto()
    MUST_PLAY_DRAWN = auto()
    BAD_COUNT = auto()
    PAIRS_OFF = auto()
    BLACK_PAIR = auto()
    NO_TWIN = auto()
    COLOR_NEEDED = auto()
    COLOR_NOT_ALLOWED = auto()
    SWAP_OFF = auto()
    SWAP_NEEDS_ZERO = auto()
    BAD_SWAP = auto()
    CUT_OFF = auto()
    BLACK_CUT = auto()
    NOT_IDENTICAL = auto()
    CUT_CLOSED = auto()
    SLAP_OPEN = auto()
    NO_SLAP = auto()
    ALREADY_SLAPPED = auto()
    NOTHING_TO_CALL = auto()
    CATCH_SELF = auto()
    CATCH_PARTNER = auto()
    NOT_EXPOSED = auto()
    NO_SILENCE = auto()
    NOTHING_TO_KEEP = auto()
    NOTHING_TO_CHALLENGE = auto()
    NUMBER_FINISH = auto()


def objection(position: Position, move: Move) -> Objection | None:
    """Why the move is illegal, or None when it is legal."""
    if position.winner is not None:
        return Objection.GAME_OVER
    if move.do == "close":
        return Objection.NO_SLAP if position.slaps is None else None
    if move.seat not in range(len(position.hands)):
        return Objection.NO_SUCH_SEAT
    if move.seat in position.resigned:
        return Objection.RESIGNED
    match move.do:
        case "play":
            return play_objection(position, move.seat, move.card) or _choice_objection(position, move)
        case "cut":
            return cut_objection(position, move.seat, move.card) or _choice_objection(position, move)
        case "draw":
            return turn_objection(position, move.seat) or _draw_objection(position, move.seat)
        case "pass":
            may_keep = position.options.free_draw and position.drawn is not None
            return turn_objection(position, move.seat) or (None if may_keep else Objection.NOTHING_TO_KEEP)
        case "challenge":
            return turn_objection(position, move.seat) or (None if position.draw4 else Objection.NOTHING_TO_CHALLENGE)
        case "timeout":
            return turn_objection(position, move.seat)
        case "slap" if position.slaps is None:
            return Objection.NO_SLAP
        case "slap" if move.seat in position.slapped:
            return Objection.ALREADY_SLAPPED
        case "uno" if move.seat not in position.exposed:
            return Objection.NOTHING_TO_CALL
        case "catch" if move.target == move.seat:
            return Objection.CATCH_SELF
        case "catch" if move.target not in position.exposed:
            return Objection.NOT_EXPOSED
        case "catch" if move.target not in position.rivals_of(move.seat):
            return Objection.CATCH_PARTNER
        case "talk" if not position.silence:
            return Objection.NO_SILENCE
    return None


def legal_moves(position: Position, seat: int) -> list[Move]:
    """Every move open to a seat but talking and resigning: one for each colour, count and swap target."""
    if position.winner is not None or seat in position.resigned:
        return []
    moves: list[Move] = []
    if turn_objection(position, seat) is None:
        for card in dict.fromkeys(position.hands[seat]):
            if _fit_objection(position, card) is None:
                moves += _allowed_choices(position, Move("play", seat, card))
        if position.owed or (position.drawn is None and (position.options.free_draw or not moves)):
            moves.append(Move("draw", seat))
        if position.drawn is not None and position.options.free_draw:
            moves.append(Move("pass", seat))
        if position.draw4:
            moves.append(Move("challenge", seat))
    if cut_objection(position, seat, position.top) is None:
        moves += _allowed_choices(position, Move("cut", seat, position.top))
    if position.slaps is not None and seat not in position.slapped:
        moves.append(Move("slap", seat))
    for exposed in position.exposed:
        if exposed == seat:
            moves.append(Move("uno", seat))
        elif not position.options.are_partners(seat, exposed):
            moves.append(Move("catch", seat, target=exposed))
    return moves


def play_objection(position: Position, seat: int, card: Card) -> Objection | None:
    if code := turn_objection(position, seat):
        return code
    if card not in position.hands[seat]:
        return Objection.NOT_IN_HAND
    return _fit_objection(position, card) or _finish_objection(position, seat, card, 1)


def cut_objection(position: Position, seat: int, card: Card) -> Objection | None:
    if not position.options.cut:
        return Objection.CUT_OFF
    if position.slaps is not None:
        return Objection.SLAP_OPEN
    if card not in position.hands[seat]:
        return Objection.NOT_IN_HAND
    if card in BLACK:
        return Objection.BLACK_CUT
    if card != position.top:
        return Objection.NOT_IDENTICAL
    return None if position.cuttable else Objection.CUT_CLOSED


def turn_objection(position: Position, seat: int) -> Objection | None:
    if position.slaps is not None:
        return Objection.SLAP_OPEN
    return None if seat == position.turn else Objection.NOT_YOUR_TURN


def _fit_objection(position: Position, card: Card) -> Objection | None:
    """Why the player on turn cannot put this card on the pile."""
    if position.owed:
        return _answer_objection(position, card)
    if position.drawn is not None:
        return None if card == position.drawn else Objection.MUST_PLAY_DRAWN
    if card in BLACK:
        return Objection.BLACK_ON_BLACK if position.top in BLACK and not position.options.black_on_black else None
    if COLOR_OF[card] == position.color or RANK_OF[card] == RANK_OF[position.top]:
        return None
    return Objection.NO_MATCH


def _answer_objection(position: Position, card: Card) -> Objection | None:
    if card == "wild-draw4" and position.options.stack_draw4:
        return None
    if not position.options.stack:
        return Objection.OWING if position.options.stack_draw4 else Objection.STACK_OFF
    return None if RANK_OF[card] == RANK_OF[position.top] == "draw2" else Objection.OWING


def _finish_objection(position: Position, seat: int, card: Card, copies: int) -> Objection | None:
    held_back = position.options.number_finish and copies == len(position.hands[seat]) and not is_number(card)
    return Objection.NUMBER_FINISH if held_back else None


def _draw_objection(position: Position, seat: int) -> Objection | None:
    if position.owed:
        return None
    if position.drawn is not None:
        return Objection.MUST_PLAY_DRAWN
    can_play = any(play_objection(position, seat, card) is None for card in position.hands[seat])
    return Objection.MUST_PLAY if can_play and not position.options.free_draw else None


def _choice_objection(position: Position, move: Move) -> Objection | None:
    """What is wrong with the count, colour or swap chosen for a card that may go down."""
    black = move.card in BLACK
    if move.copies not in (1, 2):
        return Objection.BAD_COUNT
    if move.copies == 2:
        if not position.options.pairs:
            return Objection.PAIRS_OFF
        if black:
            return Objection.BLACK_PAIR
        if position.hands[move.seat].count(move.card) < 2:
            return Objection.NO_TWIN
    if code := _finish_objection(position, move.seat, move.card, move.copies):
        return code
    if black != (move.color is not None):
        return Objection.COLOR_NEEDED if black else Objection.COLOR_NOT_ALLOWED
    if move.swap is None:
        return None
    if not position.options.swap:
        return Objection.SWAP_OFF
    if RANK_OF[move.card] != "0":
        return Objection.SWAP_NEEDS_ZERO
    return None if move.swap != move.seat and move.swap in position.playing else Objection.BAD_SWAP


def every_play(position: Position, seat: int) -> list[Move]:
    """All the ways to put down each of the seat's cards, were it to fit."""
    return [way for card in dict.fromkeys(position.hands[seat]) for way in _choices(position, Move("play", seat, card))]


def _allowed_choices(position: Position, move: Move) -> list[Move]:
    return [way for way in _choices(position, move) if not _finish_objection(position, way.seat, way.card, way.copies)]


def _choices(position: Position, move: Move) -> list[Move]:
    """All the ways to put down a card that may go down."""
    if move.card in BLACK:
        return [move._replace(color=color) for color in COLORS]
    moves = [move]
    if position.options.pairs and position.hands[move.seat].count(move.card) > 1:
        moves.append(move._replace(copies=2))
    if position.options.swap and RANK_OF[move.card] == "0":
        others = [seat for seat in position.playing if seat != move.seat]
        moves += [plain._replace(swap=other) for plain in moves for other in others]
    return moves


def fits(position: Position, card: Card) -> bool:
    return _fit_objection(position, card) is None
