"""What bots say. It follows from what everyone saw, so it gives no card away and needs no storing."""

from collections.abc import Iterator, Sequence
from random import Random

from games.formats.requests import Phrase
from games.formats.snapshots import Snapshot
from games.formats.views import Reaction
from games.models import Game, Player
from games.reads.chat_modes import mode_of
from games.rules import GameEvent

SHARE_OF_OCCASIONS = 0.3
A_HEAVY_DRAW = 4


def reaction_to_the_last_move(game: Game, players: Sequence[Player], snapshot: Snapshot | None) -> Reaction | None:
    if snapshot is None or not snapshot.log or snapshot.position.silence or mode_of(game) == "off":
        return None
    entry, bots = snapshot.log[-1], [player.seat for player in players if player.bot]
    occasions = [each for event in entry["events"] for each in _occasions(event, bots) if each[0] in bots]
    if not occasions:
        return None
    dice = Random(f"{game.pk} {entry['number']}")
    seat, phrases = dice.choice(occasions)
    if dice.random() >= SHARE_OF_OCCASIONS:
        return None
    return {"seat": seat, "phrase": dice.choice(phrases), "after": entry["number"]}


def _occasions(event: GameEvent, bots: list[int]) -> Iterator[tuple[int, tuple[Phrase, ...]]]:
    """Each seat that has cause to speak, with what it might say."""
    if event["kind"] == "drew" and event["count"] >= A_HEAVY_DRAW:
        yield event["seat"], ("cry", "payback", "oops")
    elif event["kind"] == "slap_lost":
        yield event["seat"], ("oops", "fume")
    elif event["kind"] == "swapped" or event["kind"] == "caught":
        yield event["seat"], ("thanks", "cool") if event["kind"] == "swapped" else ("laugh", "sorry")
        yield event["target"], ("fume", "payback", "wow")
    elif event["kind"] == "cut" and "target" in event:
        yield event["target"], ("wow", "well_played")
    elif event["kind"] == "won":
        yield from ((seat, ("good_game", "one_more")) for seat in bots)
