"""The login link of an account that has only a name, and putting out whoever else had got into an account."""

import secrets
from datetime import timedelta
from functools import partial
from typing import cast

from allauth.account.models import EmailAddress
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from games.accounts.models import User, digest_of
from games.infra.layers import login_group, push

# The database has only the hash, so the browser holds a new link until its owner says that it is saved.
LINK_COOKIE = "way_back"


def recheck_sockets(user_id: int) -> None:
    """Has each of the user's sockets read them afresh, and close if its login or token is no longer good."""
    transaction.on_commit(partial(push, login_group(user_id), {"type": "login.changed"}))


def issue_link(user: User) -> str:
    """Returns the secret, which cannot be had again."""
    secret = secrets.token_urlsafe(32)
    user.login_links.create(digest=digest_of(secret))
    return secret


def owner_of_link(secret: str) -> User | None:
    return User.objects.filter(login_links__digest=digest_of(secret), name_only=True, is_active=True).first()


def outgrow_links(user: User) -> None:
    """For an account that has gained a password or a confirmed email."""
    if User.objects.filter(pk=user.pk, name_only=True).update(name_only=False, limited_until=None):
        user.name_only, user.limited_until = False, None
        user.login_links.all().delete()
        user.telegram_links.revoke(user)  # it was made with no more proof than such a link gives


def refusal_if_limited(request: HttpRequest) -> HttpResponse | None:
    if isinstance(request.user, User) and request.user.is_limited:
        return render(request, "account/limited.html", status=403)
    return None


def hand_over_link(response: HttpResponseBase, secret: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(LINK_COOKIE, secret, settings.SESSION_COOKIE_AGE, secure=secure, httponly=True, samesite="Lax")


def unsaved_link(request: HttpRequest) -> str | None:
    """The secret that this browser holds, if it is its user's and still good."""
    secret = request.COOKIES.get(LINK_COOKIE)
    return secret if secret and owner_of_link(secret) == request.user else None


def end_tokens(user: User) -> None:
    user.tokens.all().delete()
    recheck_sockets(user.pk)


def end_other_access(user: User, *, keep_tokens: bool = False) -> None:
    """All that would outlast the end of the logins. An intruder may have added the address that awaits confirming."""
    if user.verified_email():
        EmailAddress.objects.filter(user=user, verified=False).delete()
    user.subscriptions.all().delete()
    user.telegram_links.revoke(user)
    user.pairings.all().delete()
    if not keep_tokens:
        end_tokens(user)


@transaction.atomic
def end_logins(user: User) -> None:
    now, last = timezone.now(), user.locked().logins_ended_at
    # The logins' hash holds it, so it must differ from the last even if the system's clock was put back.
    user.logins_ended_at = max(now, last + timedelta(milliseconds=1)) if last else now
    user.save(update_fields=["logins_ended_at"])
    recheck_sockets(user.pk)


def stay_logged_in(request: HttpRequest) -> None:
    """After `end_logins` for this request's user."""
    update_session_auth_hash(request, cast(User, request.user))
    UserSession.objects.create_from_request(request)  # the line above gave this login a new key


@transaction.atomic
def start_afresh(user: User) -> str:
    """Ends every login and link of an account that has only a name. Returns the secret of its new link."""
    end_logins(user)
    user.email = ""
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    end_other_access(user)
    user.login_links.all().delete()
    return issue_link(user)
