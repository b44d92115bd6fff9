"""What a row of the history says of a game, or of a whole series. None of it reads a game's moves."""

from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.faces import Face, faces_of
from games.engine import rules
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.teams import in_teams
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.history.queries import GOING_ON, LEFT
from games.models import Game, Result
from games.web.templatetags import seconds
from games.web.words import company_in_words, series_won_in_words

A_RUN_OF_CUTS = 3
SCORES_SHOWN = 4


class Highlight(NamedTuple):
    icon: str
    words: str


class Row(NamedTuple):
    result: Result  # in a series, that of its last game
    title: str
    won: bool
    faces: list[Face]  # the best placed first
    others: str
    card: rules.Card | None
    highlight: Highlight | None

    @property
    def games(self) -> int:
        """Of a series. One that was not played to its winner is no game."""
        return self.result.game.series_number - (self.result.outcome == Result.Outcome.NONE)


def row_of(result: Result) -> Row:
    """For a result from `queries.games_and_series`."""
    game, ending = result.game, ending_of(result.game)
    players = game.seated
    faces = faces_of(players)
    me = next(player for player in players if player.person == result.user_id)
    places = _series_places(players) if game.series else [player.place or 0 for player in players]
    ranked = sorted(players, key=lambda player: places[player.seat])
    verdict, starters = result.verdict, result.starters  # type: ignore[attr-defined]
    place = None if verdict in (LEFT, Result.Outcome.NONE) else places[me.seat]
    others = ", ".join(player.name for player in ranked if player is not me)
    if game.options.teams:
        starters = starters * game.options.teams // len(players)
        has_resigned = ending is not None and me.seat in ending.position.resigned
        place = place and (game.options.teams if has_resigned else _among_the_teams(me.seat, places, game.options))
        others = company_in_words(me, ranked, game.options)
    if game.series:
        highlight: Highlight | None = _series_highlight(game, ranked)
    else:
        highlight = _highlight(result, players, me, ending) if place and ending else None
    return Row(
        result,
        _title(game, me, verdict, place, starters),
        verdict == Result.Outcome.WON,
        [faces[player.seat] for player in ranked],
        others,
        winning_card(game, ending),
        highlight,
    )


def ending_of(game: Game) -> Snapshot | None:
    """None for a game that cannot be read: one such must not take the list with it."""
    try:
        return Snapshot.from_json(game.snapshot)
    except UnreadableSnapshot:
        return None


def winning_card(game: Game, ending: Snapshot | None) -> rules.Card | None:
    """None unless the winner played their last card."""
    if ending is None or game.winner is None or game.annulled or ending.position.hands[game.winner]:
        return None
    return ending.position.top


def _among_the_teams(seat: int, places: list[int], options: rules.Options) -> int:
    teams = enumerate(in_teams(places, options.teams))
    return 1 + sum(min(theirs) < places[seat] for team, theirs in teams if team != options.team_of(seat))


def _series_places(players: list[PlayerRow]) -> list[int]:
    keys = [(not player.won_series, -player.score) for player in players]
    return [1 + sum(other < key for other in keys) for key in keys]


def _title(game: Game, me: PlayerRow, verdict: str, place: int | None, starters: int) -> str:
    if verdict == LEFT:
        return _("Left the series")
    if place is None:
        return _("Annulled") if game.annulled else _("No result")
    values = {"place": ordinal(place), "players": starters}
    if verdict == GOING_ON:
        return _("%(place)s of %(players)s so far") % values
    # Everyone else resigned, which puts someone who was away first, though it is no win.
    if place == 1 and me.away:
        return _("Away at the end")
    if game.options.teams:
        return _("%(place)s of %(players)s teams") % values
    return _("%(place)s of %(players)s") % values


def _series_highlight(game: Game, ranked: list[PlayerRow]) -> Highlight:
    by_team = {game.options.team_of(player.seat): str(player.score) for player in ranked}
    scores = "\N{EN DASH}".join(list(by_team.values())[:SCORES_SHOWN])
    if game.series_winner is None:
        return Highlight("series", scores)
    return Highlight("trophy", f"{series_won_in_words(ranked)} {scores}")


def _highlight(result: Result, players: list[PlayerRow], me: PlayerRow, ending: Snapshot) -> Highlight:
    """The rarest thing that happened to the player."""
    position = ending.position
    cards = len(position.hands[me.seat])
    if position.winner is not None and (winner := players[position.winner]).away:
        return Highlight("clock", _("The bot standing in for %(name)s won") % {"name": winner.name})
    if me.seat in position.resigned:
        return Highlight("flag", _("Resigned"))
    if me.away:
        return Highlight("clock", _("A bot stood in"))
    if not cards and any(event["kind"] == "cut" for entry in ending.log[-1:] for event in entry["events"]):
        return Highlight("cut", _("Won with a cut"))
    won = me.seat in position.winners
    if won and cards and position.winner is not None and not position.hands[position.winner]:
        return Highlight("trophy", _("%(name)s won it for the team") % {"name": players[position.winner].name})
    if cards == 1 and not won:
        return Highlight("cards", _("One card from winning"))
    if count := result.catches:
        words = ngettext("Caught %(count)s missed UNO", "Caught %(count)s missed UNOs", count)
        return Highlight("catch", words % {"count": count})
    if result.slaps and result.cuts < A_RUN_OF_CUTS:
        return Highlight("slap", _("Slapped in %(time)s") % {"time": seconds(min(result.slaps))})
    if count := result.cuts:
        return Highlight("cut", ngettext("%(count)s cut", "%(count)s cuts", count) % {"count": count})
    if won:
        return Highlight("trophy", _("The last one at the table") if len(position.playing) == 1 else _("Won the game"))
    return Highlight("cards", ngettext("%(count)s card left", "%(count)s cards left", cards) % {"count": cards})
