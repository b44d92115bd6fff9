import pytest
from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session

from games.infra import celery

pytestmark = pytest.mark.django_db(transaction=True)


def test_what_has_expired_is_pruned_and_nothing_else(client, clock, settings):
    client.post("/accounts/signup/", {"username": "Gone", "password1": "tapa no monte"})
    clock.skip(settings.SESSION_COOKIE_AGE + 1)
    client.post("/accounts/signup/", {"username": "Here", "password1": "tapa no monte"})
    assert Session.objects.count() == 2
    assert UserSession.objects.count() == 2
    celery.app.tasks[settings.CELERY_BEAT_SCHEDULE["prune"]["task"]]()
    assert Session.objects.count() == 1
    assert UserSession.objects.get().user.username == "Here"
