import math
import secrets
import statistics
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management import BaseCommand, CommandError

from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS, Options, Preset
from games.engine.rules.options import MAX_TEAMS, SWITCHES
from games.engine.simulation import PERSONALITIES, USUAL_LOOKS, Entrant, Habits, Match, Played, Visited
from games.engine.timing import SlapMode
from games.management.batches import at_least_one, working_on

Z = statistics.NormalDist().inv_cdf(0.975)

BAD_ARGUMENTS = 2
USUAL_PLAYERS = 4
MAX_LOOKS = 100
# Whether they plan, and how they slap.
WAYS_OVER_DAYS: dict[str, tuple[bool, SlapMode]] = {
    "no plans, slap window": (False, "window"),
    "plans, slap taken ahead": (True, "ahead"),
    "plans, reflex slap": (True, "reflex"),
}


class Estimate(NamedTuple):
    value: float
    margin: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ± {self.margin:.1f}" if math.isfinite(self.margin) else f"{self.value:.1f}"


class Summary:
    def __init__(self) -> None:
        self.wins: Counter[Entrant] = Counter()
        self.moves: list[float] = []
        self.turns: list[float] = []
        self.seconds: list[float] = []

    def add(self, played: Played) -> None:
        self.wins[played.winner] += 1
        self.moves.append(played.moves)
        self.turns.append(played.turns)
        self.seconds.append(played.seconds)

    def lines(self, match: Match) -> Iterator[str]:
        games, width = self.wins.total(), max(8, *(len(str(entrant)) for entrant in match.entrants))
        yield f"{'Level':{width}}{'Seats':>6}{'Wins':>9}{'Share':>8}{'95% interval':>18}{'Par':>8}"
        for entrant, seats in Counter(match.entrants).items():
            wins, par = self.wins[entrant], seats / len(match.entrants)
            low, high = wilson(wins, games)
            interval = f"{low:.1%} to {high:.1%}"
            yield f"{entrant!s:{width}}{seats:6}{wins:9,}{wins / games:8.1%}{interval:>18}{par:8.1%}"
        yield ""
        yield f"A game takes {mean(self.moves)} moves, of which {mean(self.turns)} are plays and draws on turn."
        yield f"At the bots' pace that is {mean(self.seconds)} seconds."


def comparison(usual: Summary, changed: dict[str, Summary]) -> Iterator[str]:
    width = max(18, *map(len, changed))
    yield f"{'Rules':{width}}{'Turns':>14}{'Seconds':>14}{'Change in turns, %':>21}"
    yield f"{'as above':{width}}{mean(usual.turns)!s:>14}{mean(usual.seconds)!s:>14}"
    for name, summary in changed.items():
        change = _change(usual.turns, summary.turns)
        signed = f"{'+' * (change.value >= 0)}{change}"
        yield f"{name:{width}}{mean(summary.turns)!s:>14}{mean(summary.seconds)!s:>14}{signed:>21}"


