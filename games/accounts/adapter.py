"""Where the site's logins differ from allauth's and Django's own."""

import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from allauth.usersessions.adapter import DefaultUserSessionsAdapter
from django.contrib import messages
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.exceptions import ValidationError
from django.db import close_old_connections, connection
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts import logins, mail, new_names
from games.accounts.logins import recheck_sockets
from games.accounts.middleware import remember_if_possible
from games.accounts.models import Banner, KeptMute, User
from games.accounts.sanctions import ban_message
from games.accounts.site_settings import SiteSettings

# By a part of the User-Agent header. The first that is found counts, since browsers also name their ancestors.
BROWSERS = {
    "Instagram": "Instagram",
    "FBAV/": "Facebook",
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser/": "Samsung Internet",
    "Firefox/": "Firefox",
    "FxiOS/": "Firefox",
    "Chrome/": "Chrome",
    "CriOS/": "Chrome",
    "Safari/": "Safari",
}
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "CrOS": "Chromebook",
    "Macintosh": "Mac",
    "Linux": "Linux",
}

INVITED_AT = "invited_at"
MAIL_UNSENT = "mail_unsent"
SECONDS_TO_SIGN_UP = 3600
SECONDS_TO_WAIT_FOR_MAIL = 0.75
# By the name of allauth's template for each, but for the last four, which are ours.
CHANGES_TO_A_WAY_IN = {
    "password_changed": gettext_lazy("Its password was changed."),
    "password_reset": gettext_lazy("Its password was changed."),
    "password_set": gettext_lazy("It was given a password."),
    "email_changed": gettext_lazy("Its email is now %(to_email)s."),
    "email_deleted": gettext_lazy("The address %(deleted_email)s was taken off it."),
    "totp_activated": gettext_lazy("Two-factor login was switched on."),
    "totp_deactivated": gettext_lazy("Two-factor login was switched off."),
    "recovery_codes_generated": gettext_lazy("It has new recovery codes."),
    "email_added": gettext_lazy("Someone has asked to change its email to %(to_email)s."),
    "second_factor_removed": gettext_lazy("The site’s admin switched two-factor login off."),
    "token_made": gettext_lazy("An API token was made for it."),
    "telegram_asked_for": gettext_lazy("Someone has asked to link it to Telegram, from which it can then log in."),
}

# One for each process, which has about a core to itself.
_QUEUE = ThreadPoolExecutor(max_workers=1, thread_name_prefix="hashing")


def device_name(user_agent: str) -> str:
    browser, system = (next((names[part] for part in names if part in user_agent), "") for names in (BROWSERS, SYSTEMS))
    if browser and system:
        return _("%(browser)s on %(system)s") % {"browser": browser, "system": system}
    return browser or system or _("An unknown device")


def note_invitation(request: HttpRequest) -> None:
    """On a family's site, having opened a table's or a group's link is what lets a visitor sign up."""
    if not SiteSettings.current().open_signup:
        remember_if_possible(request, INVITED_AT, time.time())


def _follow_slow_mail(user_id: int | None, email: str, outcome: Future[mail.Failure | None]) -> None:
    mail.note(outcome.result())
    if outcome.result() and (user := User.objects.filter(pk=user_id or 0).first()):
        user.banners.create(kind=Banner.Kind.UNSENT, reason=email)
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
        new_names.validate(username)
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
        logins.outgrow_links(email_address.user)
        return True

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """A confirmed address may be the only way in, and is whom changes are told to. It can only be replaced."""
        return not email_address.verified and bool(super().can_delete_email(email_address))

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Before any way in is changed. An account that has only a name has no proof to give but its login."""
        # So it cannot have a second factor, with which whoever had a leaked link would lock its owner out.
        return app == "allauth.mfa" or bool(self.get_reauthentication_methods(self.request.user))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """A code by email serves only where there is nothing better, or a mailbox could switch off a second factor."""
        methods: list[dict[str, str]] = super().get_reauthentication_methods(user)
        return [method for method in methods if method["id"] != "reauthenticate_by_code"] or methods

    def send_notification_mail(
        self, template_prefix: str, user: User, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        """Tells the confirmed address, or the one that has just been replaced, that a way in has changed."""
        email = email or user.verified_email()
        if email and mail.has_mail_server():
            with translation.override(user.reading_language):
                change = CHANGES_TO_A_WAY_IN[template_prefix.rpartition("/")[2]] % (context or {})
                by_an_admin = self.request.path.startswith(reverse("admin:index"))
                device = None if by_an_admin else device_name(self.get_http_user_agent(self.request))
                about = {"user": user, "change": change, "device": device}
                self.send_mail("account/email/way_in_changed", email, about)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        """That page subscribes this device to push again."""
        return reverse("settings")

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
        logins.outgrow_links(user)
        recheck_sockets(user.pk)

    def is_safe_url(self, url: str) -> bool:
        try:
            return bool(super().is_safe_url(url))
        except ValueError:  # such as an unclosed bracket in its host
            return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        """The next page shows who is logged in or where a code went, and unsent mail must not be called sent."""
        untold = ["/logged_in.txt", "/logged_out.txt", "/login_code_sent.txt"]
        if getattr(request, MAIL_UNSENT, False):
            untold.append("/email_confirmation_sent.txt")
        if not (message_template or "").endswith(tuple(untold)):
            super().add_message(request, level, message_template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is slow or down must not keep anyone from signing up and playing."""
        if not mail.has_mail_server():
            self._say(_("This site has no mail server, so no email went to %(email)s."), email)
            return
        draft = self.render_mail(template_prefix, email, {"email": email, "site": SiteSettings.current(), **context})
        url = context.get("activate_url") or context.get("password_reset_url")
        panel = mail.Panel(draft.subject, draft.body.split("\n\n"), url, _("Continue"), context.get("code"))
        outcome = mail.start_sending(mail.compose(email, draft.subject, draft.body, [panel]))
        try:
            failure = outcome.result(SECONDS_TO_WAIT_FOR_MAIL)
        except TimeoutError:
            self._say(_("The email to %(email)s is being sent. It may take a few minutes."), email, messages.INFO)
            outcome.add_done_callback(partial(_follow_slow_mail, getattr(context.get("user"), "pk", None), email))
            return
        mail.note(failure)
        if failure:
            self._say(_("The email to %(email)s could not be sent. Check the address, or try again later."), email)

    def _say(self, sentence: str, email: str, level: int = messages.ERROR) -> None:
        if self.request and not getattr(self.request, MAIL_UNSENT, False):
            setattr(self.request, MAIL_UNSENT, True)
            messages.add_message(self.request, level, sentence % {"email": email})


class LoginsAdapter(DefaultUserSessionsAdapter):  # type: ignore[misc]
    def end_sessions(self, sessions: Iterable[Any]) -> None:
        """A login that is ended loses its open sockets too."""
        sessions = list(sessions)
        super().end_sessions(sessions)
        for user_id in {session.user_id for session in sessions}:
            recheck_sockets(user_id)


class QueuedHasher(PBKDF2PasswordHasher):
    """Django's own hash, which takes a core for a third of a second. A crowd queues for it, and leaves moves theirs."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        if connection.in_atomic_block:  # as in the admin, where waiting would hold SQLite's one write lock
            return super().encode(password, salt, iterations)
        close_old_connections()  # or a crowd that waits here would empty the pool
        return _QUEUE.submit(super().encode, password, salt, iterations).result()
