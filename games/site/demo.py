"""A site that looks lived in, made by the same services that people use, on a clock that skips the waiting."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from games.accounts import new_names
from games.accounts.models import User
from games.engine import bots, rules
from games.engine.formats.moves import postable
from games.engine.formats.requests import SentChat, SentMove, SentOrders
from games.engine.formats.snapshots import Snapshot
from games.engine.formats.table_settings import NewTable
from games.groups.schemas import NewGroup, NewRound
from games.groups.services import members, organising, rounds, seasons
from games.history.tasks import enter_ended_games
from games.lobby.services import invitations, opening, seats
from games.models import Game, Heartbeat, Outage
from games.models.moderation import MODERATORS
from games.moderation import reports
from games.tables import store
from games.tables.services import make_move, say, set_orders
from games.tables.tasks import meet_deadline
from games.tournaments.schemas import CheckIn, NewTournament
from games.tournaments.services import entries, progress
from games.tournaments.services import organising as tournaments

MINUTES_FOR_A_TURN_OVER_DAYS = (2, 90)

GROUP = "Demo"
PLAYER, MODERATOR = "demo", "demo-moderator"
# How well each plays. The others are fruit, so that nobody takes them for people.
CAST: dict[str, bots.Level] = {
    PLAYER: "normal",
    "Caju": "hard",
    "Pitanga": "normal",
    "Goiaba": "normal",
    "Açaí": "hard",
    "Umbu": "easy",
    "Pequi": "normal",
}
NAME_ONLY = "Cupuaçu Doce"  # who comes in by the group's link
LIVE_GAMES, GAMES_OVER_DAYS = 18, 3
ROUNDS_BY_SEASON = (2, 2)
GREETINGS = ("Bora!", "Boa sorte, gente", "Hoje eu ganho", "Good luck!", "Quem bater por último compra")
FAREWELLS = ("gg", "Boa!", "Revanche?", "Quase!", "Aquele +4 doeu")
SPAM = "Compre cartas raras comigo!!! Promoção só hoje!!!"


@dataclass
class Stage:
    """Its `now` is passed to every action, which is how weeks of play fit in seconds."""

    now: datetime
    dice: Random
    levels: dict[User, bots.Level]  # how well each sample player plays

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def play(self, game_id: int, until: Callable[[Snapshot], bool] = lambda snapshot: False) -> None:
        people = {player.seat: player.user for player in Game.objects.get(pk=game_id).players.all() if player.user}
        while not (game := store.read_game(game_id, lock=False)).is_over:
            snapshot = Snapshot.from_json(game.snapshot)
            if until(snapshot):
                return
            assert game.deadline is not None
            at, user, plan = min(self._plans(game, snapshot, people), key=lambda it: it[0], default=(None, None, None))
            if at and user and plan and at < game.deadline:
                self.now = max(self.now, at)
                make_move(user, game_id, SentMove.model_validate(postable(plan.decide())), now=self.now)
            else:
                self.now = max(self.now, game.deadline)
                meet_deadline(game_id, now=self.now)

    def _plans(
        self, game: Game, snapshot: Snapshot, people: dict[int, User]
    ) -> Iterator[tuple[datetime, User, bots.ScheduledMove]]:
        for seat, user in people.items():
            sight = rules.see(snapshot.position, seat)
            if plan := bots.Bot(
                bots.LEVELS[self.levels[user]], sight, bots.BLANK, snapshot.clock, game.seed
            ).next_move():
                slow = game.pace == Game.Pace.DAYS and snapshot.clock.phase == "turn" and seat == sight.turn
                yield plan.at + slow * timedelta(minutes=self.dice.uniform(*MINUTES_FOR_A_TURN_OVER_DAYS)), user, plan


def has_real_users() -> bool:
    return User.objects.exclude(groups__name=GROUP).exists()


@transaction.atomic
def fill() -> bool:
    """Says whether there was anything to do. In one transaction, so that no worker meets a deadline of the past."""
    if User.objects.exists():
        return False
    # The site's past outages would be given back to games that are set before them.
    Outage.objects.all().delete()
    Heartbeat.objects.all().delete()
    today = timezone.now()
    levels = {_account(name, today): level for name, level in CAST.items()}
    _account(MODERATOR, today, is_staff=True).groups.add(Group.objects.get(name=MODERATORS))
    stage = Stage(today, Random(), levels)
    _the_past(stage, today)
    _the_present(stage, today)
    _a_group(stage, today)
    enter_ended_games()
    return True


def new_password(name: str) -> str | None:
    """None once that account has been closed."""
    user, password = User.named(name), secrets.token_urlsafe(9)
    if user is None:
        return None
    user.set_password(password)
    user.save(update_fields=["password"])
    return password


def _account(name: str, today: datetime, **fields: Any) -> User:
    user = User.objects.create_user(name, date_joined=today - timedelta(days=30), **fields)
    user.groups.add(Group.objects.get_or_create(name=GROUP)[0])
    return user


def _the_past(stage: Stage, today: datetime) -> None:
    player, *samples = stage.levels
    for number in range(LIVE_GAMES + GAMES_OVER_DAYS):
        live = number < LIVE_GAMES
        # A game over days is begun early enough for even a very long one to be over.
        stage.now = today - timedelta(days=stage.dice.uniform(0.1, 21) if live else stage.dice.uniform(20, 28))
        people = stage.dice.sample(samples, 4)
        if number % 3 < 2:
            people[number % 4] = player
        game = _deal(stage, people, pace="live" if live else "days")
        _say(stage, game, stage.dice.choice(people), stage.dice.choice(GREETINGS))
        stage.play(game.pk)
        _say(stage, game, stage.dice.choice(people), stage.dice.choice(FAREWELLS))


def _the_present(stage: Stage, today: datetime) -> None:
    player, caju, pitanga, goiaba, acai, umbu, pequi = stage.levels
    days: dict[str, Any] = {"pace": "days", "turn_seconds": timedelta(days=7).total_seconds()}

    # Against bots, so that it goes on when the visitor moves.
    stage.now = today - timedelta(minutes=30)
    game = _deal(stage, [player], "hard", "normal", "easy", public=False, **days)
    set_orders(player, game.pk, SentOrders(forced=False), now=stage.now)
    stage.play(game.pk, until=lambda snapshot: snapshot.clock.phase == "turn" and snapshot.awaited == [0])

    stage.now = today - timedelta(days=1)
    game = _deal(stage, [caju, pitanga, umbu, pequi], **days)
    _say(stage, game, umbu, SPAM)
    reports.file_report(
        pitanga, "Propaganda no chat.", game=game, player=umbu, message=game.messages.get(), now=stage.now
    )
    stage.play(game.pk, until=_a_few_turns_in)

    stage.now = today - timedelta(minutes=10)
    opening.open_table(goiaba, NewTable(start_when_full=True, **days), ["normal", "hard"], now=stage.now)
    game = opening.open_table(
        acai, NewTable(seats=3, public=False, start_when_full=True, **days), ["normal"], now=stage.now
    )
    invitations.invite(acai, game.pk, player.username)


def _a_group(stage: Stage, today: datetime) -> None:
    """The visitor organises it. It has a champion, a second season under way, and a tournament that has ended."""
    stage.now = today - timedelta(days=7 * sum(ROUNDS_BY_SEASON))
    organiser, *samples = stage.levels
    group = organising.make_group(organiser, NewGroup(name="Mesa de domingo"), now=stage.now)
    newcomer = new_names.new_account(NAME_ONLY, date_joined=stage.now)
    newcomer.groups.add(Group.objects.get(name=GROUP))
    stage.levels[newcomer] = "easy"
    for user in (*samples, newcomer):
        members.join(user, group.pk, group.invite, now=stage.now)
    for season, count in enumerate(ROUNDS_BY_SEASON):
        if season:
            organising.end_season(organiser, group.pk, now=stage.now)
        for _ in range(count):
            dealt_at = stage.now = stage.now + timedelta(days=6)
            for game_id in rounds.deal_round(organiser, group.pk, NewRound(), now=dealt_at):
                stage.now = dealt_at
                stage.play(game_id)
            stage.now = dealt_at + timedelta(hours=12)
            seasons.catch_up_if_behind(group.pk, stage.now)
    _a_game_night(stage, group.pk, today)


def _a_game_night(stage: Stage, group_id: int, today: datetime) -> None:
    """Its tables are played one after the other, each from the time of its deal."""
    stage.now, organiser = today - timedelta(hours=20), next(iter(stage.levels))
    tournament = tournaments.open_tournament(organiser, group_id, NewTournament(), now=stage.now)
    for user in stage.levels:
        entries.check_in(user, tournament.pk, CheckIn(), now=stage.now)
    tournaments.start(organiser, tournament.pk, now=stage.now)
    while games := list(Game.objects.filter(tournament_id=tournament.pk, status=Game.Status.PLAYING)):
        for game in games:
            stage.now = game.created_at
            stage.play(game.pk)
        stage.now = Game.objects.filter(tournament_id=tournament.pk).latest("ended_at").ended_at or today
        for _step in ("settle", "deal"):
            progress.catch_up(tournament.pk, stage.now)
            stage.wait(tournament.break_seconds)


def _a_few_turns_in(snapshot: Snapshot) -> bool:
    return snapshot.moves >= 6 and snapshot.clock.phase == "turn"


def _deal(stage: Stage, people: list[User], *with_bots: bots.Level, **settings: Any) -> Game:
    host, *guests = people
    game = opening.open_table(host, NewTable(**settings), with_bots, now=stage.now)
    for guest in guests:
        stage.wait(stage.dice.uniform(5, 40))
        seats.join(guest, game.pk, game.invite, now=stage.now)
    seats.start(host, game.pk, now=stage.now)
    return game


def _say(stage: Stage, game: Game, user: User, text: str) -> None:
    stage.wait(0.3)
    say(user, game.pk, SentChat(text=text), now=stage.now)
