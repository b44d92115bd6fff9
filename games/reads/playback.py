"""What a player missed, scene by scene, so that the page can play it on the table without knowing the rules."""

from games import rules
from games.deciding.checks import seat_of
from games.formats.answers import Playback, Scene
from games.formats.records import StoredRecord
from games.models import Game
from games.reads.access import game_to_watch
from games.reads.logs import positions_of, record_of
from games.reads.views import piles_of
from games.refusals import Code, Refused
from games.words.events import Narrator
from unosite.accounts.models import User

MAX_SCENES = 60


def playback_for(user: User, game_id: int, after: int) -> Playback:
    game = game_to_watch(user, game_id)
    if game.set_aside_at:
        raise Refused(Code.SET_ASIDE)
    if not game.seed:
        raise Refused(Code.NEVER_DEALT if game.is_over else Code.NOT_STARTED)
    me = seat_of(user, game.players.all())
    return playback_of(game, me.seat if me else None, after)


def playback_of(game: Game, seat: int | None, after: int) -> Playback:
    """The moves after that number. Of a very long run, only the end."""
    try:
        record = StoredRecord.model_validate(record_of(game))
        positions = positions_of(record)
    except (ValueError, TypeError, rules.Illegal):
        return {"scenes": []}  # a game can go on from its snapshot though its log is broken
    last = len(record.moves)
    first = min(max(after, last - MAX_SCENES), last)
    stored = dict(game.moves.filter(number__gt=first).values_list("number", "events"))
    narrator = Narrator(record.players, seat)

    def scene(number: int) -> Scene:
        sight, events = rules.see(positions[number], seat), rules.see_events(stored.get(number, []), seat)
        return {
            "number": number,
            "events": events,
            "lines": narrator.tell(events),
            "table": piles_of(sight),
            "hand": list(sight.hand),
            "cards": sight.hand_sizes,
            "exposed": sight.exposed,
            "resigned": list(sight.resigned),
        }

    return {"scenes": [scene(number) for number in range(first, last + 1)]}
