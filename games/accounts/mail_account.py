"""The mail server that a host has set on This site. `games.site.mail_form` has its form."""

import uuid
from base64 import b64encode
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _


class Encryption(models.TextChoices):
    STARTTLS = "starttls", _("STARTTLS (usually port 587)")
    TLS = "tls", _("SSL/TLS (usually port 465)")
    NONE = "none", _("None (only on your own network)")


class MailAccount(models.Model):
    """There is at most one row. It stands apart from `SiteSettings`, which every template is given.

    It has only a sender if it was first saved while `EMAIL_URL` gave the server.
    """

    ONLY_ID = 1

    provider = models.CharField(max_length=20)
    host = models.CharField(max_length=253)
    port = models.PositiveIntegerField()
    encryption = models.CharField(max_length=8, choices=Encryption)
    username = models.CharField(max_length=254, blank=True)
    password = models.CharField(max_length=500, blank=True)
    sender = models.EmailField()
    revision = models.UUIDField(default=uuid.uuid4)  # new at each change, so that an old page undoes nothing

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def stored(cls) -> Self | None:
        return cls.objects.filter(pk=cls.ONLY_ID).first()

    def without_password(self, words: str) -> str:
        """A server may quote a login that it refuses, as it was sent or decoded."""
        if self.password:
            sent = (f"\0{self.username}\0{self.password}", self.password)
            for secret in (*(b64encode(each.encode()).decode() for each in sent), " ".join(self.password.split())):
                words = words.replace(secret, "[password]")
        return words
