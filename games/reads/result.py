"""What an ended game meant for one person, and its best moment."""

from typing import Literal

from games import rules
from games.deciding.checks import seat_of
from games.formats.answers import GameResult, Moment
from games.models import Game
from games.reads.access import game_to_watch, is_in_the_group
from games.refusals import Code, Refused
from games.words.events import Narrator
from unosite.accounts.models import User

A_PHOTO_FINISH_MS = 60
A_HEAVY_DEBT = 6


def result_for(user: User, game_id: int) -> GameResult:
    game = game_to_watch(user, game_id)
    if not game.is_over:
        raise Refused(Code.RECORD_SECRET)
    result, me = game.results.filter(user=user).first(), seat_of(user, game.players.all())
    return {
        "entered": not game.to_enter,
        "rating": result.rating if result and result.rated else None,
        "rating_change": result.rating_change if result and result.rated else None,
        "best_moment": best_moment(game, me.seat if me else None),
        "rematch": rematch_for(user, game),
    }


def rematch_for(user: User, game: Game) -> Literal["open", "yours", "to_watch", "missed"] | None:
    """None while anyone who played could still ask for one."""
    again = game.rematch
    if again is None or again.started_at is None:
        return "open" if again and not again.is_over else None
    if again.players.filter(user=user).exists():
        return "yours"
    return "to_watch" if again.public or is_in_the_group(user, again) else "missed"


def best_moment(game: Game, reader: int | None) -> Moment | None:
    """The same move for everyone. Of equals the later, which mattered more."""
    moves = [(number, rules.see_events(events, None)) for number, events in game.moves.values_list("number", "events")]
    people = {player.seat for player in game.players.all() if not player.bot}
    rated = []
    for number, events in moves:
        rated.append((_drama(events), number, events))
        people -= {event["seat"] for event in events if event["kind"] == "resigned"}
        if not people:
            break  # nobody saw the rest
    drama, number, events = max(rated, key=lambda each: each[:2], default=(0, 0, []))
    if not drama:
        return None
    narrator = Narrator([player.name for player in game.players.all()], reader)
    return {"move": number, "words": " ".join(narrator.tell(events))}


def _drama(events: list[rules.GameEvent]) -> int:
    kinds = {event["kind"] for event in events}
    return 20 if {"cut", "won"} <= kinds else max(map(_drama_of, events), default=0)


def _drama_of(event: rules.GameEvent) -> int:
    if event["kind"] == "owes":
        return event["count"] + 4 if event["count"] >= A_HEAVY_DEBT else event["count"] - 1
    if event["kind"] == "slap_lost":
        times = sorted(ms for ms in event["times"] if ms is not None)
        all_slapped = len(times) > 1 and event["times"][event["seat"]] is not None
        return 9 if all_slapped and times[-1] - times[-2] <= A_PHOTO_FINISH_MS else 1
    if event["kind"] == "won":
        return event["why"] == "last_card"
    return {"challenged": 8, "caught": 7, "swapped": 6, "cut": 5}.get(event["kind"], 0)
