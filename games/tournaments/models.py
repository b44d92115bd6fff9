from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.formats.table_settings import NewTable
from games.groups.models import Group, Member, Season
from games.models.game import Game
from games.models.names import Named
from games.tournaments.bracket import Shape

BYE = "bye"


class Tournament(Named):
    """It is changed only under its group's lock."""

    class Status(models.TextChoices):
        CHECK_IN = "check_in", _("Check-in")
        RUNNING = "running", _("Being played")
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    OPEN = (Status.CHECK_IN, Status.RUNNING)

    group = models.ForeignKey(Group, models.CASCADE, related_name="tournaments", verbose_name=_("group"))
    season = models.OneToOneField(Season, models.CASCADE, null=True, related_name="tournament")  # whose title it gives
    qualified = models.JSONField(default=list)  # the ids of that season's best, who alone may enter
    name = models.CharField(_("name"), max_length=MAX_TITLE_LENGTH, blank=True)
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.CHECK_IN)
    table = models.JSONField()  # a body of `POST /games`
    advance = models.PositiveSmallIntegerField()  # from each table
    break_seconds = models.FloatField()
    consolation = models.BooleanField()
    seconds_a_turn = models.FloatField()  # as measured when it was opened, for its plan
    round = models.PositiveSmallIntegerField(_("round"), default=0)  # the last that was seated
    paused = models.BooleanField(_("paused"), default=False)
    next_round_at = models.DateTimeField(null=True)  # during a break
    expires_at = models.DateTimeField(null=True)  # while it waits for an organiser, at the check-in or in a pause
    created_at = models.DateTimeField(_("opened"))
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        default_permissions = ()  # moderating is one permission, the game's
        indexes = [models.Index(fields=["group"], condition=Q(ended_at=None), name="tournament_open")]

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def made_name(self) -> str:
        if self.season:
            return str(_("%(season)s: the knock-out") % {"season": self.season})
        return str(_("Game night") if self.is_live else _("Tournament"))

    @property
    def new_table(self) -> NewTable:
        return NewTable.model_validate(self.table)

    @property
    def is_live(self) -> bool:
        return bool(self.table["pace"] == "live")

    @property
    def in_pairs(self) -> bool:
        return bool(self.table["rules"]["teams"])

    @property
    def shape(self) -> Shape:
        return Shape(self.table["seats"], self.advance, self.in_pairs)

    @property
    def is_over(self) -> bool:
        return self.status not in self.OPEN

    @property
    def topic(self) -> str:
        """Of its notifications."""
        return f"tournament-{self.pk}"

    def contests(self) -> "models.QuerySet[Table]":
        """The tables of this round at which something is at stake."""
        return self.tables.filter(round=self.round, stage__in=Table.CONTESTS)

    def takes_entries(self) -> bool:
        """At the check-in, and from latecomers until the first round has ended."""
        if self.status != self.Status.RUNNING:
            return self.status == self.Status.CHECK_IN
        return self.round == 1 and self.contests().filter(settled=False).exists()


class EntrantQuerySet(models.QuerySet["Entrant"]):
    def able(self) -> "EntrantQuerySet":
        """They have left neither the tournament nor its group, and their accounts are neither banned nor closed."""
        members = Member.objects.able().filter(group=OuterRef("tournament__group"), user=OuterRef("user"))
        return self.filter(Exists(members), left=False)

    def still_in(self) -> "EntrantQuerySet":
        return self.filter(place=None)

    def sides(self) -> list[list[int]]:
        """The ids of each pair, or of each player alone."""
        found: dict[int, list[int]] = {}
        for side, user_id in self.order_by("pk").values_list("side", "user"):
            found.setdefault(side, []).append(user_id)
        return list(found.values())


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    # A closed account leaves its bare number behind, and keeps its place.
    user: Any = models.ForeignKey(settings.AUTH_USER_MODEL, models.DO_NOTHING, db_constraint=False, related_name="+")
    side = models.BigIntegerField()  # the id of a user: their own, or their partner's
    wish = models.BigIntegerField(null=True)  # the id of the partner whom they asked for
    left = models.BooleanField(default=False)
    was_away = models.BooleanField(default=False)  # at the end of their last game
    out_in = models.PositiveSmallIntegerField(null=True)  # the round whose losers all share a place
    place = models.PositiveSmallIntegerField(null=True)  # once they are out, or have won

    objects = EntrantQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_entry_for_a_user")]

    def __str__(self) -> str:
        return f"{self.user_id} in {self.tournament_id}"


class Table(models.Model):
    """All of a round's are written at once. Each then gets its game in a transaction of its own."""

    CONTESTS = (Game.Stage.HEAT, Game.Stage.FINAL)

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables")
    round = models.PositiveSmallIntegerField()
    stage = models.CharField(max_length=11)  # a `Game.Stage`, or `BYE`
    sides = models.JSONField()  # users' ids, for each pair or each player alone
    deal_at = models.DateTimeField(null=True)  # until it is dealt, or dealt again
    game = models.OneToOneField(Game, models.SET_NULL, null=True, related_name="+")  # the latest
    ranking = models.JSONField(default=list)  # a `bracket.Finish` for each side, the best first
    settled = models.BooleanField(default=False)  # nothing more will happen at it

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["tournament"], condition=Q(settled=False), name="table_unsettled")]

    def __str__(self) -> str:
        return f"{self.tournament_id}, {self.round}: {self.game_id}"

    @property
    def people(self) -> list[int]:
        return [person for side in self.sides for person in side]
