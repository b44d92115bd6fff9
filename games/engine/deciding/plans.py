"""A plan: the order in which a player wants to be rid of their cards. It is secret, and is kept on their seat."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.engine import bots, rules
from games.engine.bots import teamwork
from games.engine.deciding.state import PlayerRow
from games.engine.formats.game_view import HandedBack
from games.engine.formats.moves import Plan, PlanEntry, plan_entry, planned_play
from games.engine.formats.requests import SentPlan
from games.engine.formats.snapshots import Snapshot
from games.engine.rules import Card, Color, Objection
from games.engine.rules.cards import BLACK, COLOR_OF, Cards

A_LARGE_DEBT = 6
MAX_UNATTENDED = 12  # plays, cuts and draws in a row


def made(sent: SentPlan, position: rules.Position, seat: int) -> Plan | None:
    plays = [entry.by(seat) for entry in sent.moves]
    if sent.fill:
        planned = Counter(play.card for play in plays for _ in range(play.copies))
        plays += _in_order(Counter(position.hands[seat]) - planned, position, seat)
    if not plays:
        return None
    plan = Plan(moves=[plan_entry(play) for play in plays])
    for switch in ("call_me", "hand_back", "refill"):
        if getattr(sent, switch):
            plan[switch] = True
    return plan


def _in_order(cards: Counter[Card], position: rules.Position, seat: int) -> list[rules.Move]:
    sight = replace(rules.see(position, seat), hand=tuple(cards.elements()))
    return bots.sensible_order(rules.every_play(position, seat), sight)


def handed_back(plan: Plan | None, snapshot: Snapshot, seat: int) -> HandedBack | None:
    """Why the plan leaves this turn to its player. It never does with a card that wins, or with none to play."""
    position = snapshot.position
    if not plan or not plan.get("hand_back") or position.turn != seat:
        return None
    plays = [move for move in rules.legal_moves(position, seat) if move.do == "play"]
    if not plays or any(play.copies == len(position.hands[seat]) for play in plays):
        return None
    on_one_card = _rivals_on_one_card(position, seat)
    # Calling everyone back for a rival whom they cannot reach would take a game of four past two days.
    if on_one_card and not _within_reach(position, seat, plays).isdisjoint(on_one_card):
        return "one_card"
    if position.owed >= A_LARGE_DEBT:
        return "debt"
    return "unattended" if snapshot.marks.unattended >= MAX_UNATTENDED else None


def _rivals_on_one_card(position: rules.Position, seat: int) -> list[int]:
    return [rival for rival in position.rivals_of(seat) if len(position.hands[rival]) == 1]


def _within_reach(position: rules.Position, seat: int, plays: list[rules.Move]) -> set[int | None]:
    """The next player, and whoever one of those plays would give the turn to, or swap with."""
    turns = {rules.apply(position, play)[0].turn for play in plays}
    return {position.seat_after(seat), *turns, *(play.swap for play in plays)}


def next_play(plan: Plan | None, snapshot: Snapshot, seat: int) -> tuple[int | None, rules.Move] | None:
    """The place of the first entry that is legal and does a partner no needless harm, and the move that it makes."""
    position = snapshot.position
    if plan is None or (plan.get("call_me") and _rivals_on_one_card(position, seat)):
        return None
    entries = _legal_entries(plan, position, seat)
    if position.options.teams:
        return _for_the_team(list(entries), rules.see(position, seat), snapshot.memory_of(seat))
    return next(entries, None)


def _for_the_team(
    entries: list[tuple[int, rules.Move]], sight: rules.Sight, memory: bots.Memory
) -> tuple[int | None, rules.Move] | None:
    """Where every card would do harm, it draws or keeps a card instead if it may. That uses up no entry."""
    harmless = teamwork.harmless([move for move in sight.legal if move.do in ("play", "draw", "pass")], sight)
    for place, play in entries:
        if play.color and play.color not in (colors := teamwork.helpful_colors(sight, memory)):
            play = play._replace(color=colors[0])
        if play.swap is not None and teamwork.hurts_a_partner(play, sight):
            play = play._replace(swap=None)
        if play.copies == 2 and teamwork.hurts_a_partner(play, sight):
            play = play._replace(copies=1)
        if not (harmless and teamwork.hurts_a_partner(play, sight)):
            return place, play
    return (None, harmless[0]) if entries and not any(move.lands_a_card for move in harmless) else None


def _legal_entries(plan: Plan, position: rules.Position, seat: int) -> Iterator[tuple[int, rules.Move]]:
    hand = position.hands[seat]
    for place, entry in enumerate(plan["moves"]):
        play = planned_play(entry, seat)
        if play.copies == 2 and rules.objection(position, play) in (Objection.NO_TWIN, Objection.NUMBER_FINISH):
            play = play._replace(copies=1)
        if plan.get("refill") and hand == (play.card,) * 2 and not rules.objection(position, play._replace(copies=2)):
            play = play._replace(copies=2)  # its twin was drawn later, and has an entry of its own
        if plan.get("refill") and play.swap in position.resigned:
            play = play._replace(swap=None)
        if len(hand) == 1 and rules.objection(position, play) == Objection.COLOR_NEEDED:
            play = play._replace(color=position.color)
        if rules.objection(position, play):
            continue
        if play.color and plan.get("refill"):
            play = play._replace(color=_still_held(play.color, hand))
        if play.swap is not None and len(position.hands[play.swap]) >= len(hand) - play.copies:
            play = play._replace(swap=None)
        yield place, play._replace(uno=True)


def _still_held(color: Color, hand: Cards) -> Color:
    """A plan that refills outlives the hand for which it named that colour."""
    held = Counter(each for card in hand if (each := COLOR_OF[card]))
    return color if color in held or not held else held.most_common(1)[0][0]


def without(plan: Plan, place: int) -> Plan | None:
    return _with_moves(plan, [entry for other, entry in enumerate(plan["moves"]) if other != place])


def follow(players: Sequence[PlayerRow], move: rules.Move, before: rules.Position, after: rules.Position) -> None:
    """A plan loses the entries of cards that have gone, and one that refills gains those that have come."""
    for player in players:
        if not (plan := player.plan):
            continue
        was, hand = Counter(before.hands[player.seat]), Counter(after.hands[player.seat])
        moves = plan["moves"]
        if move.swap is not None and player.seat in (move.seat, move.swap):
            moves, was = [], Counter()
        elif move.lands_a_card and player.seat == move.seat:
            places = [place for place, entry in enumerate(moves) if entry["card"] == move.card]
            spent = places[: max(0, len(places) - hand[move.card])]
            moves = [entry for place, entry in enumerate(moves) if place not in spent]
        if plan.get("refill") and (new := hand - was):
            moves = _joined(moves, list(map(plan_entry, _in_order(new, after, player.seat))))
        player.plan = None if player.seat in after.resigned else _with_moves(plan, moves)


def _joined(moves: list[PlanEntry], new: list[PlanEntry]) -> list[PlanEntry]:
    """Black cards that were kept for the end stay there."""
    end = max((place + 1 for place, entry in enumerate(moves) if entry["card"] not in BLACK), default=0)
    return moves[:end] + sorted(moves[end:] + new, key=lambda entry: entry["card"] in BLACK)


def _with_moves(plan: Plan, moves: list[PlanEntry]) -> Plan | None:
    return {**plan, "moves": moves} if moves or plan.get("refill") else None
