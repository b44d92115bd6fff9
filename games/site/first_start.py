"""The one-time link that makes a site's first superuser."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.site.models import FirstStartLink
from unosite.accounts.models import User, digest_of

LASTS = timedelta(hours=1)


def new_secret() -> str | None:
    """None once the site has a superuser."""
    FirstStartLink.objects.filter(created_at__lte=timezone.now() - LASTS).delete()
    if User.superusers().exists():
        return None
    secret = secrets.token_urlsafe(32)
    FirstStartLink.objects.create(digest=digest_of(secret), created_at=timezone.now())
    return secret


def works(secret: str) -> bool:
    return _links(secret).exists() and not User.superusers().exists()


@transaction.atomic
def spend(secret: str, user: User) -> bool:
    """Stores the user, who may be new, as a superuser. False if the link no longer works."""
    list(FirstStartLink.objects.select_for_update().order_by("pk"))  # so that two links cannot make one each
    if not works(secret):
        return False
    FirstStartLink.objects.all().delete()
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"] if user.pk else None)
    return True


def _links(secret: str) -> QuerySet[FirstStartLink]:
    return FirstStartLink.objects.filter(digest=digest_of(secret), created_at__gt=timezone.now() - LASTS)
