import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

LONGEST_USERNAME = 20  # what fits on a seat


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def clean_username(self, username: str, shallow: bool = False) -> str:
        if len(username) > LONGEST_USERNAME:
            raise ValidationError(_("Use at most %(most)s characters.") % {"most": LONGEST_USERNAME})
        return str(super().clean_username(username, shallow))

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        """The page's header already shows who is logged in."""
        if not (message_template or "").endswith(("/logged_in.txt", "/logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is down must not keep anyone from signing up and playing."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Cannot send mail through EMAIL_URL: %s", error)
