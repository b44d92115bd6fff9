from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.db.models import Q
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

IN_DOUBT_FOR = timedelta(days=7)


def end_lent_links(apps: Any, schema_editor: Any) -> None:
    """One that was used over a week ago has become its owner's own, and had ended their earlier ones."""
    links, settled_by = apps.get_model("accounts", "WayBack").objects, timezone.now() - IN_DOUBT_FOR
    for link in list(links.filter(used_at__lt=settled_by)):
        links.filter(user=link.user_id, pk__lt=link.pk).delete()
    # The lender may be who used these, and nobody can undo that any more.
    for link in links.filter(used_at__gte=settled_by):
        logins = apps.get_model("usersessions", "UserSession").objects.filter(user=link.user_id)
        for session in apps.get_model("sessions", "Session").objects.filter(pk__in=logins.values("session_key")):
            if SessionStore().decode(session.session_data).get("way_back") == link.pk:
                logins.filter(session_key=session.pk).delete()
                session.delete()
        apps.get_model("accounts", "Subscription").objects.filter(user=link.user_id).delete()
    links.exclude(lender="").exclude(used_at__lt=settled_by).delete()
    # These banners held two names as text, which closing an account could not find.
    about_a_loan = Q(reason__contains="the way-back link that") | Q(reason__contains="foi usado o link de volta")
    apps.get_model("accounts", "Advisory").objects.filter(about_a_loan, kind="group").delete()


def date_last_visits(apps: Any, schema_editor: Any) -> None:
    times = (Coalesce(name, "date_joined") for name in ("last_login", "present_until"))
    apps.get_model("accounts", "User").objects.filter(name_only=True).update(last_visit_at=Greatest(*times))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0010_limited_accounts"),
        ("groups", "0002_login_requests"),
        ("sessions", "0001_initial"),
        ("usersessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(end_lent_links), migrations.RunPython(date_last_visits)]
