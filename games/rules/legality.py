"""Which moves are allowed. An objection is a code, which `games.refusals` puts into words."""

from games.rules.cards import BLACK, COLOR_OF, COLORS, RANK_OF, Card
from games.rules.moves import Move
from games.rules.position import Position


def objection(position: Position, move: Move) -> str | None:
    """Why the move is illegal, or None when it is legal."""
    if position.winner is not None:
        return "game_over"
    if move.do == "close":
        return "no_slap" if position.slaps is None else None
    if move.seat not in range(len(position.hands)):
        return "no_such_seat"
    if move.seat in position.resigned:
        return "resigned"
    match move.do:
        case "play":
            return play_objection(position, move.seat, move.card) or _choice_objection(position, move)
        case "cut":
            return cut_objection(position, move.seat, move.card) or _choice_objection(position, move)
        case "draw":
            return _turn_objection(position, move.seat) or _draw_objection(position, move.seat)
        case "timeout":
            return _turn_objection(position, move.seat)
        case "slap" if position.slaps is None:
            return "no_slap"
        case "slap" if move.seat in position.slapped:
            return "already_slapped"
        case "uno" if move.seat not in position.exposed:
            return "nothing_to_call"
        case "catch" if move.target == move.seat:
            return "catch_self"
        case "catch" if move.target not in position.exposed:
            return "not_exposed"
        case "talk" if not position.silence:
            return "no_silence"
    return None


def legal_moves(position: Position, seat: int) -> list[Move]:
    """Every play, cut, draw, slap, call and catch open to a seat: one per colour, count and swap target."""
    if position.winner is not None or seat in position.resigned:
        return []
    moves: list[Move] = []
    if _turn_objection(position, seat) is None:
        for card in dict.fromkeys(position.hands[seat]):
            if _fit_objection(position, card) is None:
                moves += _choices(position, Move("play", seat, card))
        if position.owed or not moves:
            moves.append(Move("draw", seat))
    if cut_objection(position, seat, position.top) is None:
        moves += _choices(position, Move("cut", seat, position.top))
    if position.slaps is not None and seat not in position.slapped:
        moves.append(Move("slap", seat))
    for exposed in position.exposed:
        moves.append(Move("uno", seat) if exposed == seat else Move("catch", seat, target=exposed))
    return moves


def play_objection(position: Position, seat: int, card: Card) -> str | None:
    if code := _turn_objection(position, seat):
        return code
    if card not in position.hands[seat]:
        return "not_in_hand"
    return _fit_objection(position, card)


def cut_objection(position: Position, seat: int, card: Card) -> str | None:
    if not position.options.cut:
        return "cut_off"
    if position.slaps is not None:
        return "slap_open"
    if card not in position.hands[seat]:
        return "not_in_hand"
    if card in BLACK:
        return "black_cut"
    if card != position.top:
        return "not_identical"
    return None if position.cuttable else "cut_closed"


def _turn_objection(position: Position, seat: int) -> str | None:
    if position.slaps is not None:
        return "slap_open"
    return None if seat == position.turn else "not_your_turn"


def _fit_objection(position: Position, card: Card) -> str | None:
    """Why the player on turn cannot put this card on the pile."""
    if position.owed:
        if not position.options.stack:
            return "stack_off"
        return None if RANK_OF[card] == "draw2" else "owing"
    if position.drawn is not None:
        return None if card == position.drawn else "must_play_drawn"
    if card in BLACK:
        return "black_on_black" if position.top in BLACK else None
    if COLOR_OF[card] == position.color or RANK_OF[card] == RANK_OF[position.top]:
        return None
    return "no_match"


def _draw_objection(position: Position, seat: int) -> str | None:
    if position.owed:
        return None
    if position.drawn is not None:
        return "must_play_drawn"
    can_play = any(_fit_objection(position, card) is None for card in position.hands[seat])
    return "must_play" if can_play else None


def _choice_objection(position: Position, move: Move) -> str | None:
    """What is wrong with the count, colour or swap chosen for a card that may go down."""
    black = move.card in BLACK
    if move.copies not in (1, 2):
        return "bad_count"
    if move.copies == 2:
        if not position.options.pairs:
            return "pairs_off"
        if black:
            return "black_pair"
        if position.hands[move.seat].count(move.card) < 2:
            return "no_twin"
    if black != (move.color is not None):
        return "color_needed" if black else "color_not_allowed"
    if move.swap is None:
        return None
    if not position.options.swap:
        return "swap_off"
    if RANK_OF[move.card] != "0":
        return "swap_needs_zero"
    return None if move.swap != move.seat and move.swap in position.playing else "bad_swap"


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
