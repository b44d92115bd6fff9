from typing import cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.groups.models import Member
from games.models import Game, Player
from games.models.names import Named
from games.web.codes import CODE_LENGTH


class Screen(models.Model):
    """A browser that has opened the TV's page. Its cookie holds a secret, of which only the hash is stored."""

    digest = models.CharField(max_length=64, unique=True)
    address = models.CharField(max_length=300)  # of the site, as phones that scan this screen can reach it
    code = models.CharField(max_length=CODE_LENGTH, null=True, blank=True, unique=True)  # none while it is paired
    code_until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def topic(self) -> str:
        """The channel layer's group for its sockets."""
        return f"screen.{self.pk}"


class PairingQuerySet(models.QuerySet["Pairing"]):
    def in_force(self) -> "PairingQuerySet":
        now = timezone.now()
        is_seated = models.Exists(Player.objects.filter(game=models.OuterRef("game"), user=models.OuterRef("user")))
        pairings = self.filter(Q(game=None) | is_seated, until__gt=now, user__is_active=True)
        return pairings.exclude(user__logins_ended_at__gt=models.F("created_at")).exclude(user__banned_until__gt=now)


class Pairing(models.Model):
    """It shows one table if it has a `game`, and otherwise the group of its `member`."""

    screen = models.OneToOneField(Screen, models.CASCADE, related_name="pairing")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="pairings", verbose_name=_("paired by")
    )
    # So that it ends as they leave the group.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+", verbose_name=_("game"))
    created_at = models.DateTimeField(_("created"))
    until = models.DateTimeField(_("until"))

    objects = PairingQuerySet.as_manager()

    class Meta:
        verbose_name = _("paired TV")
        verbose_name_plural = _("paired TVs")
        default_permissions = ()  # moderating is one permission, the game's
        constraints = [models.CheckConstraint(condition=~Q(member=None, game=None), name="pairing_shows_something")]

    def __str__(self) -> str:
        return str(self.shows)

    @property
    def shows(self) -> Named:
        return self.game or cast(Member, self.member).group
