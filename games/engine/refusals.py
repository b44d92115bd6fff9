"""Every way to be told no: a code for programs, and a sentence for the player."""

import math
from enum import StrEnum, auto
from http import HTTPStatus

from django.utils.translation import gettext_lazy as _

from games.engine.formats.game_view import Refusal
from games.engine.rules import MAX_PLAYERS, Objection, Options


class Code(StrEnum):
    """The site's own refusals. Those of the rules are an `Objection`."""

    STALE = auto()
    CUT_WINDOW = auto()
    TOO_SOON = auto()
    UNSENT = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    NO_PAUSES_LEFT = auto()
    NO_TURN_CLOCK = auto()
    ENOUGH_TIME = auto()
    TRY_UNDER_WAY = auto()
    NO_REFLEX = auto()
    NOT_READY = auto()
    ALREADY_TRIED = auto()
    DAYS_ONLY = auto()
    ON_VACATION = auto()
    VACATION_DAYS = auto()
    NOT_STARTED = auto()
    ALREADY_STARTED = auto()
    NOT_OVER = auto()
    SERIES_GOES_ON = auto()
    LESSON = auto()
    CHAT_OFF = auto()
    PHRASES_ONLY = auto()
    BARRED_WORD = auto()
    TABLE_FULL = auto()
    ALREADY_SEATED = auto()
    TOO_MANY_TABLES = auto()
    TOO_FEW_PLAYERS = auto()
    UNEVEN_TEAMS = auto()
    REMOVE_SELF = auto()
    SET_ASIDE = auto()
    NEVER_DEALT = auto()
    TOO_FEW_SEATS = auto()
    PRIVATE_CHAT = auto()
    BAD_NAME = auto()
    RENAMED_LATELY = auto()
    NAME_ONLY = auto()
    NOT_ORGANISER = auto()
    NOT_A_MEMBER = auto()
    LAST_ORGANISER = auto()
    GROUP_FULL = auto()
    GROUP_CLOSED = auto()
    ROUND_RUNNING = auto()
    EMPTY_SEASON = auto()
    CHECK_IN_CLOSED = auto()
    NOT_QUALIFIED = auto()
    NOT_CHECKED_IN = auto()
    TOURNAMENT_STARTED = auto()
    TOURNAMENT_NOT_STARTED = auto()
    TOURNAMENT_OVER = auto()
    TOO_MANY_TOURNAMENTS = auto()
    NO_SUCH_CODE = auto()
    NO_TELEGRAM = auto()
    RIVAL_LOCKED = auto()
    NO_WAY_BACK = auto()
    WRONG_CODE = auto()
    CANNOT_VOUCH = auto()
    CANNOT_INVITE = auto()
    BLOCK_SELF = auto()
    NOT_AT_TABLE = auto()
    NO_SUCH_MESSAGE = auto()
    REPLACED = auto()
    OWN_GAME = auto()
    STAFF_ONLY = auto()
    NOT_PLAYING = auto()
    NOTHING_TO_ANNUL = auto()
    REPORT_CLOSED = auto()
    TOO_FAST = auto()
    TOO_MANY_SOCKETS = auto()
    BANNED = auto()
    MUTED = auto()
    BLOCKED = auto()
    REMOVED = auto()
    NOT_MODERATOR = auto()
    MALFORMED = auto()
    NOT_JSON = auto()
    UNAUTHORIZED = auto()
    NOT_SEATED = auto()
    NOT_HOST = auto()
    PRIVATE_ONLY = auto()
    REMATCH_ONLY = auto()
    WRONG_METHOD = auto()
    RECORD_SECRET = auto()
    NOT_FOUND = auto()
    NO_SUCH_USER = auto()
    UNAVAILABLE = auto()
    TOO_LARGE = auto()


