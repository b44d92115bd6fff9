"""Every way to be told no: a code for programs, and a sentence for the player."""

import math
from http import HTTPStatus

from django.utils.translation import gettext_lazy as _

from games.formats.views import Refusal

RULES = {
    "game_over": _("The game is over."),
    "no_such_seat": _("There is no such seat at this table."),
    "resigned": _("You have resigned from this game."),
    "not_your_turn": _("It is not your turn."),
    "not_in_hand": _("That card is not in your hand."),
    "no_match": _("That card matches neither the colour nor the top card."),
    "black_on_black": _("A black card cannot go on a black card."),
    "owing": _("Only a +2 answers a +2. Play one, or draw what you owe."),
    "stack_off": _("A +2 cannot be answered at this table. Draw what you owe."),
    "must_play": _("You have a card that can be played, so you must play."),
    "must_play_drawn": _("You must play the card you just drew."),
    "bad_count": _("Cards go down alone or in pairs."),
    "pairs_off": _("Pairs are off at this table."),
    "black_pair": _("Black cards cannot go down as a pair."),
    "no_twin": _("A pair takes two identical cards."),
    "color_needed": _("Name a colour for a black card."),
    "color_not_allowed": _("Only a black card names a colour."),
    "swap_off": _("Swaps are off at this table."),
    "swap_needs_zero": _("Only a 0 swaps hands."),
    "bad_swap": _("Swap with another player who is still in the game."),
    "cut_off": _("Cutting in is off at this table."),
    "black_cut": _("A black card cannot cut in."),
    "not_identical": _("To cut in you need a card identical to the top one."),
    "cut_closed": _("That card can no longer be cut."),
    "slap_open": _("Wait until the slap is settled."),
    "no_slap": _("There is no 9 to slap."),
    "already_slapped": _("You have already slapped."),
    "nothing_to_call": _("You have no UNO to call."),
    "catch_self": _("You cannot catch yourself. Call UNO!"),
    "not_exposed": _("That player has no UNO left to call."),
    "no_silence": _("There is no silence now."),
}
CLOCK = {
    "stale": _("The table moved on before your move arrived."),
    "cut_window": _("Wait a moment: the others may still cut in."),
    "too_soon": _("Too soon: they still have a moment to call UNO."),
    "unsent": _("A 7 landed while you were typing, so your message was not sent."),
    "paused": _("The game is paused."),
    "not_paused": _("The game is not under a pause that you can lift."),
    "no_pauses_left": _("In a rated game the host has three pauses, and adding time to their own turn is one."),
    "no_turn_clock": _("No turn clock is running right now."),
    "enough_time": _("That player already has more than two weeks."),
    "try_under_way": _("Someone is in the middle of their slap. Try again in a few seconds."),
    "no_reflex": _("There is no reflex slap to try."),
    "not_ready": _("Say that you are ready first, and slap when the 9 shows."),
    "already_tried": _("You get only one try at each slap."),
    "on_vacation": _("You are already on vacation."),
    "vacation_days": _("A vacation lasts at least a day, and you have %(left)s left."),
}
TABLE = {
    "not_started": _("The game has not started yet."),
    "already_started": _("The game has already started."),
    "not_over": _("A rematch comes after a game has been played."),
    "table_full": _("Every seat at this table is taken."),
    "already_seated": _("%(name)s is already at this table."),
    "too_many_tables": _("You have too many tables waiting for players. Start or cancel one first."),
    "too_few_players": _("A game needs at least two players."),
    "remove_self": _("To give up your own seat, leave the table."),
    "set_aside": _("Something is wrong with this game, so it is set aside until a moderator has looked at it."),
    "never_dealt": _("This table was closed before any cards were dealt."),
}
PEOPLE = {
    "cannot_invite": _("You cannot invite %(name)s."),
    "block_self": _("You cannot block yourself."),
    "not_at_table": _("Nobody else at this table is called “%(name)s”."),
    "no_such_message": _("There is no such message at this table."),
}
MODERATION = {
    "replaced": _("A moderator has given your seat to a bot."),
    "own_game": _("You sit in a game that this would touch, so another moderator must do it."),
    "staff_only": _("Only a superuser can do that to staff, and nobody to themselves."),
    "not_playing": _("Choose a player who is still in the game."),
    "nothing_to_annul": _("Only a finished game can be annulled, and only once."),
    "report_closed": _("That report has already been handled."),
}
REQUEST = {
    "too_fast": (HTTPStatus.TOO_MANY_REQUESTS, _("That is too much at once. Try again in %(time)s.")),
    "too_many_sockets": (HTTPStatus.TOO_MANY_REQUESTS, _("You have too many pages open. Close some.")),
    "banned": (HTTPStatus.FORBIDDEN, _("This account is banned.")),
    "muted": (HTTPStatus.FORBIDDEN, _("A moderator has muted you %(until)s.")),
    "blocked": (HTTPStatus.FORBIDDEN, _("You cannot join this table.")),
    "removed": (HTTPStatus.FORBIDDEN, _("You were removed from that table. Only its host can invite you back.")),
    "not_moderator": (HTTPStatus.FORBIDDEN, _("Only a moderator can do that.")),
    "malformed": (HTTPStatus.UNPROCESSABLE_ENTITY, _("That request is malformed. %(cause)s")),
    "not_json": (HTTPStatus.BAD_REQUEST, _("That request is not valid JSON.")),
    "unauthorized": (HTTPStatus.UNAUTHORIZED, _("Send a valid token as “Authorization: Bearer TOKEN”.")),
    "not_seated": (HTTPStatus.FORBIDDEN, _("You have no seat at this table.")),
    "not_host": (HTTPStatus.FORBIDDEN, _("Only the host can do that.")),
    "private_only": (HTTPStatus.FORBIDDEN, _("A host can do that only at a private table.")),
    "rematch_only": (HTTPStatus.FORBIDDEN, _("The seats at a rematch are kept for the same players.")),
    "wrong_method": (HTTPStatus.METHOD_NOT_ALLOWED, _("That route does not take this method.")),
    "record_secret": (HTTPStatus.FORBIDDEN, _("A game's record is secret until the game is over.")),
    "not_found": (HTTPStatus.NOT_FOUND, _("There is no such table, or it is private.")),
    "no_such_user": (HTTPStatus.NOT_FOUND, _("Nobody here is called “%(name)s”.")),
    "unavailable": (
        HTTPStatus.SERVICE_UNAVAILABLE,
        _("The site cannot reach or write to its database just now. Your games are safe. Try again in a moment."),
    ),
    "too_large": (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _("That request is too large.")),
}
CONFLICTS = RULES | CLOCK | TABLE | PEOPLE | MODERATION
REFUSALS = REQUEST | {code: (HTTPStatus.CONFLICT, text) for code, text in CONFLICTS.items()}


class Refused(Exception):
    """Raised inside an action, it rolls back whatever the action did."""

    def __init__(self, code: str, sentence: str | None = None, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.status, usual = REFUSALS[code]
        self.message = (sentence or str(usual)) % details

    def as_json(self) -> Refusal:
        return {"error": self.code, "message": self.message}


class TooFast(Refused):
    def __init__(self, seconds: int) -> None:
        super().__init__("too_fast", time=f"{seconds} s" if seconds < 120 else f"{math.ceil(seconds / 60)} min")
        self.seconds = seconds