def over_days(runs: dict[str, list[Visited]]) -> Iterator[str]:
    """Each way to play against the first."""
    yield (
        f"{'Played with':26}{'Days':>12}{'To the first':>14}{'Visits':>13}{'Slaps by lot':>14}"
        f"{'Unattended':>13}{'At most':>9}"
    )
    first = mean([game.days for game in next(iter(runs.values()))])
    for name, games in runs.items():
        days, visits = mean([game.days for game in games]), mean([game.visits for game in games])
        by_lot = sum(game.by_lot for game in games) / max(1, sum(game.slaps for game in games))
        longest = [game.unattended for game in games]
        yield (
            f"{name:26}{days!s:>12}{days.value / first.value:14.2f}{visits!s:>13}{by_lot:14.0%}"
            f"{mean(longest)!s:>13}{max(longest):9}"
        )


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Unlike the plain interval, it stays honest for few games and for shares near 0 or 1."""
    middle = (wins + Z**2 / 2) / (games + Z**2)
    margin = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4) / (games + Z**2)
    return max(middle - margin, 0), min(middle + margin, 1)


def mean(values: Sequence[float]) -> Estimate:
    spread = statistics.stdev(values) if len(values) > 1 else math.inf
    return Estimate(statistics.fmean(values), Z * spread / math.sqrt(len(values)))


def _change(before: Sequence[float], after: Sequence[float]) -> Estimate:
    """In percent. Both are in the order of the same seeds, so games are compared in pairs."""
    percent = statistics.fmean(before) / 100
    return mean([(new - old) / percent for old, new in zip(before, after, strict=True)])


class Command(BaseCommand):
    help = "Bots play whole games on the rules alone, and a summary is printed. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--games", type=at_least_one, required=True, metavar="N")
        add("--players", type=int, choices=range(MIN_PLAYERS, MAX_PLAYERS + 1), metavar="P", help="2 to 10; default 4")
        add("--seed", metavar="S", help="any text; the same one gives the same games")
        add("--out", type=Path, metavar="FILE", help="write one record a line")
        levels_help = "easy, normal, hard or a rival, for each seat or each team; the last fills those that are left"
        add("--levels", nargs="+", choices=PERSONALITIES, default=["normal"], metavar="LEVEL", help=levels_help)
        add("--equal-reflexes", action="store_true", help="give all a normal bot's, so that only their choices differ")
        add("--preset", choices=PRESETS, default="brazilian", help="the rules that --with and --without change")
        add("--with", nargs="+", choices=SWITCHES, default=[], metavar="RULE", help="any of those of --without")
        add("--without", nargs="+", choices=SWITCHES, default=[], metavar="RULE", help=f"any of {', '.join(SWITCHES)}")
        add("--decks", type=int, choices=(1, 2), default=1)
        add("--teams", type=int, choices=range(2, MAX_TEAMS + 1), default=0, metavar="T", help="2 to 5")
        add("--open-partners", action="store_true", help="partners see each other's hands")
        add("--unaware", action="store_true", help="all teams but the first play as if they had no partner")
        add("--compare", action="store_true", help="play again with each house rule changed, and compare the lengths")
        days_help = (
            f"people play over days, with and without plans, looking in LOOKS times a day; default {USUAL_LOOKS}"
        )
        add("--over-days", type=int, nargs="?", const=USUAL_LOOKS, metavar="LOOKS", help=days_help)

    def handle(self, *args: Any, games: int, out: Path | None, compare: bool, **chosen: Any) -> None:
        options = options_of(chosen["preset"], chosen["with"], chosen["without"], chosen["decks"])
        options = replace(options, teams=chosen["teams"], open_partners=chosen["open_partners"])
        if not options.teams and (options.open_partners or chosen["unaware"]):
            raise CommandError("--open-partners and --unaware need --teams.", returncode=BAD_ARGUMENTS)
        match = Match(
            entrants=seated(chosen["levels"], chosen["players"], options, unaware=chosen["unaware"]),
            seed=secrets.token_hex(4) if chosen["seed"] is None else chosen["seed"],
            options=options,
            equal_reflexes=chosen["equal_reflexes"],
        )
        others = dict(one_rule_changed(match)) if compare else {}
        teams = f" Teams: {options.teams}." if options.teams else ""
        heading = f"Games: {games:,}. Players: {len(match.entrants)}.{teams} Seed: {match.seed!r}."
        try:
            if (looks := chosen["over_days"]) is not None:
                if out or compare or chosen["equal_reflexes"] or set(match.entrants) != {Entrant("normal")}:
                    refusal = "--over-days cannot go with --out, --compare, --levels, --unaware or --equal-reflexes."
                    raise CommandError(refusal, returncode=BAD_ARGUMENTS)
                runs = visit(match, games, looks)
                self.stdout.write("\n".join([f"{heading} Looks a day: {looks}.", "", *over_days(runs)]))
                return
            usual, *changed = run([match, *others.values()], games, out)
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.", returncode=BAD_ARGUMENTS) from None

        lines = [heading, "", *usual.lines(match)]
        if others:
            lines += ["", *comparison(usual, dict(zip(others, changed, strict=True)))]
        self.stdout.write("\n".join(lines))


def seated(levels: list[str], players: int | None, options: Options, *, unaware: bool) -> tuple[Entrant, ...]:
    usual = options.players_needed(USUAL_PLAYERS if options.teams else max(len(levels), USUAL_PLAYERS))
    seats = players or min(usual, MAX_PLAYERS)
    if not options.can_deal(seats):
        raise CommandError(
            f"{seats} players do not make {options.teams} equal teams of 2 or more.", returncode=BAD_ARGUMENTS
        )
    if len(levels) > (options.teams or seats):
        room = f"{options.teams} teams" if options.teams else f"{seats} seats"
        raise CommandError(f"--levels names {len(levels)} bots for {room}.", returncode=BAD_ARGUMENTS)
    teams = map(options.team_of, range(seats))
    return tuple(Entrant(levels[min(team, len(levels) - 1)], not (unaware and team)) for team in teams)


def options_of(preset: Preset, on: list[str], off: list[str], decks: int) -> Options:
    if both := sorted(set(on) & set(off)):
        raise CommandError(f"--with and --without both name {both[0]}.", returncode=BAD_ARGUMENTS)
    switches: dict[str, Any] = dict.fromkeys(on, True) | dict.fromkeys(off, False)
    return replace(PRESETS[preset], **switches, decks=decks)


def one_rule_changed(match: Match) -> Iterator[tuple[str, Match]]:
    """Each house rule, each further option that is on, and the decks."""
    for name in (name for name in SWITCHES if getattr(Options(), name) or getattr(match.options, name)):
        flipped: dict[str, Any] = {name: not getattr(match.options, name)}
        yield (
            f"{'with' if flipped[name] else 'without'} {name}",
            replace(match, options=replace(match.options, **flipped)),
        )
    decks = 3 - match.options.decks
    yield ("one deck", "two decks")[decks - 1], replace(match, options=replace(match.options, decks=decks))


def run(matches: list[Match], games: int, out: Path | None) -> list[Summary]:
    """Only the first match's records are written."""
    summaries, total = [Summary() for _ in matches], games * len(matches)
    with ExitStack() as stack:
        records = stack.enter_context(out.open("w", encoding="utf-8")) if out else None
        pool, bar = stack.enter_context(working_on(total))
        for match, summary in zip(matches, summaries, strict=True):
            for played in match.play(games, pool):
                summary.add(played)
                bar.update()
                if records and match is matches[0]:
                    records.write(f"{played.record}\n")
    return summaries


def visit(match: Match, games: int, looks: int) -> dict[str, list[Visited]]:
    if not 1 <= looks <= MAX_LOOKS:
        raise CommandError(f"--over-days takes 1 to {MAX_LOOKS} looks a day, not {looks}.", returncode=BAD_ARGUMENTS)
    runs: dict[str, list[Visited]] = {name: [] for name in WAYS_OVER_DAYS}
    with working_on(games * len(runs)) as (pool, bar):
        for name, way in WAYS_OVER_DAYS.items():
            for visited in Habits(len(match.entrants), match.seed, match.options, looks, *way).play(games, pool):
                runs[name].append(visited)
                bar.update()
    return runs
