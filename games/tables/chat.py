"""A table's chat: what its mode allows, its pages, and what bots say."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, cast, get_args

from django.db.models import F
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.deciding.table import RECENT_MESSAGES
from games.engine.formats.game_view import ChatLine, ChatPage, Reaction
from games.engine.formats.requests import ChatMode, Phrase
from games.engine.formats.snapshots import Snapshot
from games.engine.rules import GameEvent
from games.models import Game, Message
from games.tables import queries
from games.tables.queries import game_to_watch

SAYINGS: dict[Phrase, object] = {
    "good_luck": _("Good luck!"),
    "well_played": _("Well played!"),
    "oops": _("Oops!"),
    "sorry": _("Sorry!"),
    "payback": _("I’ll get you back!"),
    "close_one": _("That was close!"),
    "come_on": _("Come on!"),
    "thanks": _("Thanks!"),
    "good_game": _("Good game!"),
    "one_more": _("One more?"),
}
EMOJI: dict[Phrase, object] = {"laugh": "😂", "wow": "😮", "cry": "😭", "fume": "😤", "clap": "👏", "cool": "😎"}
PHRASES = EMOJI | SAYINGS

FREEST_FIRST = get_args(ChatMode)

SHARE_OF_OCCASIONS = 0.3
A_HEAVY_DRAW = 4


def strictest(*modes: str | None) -> ChatMode:
    return cast(ChatMode, max((mode or "free" for mode in modes), key=FREEST_FIRST.index))


def mode_of(game: GameRow) -> ChatMode:
    return strictest(game.settings.chat_mode, game.chat_limit)


def limit_now(game_id: int, site: SiteSettings) -> ChatMode:
    """What the game's `chat_limit` should be, with its group asked afresh."""
    return strictest(site.chat_mode, queries.read_group_table(game_id).get("chat_mode"))


def first_limit(game: Game) -> ChatMode:
    """For one that is not yet stored."""
    return strictest(SiteSettings.current().chat_mode, game.group.table.get("chat_mode") if game.group else None)


def page_before(game: GameRow, seats: dict[int, int], before: int) -> tuple[list[ChatLine], int | None]:
    """The messages just under that number, and the `before` of the page that is older still. `seats` is by user id.

    A message that is committed between two reads stays out of the older version's.
    """
    # One more than a page, to learn whether there are older ones.
    rows = queries.read_messages(game.id, min(before, game.version + 1), RECENT_MESSAGES + 1) if game.has_chat else []
    lines = _lines(reversed(rows[:RECENT_MESSAGES]), seats)
    return lines, lines[0]["number"] if len(rows) > RECENT_MESSAGES else None


def last_page(game: GameRow, players: Iterable[PlayerRow]) -> ChatPage:
    seats = {player.user_id: player.seat for player in players if player.user_id}
    lines, older = page_before(game, seats, game.version + 1)
    return {"items": lines, "older_chat": older}


def page_for(user: User, game_id: int, before: int | None) -> ChatPage:
    game = game_to_watch(user, game_id)
    seats = {player.user_id: player.seat for player in game.players.all() if player.user_id}
    lines, older = page_before(game.as_row(), seats, before or game.version + 1)
    return {"items": unblocked(user, lines), "older_chat": older}


def between(game: Game, seats: dict[int, int], after: int, last: int) -> list[ChatLine]:
    shown = game.messages.filter(hidden=False, number__gt=after, number__lte=last)
    return _lines(shown.annotate(name=F("author__username")).values(), seats)


def unblocked(user: User, lines: list[ChatLine]) -> list[ChatLine]:
    """As that user reads them, with set phrases in the language of their request or socket."""
    blocked = user.blocked_names
    shown = (line for line in lines if line["name"] not in blocked)
    return [{**line, "text": str(PHRASES[phrase])} if (phrase := line.get("phrase")) else line for line in shown]


def _lines(rows: Iterable[Any], seats: dict[int, int]) -> list[ChatLine]:
    return [
        ChatLine(
            number=row["number"],
            seat=seats.get(row["author_id"]),
            name=row["name"],
            text=row["text"],
            phrase=row["phrase"] or None,
            at=row["at"].isoformat(),
            talk=row["talk"],
        )
        for row in rows
    ]


def was_said(user: User, game_id: int, client_id: str | None) -> bool:
    return client_id is not None and Message.objects.filter(game=game_id, author=user, client_id=client_id).exists()


def reaction_to_the_last_move(
    game: GameRow, players: Sequence[PlayerRow], snapshot: Snapshot | None
) -> Reaction | None:
    if snapshot is None or not snapshot.log or snapshot.position.silence or mode_of(game) == "off":
        return None
    entry, bots = snapshot.log[-1], [player.seat for player in players if player.bot]
    occasions = [each for event in entry["events"] for each in _occasions(event, bots) if each[0] in bots]
    if not occasions:
        return None
    dice = Random(f"{game.id} {entry['number']}")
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
