"""What the host has chosen for the whole site, and how its services fare. `games.site` has the pages for both.

The rows are here because accounts, mail and chat all obey them.
"""

import re
import unicodedata
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple, Self

import disarm
from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from games.accounts.names import fold
from games.infra.sql import Columns

DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")

USUAL_NAME = "UNO"
MAX_ERROR_LENGTH = 500
NOTED_AT_MOST_EVERY = timedelta(minutes=1)


class WordList(NamedTuple):
    entries: dict[str, str]  # as the host wrote each, by its words

    @staticmethod
    @lru_cache(maxsize=2)
    def of(text: str) -> "WordList":
        """One entry on each line, or between commas. An entry may have several words."""
        written = (entry.strip() for entry in re.split(r"[\n,;]", text))
        return WordList({words: entry for entry in written if (words := _words(entry)).strip()})

    def found_in(self, text: str) -> str | None:
        """Letters of another alphabet that look the same disguise nothing, nor do digits for letters, nor spaces."""
        if not self.entries:
            return None
        in_latin = disarm.normalize_confusables(fold(text))
        readings = {_words(text), _words(in_latin), _words(re.sub(r"\w*[^\W\d]\w*", _without_digits, in_latin))}
        readings |= {re.sub(r"(?<= \w) (?=\w )", "", each) for each in readings}  # a run of single letters is one word
        return next((entry for words, entry in self.entries.items() if any(words in each for each in readings)), None)

    def found_in_name(self, name: str) -> str | None:
        """A name often runs its words together, each with a capital."""
        apart = "".join(
            f" {now}" if now.isupper() and last.islower() else now for last, now in zip(f" {name}", name, strict=False)
        )
        return self.found_in(name) or self.found_in(apart)


def _without_digits(word: re.Match[str]) -> str:
    return word[0].translate(DIGITS_AS_LETTERS)


def _words(text: str) -> str:
    """Its runs of letters, its numbers and its emoji, each between spaces."""
    visible = (letter for letter in fold(text) if unicodedata.category(letter) not in ("Cf", "Mn", "Sk"))
    runs = ("".join(run) for kind, run in groupby(visible, _kind) if kind)
    return f" {' '.join(runs)} "


def _kind(letter: str) -> object:
    category = unicodedata.category(letter)
    if category == "So":
        return object()  # so that each stands alone
    return {"L": "word", "M": "word", "N": "number"}.get(category[0])


class ChatMode(models.TextChoices):
    """From the freest to the strictest."""

    FREE = "free", _("Free: players write what they like")
    PHRASES = "phrases", _("Set phrases and emoji only")
    OFF = "off", _("No chat")


class SiteSettings(models.Model):
    """There is at most one row. Read it through `current`."""

    ONLY_ID = 1

    name = models.CharField(_("the site’s name"), max_length=40, blank=True)
    contact = models.EmailField(_("contact address"), blank=True)
    open_signup = models.BooleanField(_("anyone can sign up"), default=True)
    announcement = models.CharField(_("announcement"), max_length=300, blank=True)
    announcement_ends = models.DateField(_("its last day"), null=True, blank=True)
    chat_mode = models.CharField(_("chat"), max_length=7, choices=ChatMode, default=ChatMode.FREE)
    barred_words = models.TextField(_("barred words"), max_length=15_000, blank=True)
    privacy_text = models.TextField(_("your own words on privacy"), max_length=10_000, blank=True)
    house_rules = models.TextField(_("rules of conduct"), max_length=10_000, blank=True)
    backups_kept = models.PositiveSmallIntegerField(
        _("daily backups to keep"), default=7, validators=[MaxValueValidator(365)]
    )

    def __str__(self) -> str:
        return self.name or USUAL_NAME

    @classmethod
    def stored(cls) -> Self:
        return _columns_of(cls).in_bulk([cls.ONLY_ID]).get(cls.ONLY_ID) or cls(pk=cls.ONLY_ID)

    @classmethod
    def current(cls) -> Self:
        """With the environment's variables, which win. So it is not for saving."""
        site = cls.stored()
        vars(site).update({field: value for field, (_variable, value) in cls.from_the_environment().items()})
        return site

    @staticmethod
    def from_the_environment() -> dict[str, tuple[str, Any]]:
        """By field, each variable that is set, with its value."""
        given = {
            "name": ("UNO_SITE_NAME", settings.SITE_NAME),
            "contact": ("UNO_CONTACT", settings.CONTACT),
            "open_signup": ("UNO_OPEN_SIGNUP", settings.OPEN_SIGNUP),
            "backups_kept": ("UNO_BACKUPS_KEPT", settings.BACKUPS_KEPT),
        }
        return {field: each for field, each in given.items() if each[1] is not None}

    @property
    def announcement_today(self) -> str:
        has_ended = self.announcement_ends and self.announcement_ends < timezone.localdate()
        return "" if has_ended else self.announcement

    @cached_property
    def word_list(self) -> WordList:
        return WordList.of(self.barred_words)


@lru_cache
def _columns_of(model: type[SiteSettings]) -> Columns[Any]:
    """Every page and every message reads them. The admin does so through a proxy."""
    return Columns(model, "s")


def context(request: HttpRequest) -> dict[str, object]:
    return {"this_site": SimpleLazyObject(SiteSettings.current)}


class ServiceState(models.Model):
    """Whether one thing that the site does unattended last worked. Its errors name no address."""

    class Service(models.TextChoices):
        MAIL = "mail", _("Email")
        PUSH = "push", _("Push")
        BACKUP = "backup", _("Backups")
        OFF_SITE = "off_site", _("Sending backups away")
        TELEGRAM = "telegram", _("Sending to Telegram")
        TELEGRAM_BOT = "telegram_bot", _("Receiving from Telegram")
        DISCORD = "discord", "Discord"

    service = models.CharField(max_length=12, choices=Service, primary_key=True)
    is_failing = models.BooleanField(default=False)
    worked_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=MAX_ERROR_LENGTH, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_service_display()

    @classmethod
    def note_success(cls, service: Service) -> None:
        now = timezone.now()
        if not cls.objects.filter(pk=service, is_failing=False, worked_at__gt=now - NOTED_AT_MOST_EVERY).exists():
            cls.objects.update_or_create(pk=service, defaults={"is_failing": False, "worked_at": now})

    @classmethod
    def note_failure(cls, service: Service, error: str, *, is_ours: bool = True) -> None:
        """One that is not ours, such as a mailbox that does not exist, is shown and raises no alarm."""
        noted = {"failed_at": timezone.now(), "error": error.replace("\0", "")[:MAX_ERROR_LENGTH]}
        cls.objects.update_or_create(pk=service, defaults=noted | ({"is_failing": True} if is_ours else {}))
