from games import rules
from games.formats.answers import Happenings
from games.reads import chat
from games.reads.access import game_to_watch
from games.reads.logs import notes_between
from games.refusals import Code, Refused
from unosite.accounts.models import User

VERSIONS_IN_A_PAGE = 500


def happenings_since(user: User, game_id: int, since: int) -> tuple[Happenings, bool]:
    """One page of them, and whether more follow."""
    game = game_to_watch(user, game_id)
    if game.set_aside_at:
        raise Refused(Code.SET_ASIDE)
    seats = {player.user_id: player.seat for player in game.players.all() if player.user_id}
    last = min(game.version, since + VERSIONS_IN_A_PAGE)
    moves = game.moves.filter(version__gt=since, version__lte=last).values_list("number", "version", "at", "events")
    seat = seats.get(user.pk)
    page: Happenings = {
        "version": last,
        "moves": [
            {"number": number, "version": version, "at": at.isoformat(), "events": rules.see_events(events, seat)}
            for number, version, at, events in moves
        ],
        "chat": chat.unblocked(user, chat.between(game, seats, since, last)),
        "notes": notes_between(game, since, last),
        "next": None,
    }
    return page, last < game.version
