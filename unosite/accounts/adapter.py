import time
from concurrent.futures import Future
from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site
from django.core.exceptions import ValidationError
from django.db import close_old_connections, connection
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from unosite.accounts import mail, way_back
from unosite.accounts.middleware import remember_if_possible
from unosite.accounts.models import Advisory, KeptMute, SiteSettings, User, validate_username
from unosite.accounts.sockets import recheck_sockets
from unosite.accounts.words import ban_message

INVITED_AT = "invited_at"
MAIL_UNSENT = "mail_unsent"
SECONDS_TO_SIGN_UP = 3600
SECONDS_TO_WAIT_FOR_MAIL = 0.75


def note_invitation(request: HttpRequest) -> None:
    """On a family's site, having opened a table's or a group's link is what lets a visitor sign up."""
    if not SiteSettings.current().open_signup:
        remember_if_possible(request, INVITED_AT, time.time())


def _follow_slow_mail(user_id: int | None, email: str, outcome: Future[mail.Failure | None]) -> None:
    mail.note(outcome.result())
    if outcome.result() and (user := User.objects.filter(pk=user_id or 0).first()):
        user.advisories.create(kind=Advisory.Kind.UNSENT, reason=email)
    if not connection.in_atomic_block:
        close_old_connections()  # on the mail's own thread, which no request tidies up after


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "too_many_login_attempts": gettext_lazy("Too many failed logins. Try again in five minutes."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        is_invited = time.time() - request.session.get(INVITED_AT, 0) < SECONDS_TO_SIGN_UP
        return bool(is_invited or SiteSettings.current().open_signup)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = User.normalize_username(username)
        validate_username(username)
        return str(super().clean_username(username, shallow))

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        if named := User.named(credentials.get("username") or ""):
            credentials["username"] = named.username
        user: User | None = super().authenticate(request, **credentials)
        if user and user.is_banned:
            raise ValidationError(ban_message(user))
        return user

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Guesses are counted against a password: another spelling earns no more, and a new password starts afresh."""
        if email := credentials.get("email"):
            users = filter_users_by_email(email, prefer_verified=True)
        else:
            users = list(User.objects.filter(username=credentials.get("username")))
        if len(users) == 1:
            credentials = {"username": f"{users[0].pk} {users[0].get_session_auth_hash()}"}
        super().pre_authenticate(request, **credentials)

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit)
        KeptMute.pass_on(user, user.username)
        return user

    def validate_unique_email(self, email: str) -> str:
        """Only whoever has confirmed an address holds it."""
        if EmailAddress.objects.is_verified(email):
            raise self.validation_error("email_taken")
        return email

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        if not super().confirm_email(request, email_address):
            return False
        for claim in EmailAddress.objects.filter(email=email_address.email, verified=False):
            claim.remove()
        KeptMute.pass_on(email_address.user, email_address.email)
        way_back.outgrow(email_address.user)
        return True

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        """Every way of logging in passes here, a password reset's too."""
        if user.is_banned:
            messages.error(request, ban_message(user))
            return self.respond_user_inactive(request, user)
        return super().pre_login(request, user, **options)

    def logout(self, request: HttpRequest) -> None:
        user_id = request.user.pk
        super().logout(request)
        if user_id:
            recheck_sockets(user_id)

    def set_password(self, user: User, password: str) -> None:
        """Only that column: a ban or a closing may have come while the password waited to be hashed."""
        user.set_password(password)
        User.objects.filter(pk=user.pk).update(password=user.password)
        way_back.outgrow(user)
        recheck_sockets(user.pk)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        """The page's header already shows who is logged in, and mail that did not leave must not be called sent."""
        untold = ["/logged_in.txt", "/logged_out.txt"]
        if getattr(request, MAIL_UNSENT, False):
            untold.append("/email_confirmation_sent.txt")
        if not (message_template or "").endswith(tuple(untold)):
            super().add_message(request, level, message_template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is slow or down must not keep anyone from signing up and playing."""
        site = {"request": self.request, "email": email, "current_site": get_current_site(self.request)}
        message = self.render_mail(template_prefix, email, site | context)
        vars(message).update(mail.letterhead(message.subject))
        outcome = mail.start_sending(message)
        try:
            failure = outcome.result(SECONDS_TO_WAIT_FOR_MAIL)
        except TimeoutError:
            self._say(_("The email to %(email)s is being sent. It may take a few minutes."), email, messages.INFO)
            outcome.add_done_callback(partial(_follow_slow_mail, getattr(context.get("user"), "pk", None), email))
            return
        mail.note(failure)
        if failure:
            self._say(_("The email to %(email)s could not be sent. Check the address, or try again later."), email)
        elif not mail.has_mail_server():
            self._say(_("This site has no mail server, so no email went to %(email)s."), email)

    def _say(self, sentence: str, email: str, level: int = messages.ERROR) -> None:
        if self.request and not getattr(self.request, MAIL_UNSENT, False):
            setattr(self.request, MAIL_UNSENT, True)
            messages.add_message(self.request, level, sentence % {"email": email})
