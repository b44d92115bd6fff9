from django.db import models
from django.utils.translation import gettext_lazy as _

from games.accounts.site_settings import SiteSettings


class ThisSite(SiteSettings):
    """So that the admin lists the settings under a heading of their own."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("This site")
        default_permissions = ()


class FirstStartLink(models.Model):
    """It makes the first superuser. Each web process prints its own."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.created_at:%Y-%m-%d %H:%M}"
