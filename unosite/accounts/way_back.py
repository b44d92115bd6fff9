"""The personal link that logs in an account which has only a name, when its browser has forgotten the login."""

import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from unosite.accounts.models import User, digest_of

# The database has only the hash, so the browser holds a new link until its owner says that it is saved.
COOKIE = "way_back"


def issue(user: User) -> str:
    """Returns the secret, which cannot be had again."""
    secret = secrets.token_urlsafe(32)
    user.ways_back.create(digest=digest_of(secret))
    return secret


def owner_of(secret: str) -> User | None:
    return User.objects.filter(ways_back__digest=digest_of(secret), name_only=True, is_active=True).first()


def outgrow(user: User) -> None:
    """For an account that has gained a password or a confirmed email."""
    if User.objects.filter(pk=user.pk, name_only=True).update(name_only=False, limited_until=None):
        user.name_only, user.limited_until = False, None
        user.ways_back.all().delete()


def refusal_if_limited(request: HttpRequest) -> HttpResponse | None:
    if isinstance(request.user, User) and request.user.is_limited:
        return render(request, "account/limited.html", status=403)
    return None


def hand_over(response: HttpResponseBase, secret: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, secret, settings.SESSION_COOKIE_AGE, secure=secure, httponly=True, samesite="Lax")


def unsaved(request: HttpRequest) -> str | None:
    """The secret that this browser holds, if it is its user's and still good."""
    secret = request.COOKIES.get(COOKIE)
    return secret if secret and owner_of(secret) == request.user else None