RULES = {
    Objection.GAME_OVER: _("The game is over."),
    Objection.NO_SUCH_SEAT: _("There is no such seat at this table."),
    Objection.RESIGNED: _("You have resigned from this game."),
    Objection.NOT_YOUR_TURN: _("It is not your turn."),
    Objection.NOT_IN_HAND: _("That card is not in your hand."),
    Objection.NO_MATCH: _("That card matches neither the colour nor the top card."),
    Objection.BLACK_ON_BLACK: _("A black card cannot go on a black card."),
    Objection.OWING: _("That card does not answer this debt. Draw what you owe."),
    Objection.STACK_OFF: _("A debt cannot be answered at this table. Draw what you owe."),
    Objection.MUST_PLAY: _("You have a card that can be played, so you must play."),
    Objection.MUST_PLAY_DRAWN: _("After a draw, only the card that you drew can be played."),
    Objection.BAD_COUNT: _("Cards go down alone or in pairs."),
    Objection.PAIRS_OFF: _("Pairs are off at this table."),
    Objection.BLACK_PAIR: _("Black cards cannot go down as a pair."),
    Objection.NO_TWIN: _("A pair takes two identical cards."),
    Objection.COLOR_NEEDED: _("Name a colour for a black card."),
    Objection.COLOR_NOT_ALLOWED: _("Only a black card names a colour."),
    Objection.SWAP_OFF: _("Swaps are off at this table."),
    Objection.SWAP_NEEDS_ZERO: _("Only a 0 swaps hands."),
    Objection.BAD_SWAP: _("Swap with another player who is still in the game."),
    Objection.CUT_OFF: _("Cutting in is off at this table."),
    Objection.BLACK_CUT: _("A black card cannot cut in."),
    Objection.NOT_IDENTICAL: _("To cut in you need a card identical to the top one."),
    Objection.CUT_CLOSED: _("That card can no longer be cut."),
    Objection.SLAP_OPEN: _("Wait until the slap is settled."),
    Objection.NO_SLAP: _("There is no 9 to slap."),
    Objection.ALREADY_SLAPPED: _("You have already slapped."),
    Objection.NOTHING_TO_CALL: _("You have no UNO to call."),
    Objection.CATCH_SELF: _("You cannot catch yourself. Call UNO!"),
    Objection.CATCH_PARTNER: _("You cannot catch your partner."),
    Objection.NOT_EXPOSED: _("That player has no UNO left to call."),
    Objection.NO_SILENCE: _("There is no silence now."),
    Objection.NOTHING_TO_KEEP: _("You can pass only after drawing, at a table where a drawn card may be kept."),
    Objection.NOTHING_TO_CHALLENGE: _("There is no wild +4 that you can challenge."),
    Objection.NUMBER_FINISH: _("At this table your last card must be a number."),
}
CLOCK = {
    Code.STALE: _("The table moved on before your move arrived."),
    Code.CUT_WINDOW: _("Wait a moment: the others may still cut in."),
    Code.TOO_SOON: _("Too soon: they still have a moment to call UNO."),
    Code.UNSENT: _("A 7 landed while you were typing, so your message was not sent."),
    Code.PAUSED: _("The game is paused."),
    Code.NOT_PAUSED: _("The game is not under a pause that you can lift."),
    Code.NO_PAUSES_LEFT: _("In a rated game the host has three pauses, and adding time to their own turn is one."),
    Code.NO_TURN_CLOCK: _("No turn clock is running right now."),
    Code.ENOUGH_TIME: _("That player already has more than two weeks."),
    Code.TRY_UNDER_WAY: _("Someone is in the middle of their slap. Try again in a few seconds."),
    Code.NO_REFLEX: _("There is no reflex slap to try."),
    Code.NOT_READY: _("Say that you are ready first, and slap when the 9 shows."),
    Code.ALREADY_TRIED: _("You get only one try at each slap."),
    Code.DAYS_ONLY: _("Only a game over days can be planned."),
    Code.ON_VACATION: _("You are already on vacation."),
    Code.VACATION_DAYS: _("A vacation lasts at least a day, and you have %(left)s left."),
}
TABLE = {
    Code.NOT_STARTED: _("The game has not started yet."),
    Code.ALREADY_STARTED: _("The game has already started."),
    Code.NOT_OVER: _("A rematch comes after a game has been played."),
    Code.SERIES_GOES_ON: _("A rematch comes after the last game of a series."),
    Code.LESSON: _("Not in this lesson. Do as the hint says."),
    Code.RIVAL_LOCKED: _("First beat %(name)s."),
    Code.TABLE_FULL: _("Every seat at this table is taken."),
    Code.ALREADY_SEATED: _("%(name)s is already at this table."),
    Code.TOO_MANY_TABLES: _("You have too many tables waiting for players. Start or cancel one first."),
    Code.TOO_FEW_PLAYERS: _("A game needs at least two players."),
    Code.UNEVEN_TEAMS: _("It takes %(needed)s players to make %(teams)s equal teams, and the table has %(seated)s."),
    Code.REMOVE_SELF: _("To give up your own seat, leave the table."),
    Code.SET_ASIDE: _("Something is wrong with this game, so it is set aside until a moderator has looked at it."),
    Code.NEVER_DEALT: _("This table was closed before any cards were dealt."),
    Code.TOO_FEW_SEATS: _("%(count)s seats are taken. Free one first, or keep that many."),
    Code.PRIVATE_CHAT: _("This table cannot be made public, since its chat was written in private."),
}
PEOPLE = {
    Code.CHAT_OFF: _("Chat is off at this table."),
    Code.PHRASES_ONLY: _("Only the set phrases can be sent at this table."),
    Code.BARRED_WORD: _("“%(word)s” is not allowed on this site."),
    Code.CANNOT_INVITE: _("You cannot invite %(name)s."),
    Code.BLOCK_SELF: _("You cannot block yourself."),
    Code.NOT_AT_TABLE: _("Nobody else at this table is called “%(name)s”."),
    Code.NO_SUCH_MESSAGE: _("There is no such message at this table."),
    Code.BAD_NAME: _("You cannot have that name. %(cause)s"),
    Code.RENAMED_LATELY: _("A name can be changed once a month. Yours can again on %(day)s."),
}
GROUPS = {
    Code.NOT_A_MEMBER: _("Nobody in this group is called “%(name)s”."),
    Code.LAST_ORGANISER: _("A group needs an organiser. Make someone else one first."),
    Code.GROUP_FULL: _("This group is full."),
    Code.GROUP_CLOSED: _("This group is closed."),
    Code.ROUND_RUNNING: _("The last round is still being played."),
    Code.EMPTY_SEASON: _("No game has been finished in this season, so it has no champion yet."),
    Code.NO_WAY_BACK: _("This group cannot let anyone into that account."),
    Code.WRONG_CODE: _("Nobody is asking to be let in as %(name)s with that code."),
}
CHAT_APPS = {Code.NO_TELEGRAM: _("This site has no Telegram bot. Whoever runs it can add one.")}
TOURNAMENTS = {
    Code.CHECK_IN_CLOSED: _("The check-in is closed. It stays open only until the first round has ended."),
    Code.NOT_QUALIFIED: _("This knock-out is for the season’s best players."),
    Code.NOT_CHECKED_IN: _("Nobody else who has checked in is called “%(name)s”."),
    Code.TOURNAMENT_STARTED: _("The tournament has already started."),
    Code.TOURNAMENT_NOT_STARTED: _("The tournament has not started yet."),
    Code.TOURNAMENT_OVER: _("The tournament is over."),
    Code.TOO_MANY_TOURNAMENTS: _("This group has too many tournaments open. Finish or cancel one first."),
}
MODERATION = {
    Code.REPLACED: _("A moderator has given your seat to a bot."),
    Code.OWN_GAME: _("You sit in a game that this would touch (%(game)s), so another moderator must do it."),
    Code.STAFF_ONLY: _("Only a superuser can do that to staff, and nobody to themselves."),
    Code.NOT_PLAYING: _("Choose a player who is still in the game."),
    Code.NOTHING_TO_ANNUL: _("Only a finished game can be annulled, and only once."),
    Code.REPORT_CLOSED: _("That report has already been handled."),
}
REQUEST = {
    Code.TOO_FAST: (HTTPStatus.TOO_MANY_REQUESTS, _("That is too much at once. Try again in %(time)s.")),
    Code.TOO_MANY_SOCKETS: (HTTPStatus.TOO_MANY_REQUESTS, _("You have too many pages open. Close some.")),
    Code.BANNED: (HTTPStatus.FORBIDDEN, _("This account is banned.")),
    Code.MUTED: (HTTPStatus.FORBIDDEN, _("A moderator has muted you %(until)s.")),
    Code.BLOCKED: (HTTPStatus.FORBIDDEN, _("You cannot join this table.")),
    Code.REMOVED: (HTTPStatus.FORBIDDEN, _("You were removed from that table. Only its host can invite you back.")),
    Code.NOT_MODERATOR: (HTTPStatus.FORBIDDEN, _("Only a moderator can do that.")),
    Code.MALFORMED: (HTTPStatus.UNPROCESSABLE_ENTITY, _("That request is malformed. %(cause)s")),
    Code.NOT_JSON: (HTTPStatus.BAD_REQUEST, _("That request is not valid JSON.")),
    Code.UNAUTHORIZED: (HTTPStatus.UNAUTHORIZED, _("Send a valid token as “Authorization: Bearer TOKEN”.")),
    Code.NOT_SEATED: (HTTPStatus.FORBIDDEN, _("You have no seat at this table.")),
    Code.NOT_HOST: (HTTPStatus.FORBIDDEN, _("Only the host can do that.")),
    Code.NOT_ORGANISER: (HTTPStatus.FORBIDDEN, _("Only an organiser can do that.")),
    Code.CANNOT_VOUCH: (
        HTTPStatus.FORBIDDEN,
        _("That takes a member who had been dealt a game here by their last visit, and was not let back in this week."),
    ),
    Code.NAME_ONLY: (HTTPStatus.FORBIDDEN, _("To write at a public table, first add a password or an email.")),
    Code.PRIVATE_ONLY: (HTTPStatus.FORBIDDEN, _("A host can do that only at a private table.")),
    Code.REMATCH_ONLY: (HTTPStatus.FORBIDDEN, _("The seats at a rematch are kept for the same players.")),
    Code.WRONG_METHOD: (HTTPStatus.METHOD_NOT_ALLOWED, _("That route does not take this method.")),
    Code.RECORD_SECRET: (HTTPStatus.FORBIDDEN, _("A game's record is secret until the game is over.")),
    Code.NOT_FOUND: (HTTPStatus.NOT_FOUND, _("There is no such table, or it is private.")),
    Code.NO_SUCH_USER: (HTTPStatus.NOT_FOUND, _("Nobody here is called “%(name)s”.")),
    Code.NO_SUCH_CODE: (HTTPStatus.NOT_FOUND, _("That code is wrong, or too old. Look at the TV again.")),
    Code.UNAVAILABLE: (
        HTTPStatus.SERVICE_UNAVAILABLE,
        _("The site cannot reach or write to its database just now. Your games are safe. Try again in a moment."),
    ),
    Code.TOO_LARGE: (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _("That request is too large.")),
}
CONFLICTS = RULES | CLOCK | TABLE | PEOPLE | GROUPS | TOURNAMENTS | CHAT_APPS | MODERATION
REFUSALS = REQUEST | {code: (HTTPStatus.CONFLICT, text) for code, text in CONFLICTS.items()}

