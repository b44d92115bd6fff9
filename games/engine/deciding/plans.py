"""A plan: the order in which a player wants to be rid of their cards. It is secret, and is kept on their seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from games.engine import bots, rules
from games.engine.deciding.state import PlayerRow
from games.engine.formats.moves import Plan, PlanEntry, plan_entry, planned_play
from games.engine.formats.requests import SentPlan
from games.engine.rules import Objection


def made(sent: SentPlan, position: rules.Position, seat: int) -> Plan | None:
    plays = [entry.by(seat) for entry in sent.moves]
    if sent.fill:
        plays += _the_rest(plays, position, seat)
    if not plays:
        return None
    plan = Plan(moves=[plan_entry(play) for play in plays])
    if sent.call_me:
        plan["call_me"] = True
    if sent.hand_back:
        plan["hand_back"] = True
    return plan


def _the_rest(plays: list[rules.Move], position: rules.Position, seat: int) -> list[rules.Move]:
    left = Counter(position.hands[seat]) - Counter(play.card for play in plays for _ in range(play.copies))
    sight = replace(rules.see(position, seat), hand=tuple(left.elements()))
    return bots.sensible_order(rules.every_play(position, seat), sight)


def next_play(plan: Plan | None, position: rules.Position, seat: int) -> tuple[int, rules.Move] | None:
    """The place of the first entry that is legal, and the move that it makes."""
    if plan is None:
        return None
    if (plan.get("call_me") or plan.get("hand_back")) and any(
        len(position.hands[other]) == 1 for other in position.playing if other != seat
    ):
        return None
    hand = position.hands[seat]
    for place, entry in enumerate(plan["moves"]):
        play = planned_play(entry, seat)
        if play.copies == 2 and rules.objection(position, play) in (Objection.NO_TWIN, Objection.NUMBER_FINISH):
            play = play._replace(copies=1)
        if len(hand) == 1 and rules.objection(position, play) == Objection.COLOR_NEEDED:
            play = play._replace(color=position.color)
        if rules.objection(position, play):
            continue
        if play.swap is not None and len(position.hands[play.swap]) >= len(hand) - play.copies:
            play = play._replace(swap=None)
        return place, play._replace(uno=True)
    return None


def without(plan: Plan, place: int) -> Plan | None:
    return _with_moves(plan, [entry for other, entry in enumerate(plan["moves"]) if other != place])


def follow(players: Sequence[PlayerRow], move: rules.Move, after: rules.Position) -> None:
    """A plan ends with its hand, and loses the entries of cards that have gone by other ways."""
    if move.swap is not None:
        players[move.seat].plan = players[move.swap].plan = None
    elif move.do == "resign":
        players[move.seat].plan = None
    elif move.lands_a_card and (plan := players[move.seat].plan):
        places = [place for place, entry in enumerate(plan["moves"]) if entry["card"] == move.card]
        spent = places[: max(0, len(places) - after.hands[move.seat].count(move.card))]
        kept = [entry for place, entry in enumerate(plan["moves"]) if place not in spent]
        players[move.seat].plan = _with_moves(plan, kept)


def _with_moves(plan: Plan, moves: list[PlanEntry]) -> Plan | None:
    return {**plan, "moves": moves} if moves else None