# Closer sentences, for some of the codes above.
SOMEONE_WAS_FIRST = _("Too late: %(name)s was first.")
REMOVED_FROM_THE_GROUP = _("You were removed from this group. Only an organiser can let you back in.")
NOBODY_SITS_THERE = _("Nobody sits in that seat yet. Wait for someone, or add a bot.")
HAND_WAS_SWAPPED = _("Your hand was swapped before your plan arrived.")
WOULD_COST_A_CARD = _("Shh! In a real game that message would have cost you a card.")
TALKED_ENOUGH = _("You have broken this silence three times, so your message was not sent.")


class Refused(Exception):
    """Raised inside an action, it rolls back whatever the action did."""

    def __init__(self, code: Code | Objection, sentence: object = None, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.status, usual = REFUSALS[code]
        self.message = str(sentence or usual) % details

    def as_json(self) -> Refusal:
        return {"error": self.code, "message": self.message}


class TooFast(Refused):
    def __init__(self, seconds: int) -> None:
        super().__init__(Code.TOO_FAST, time=f"{seconds} s" if seconds < 120 else f"{math.ceil(seconds / 60)} min")
        self.seconds = seconds


def uneven_teams(options: Options, seated: int) -> Refused:
    """It names the next number of players that would do, or the last if no table is that large."""
    needed = min(options.players_needed(seated), MAX_PLAYERS - MAX_PLAYERS % options.teams)
    return Refused(Code.UNEVEN_TEAMS, needed=needed, teams=options.teams, seated=seated)
