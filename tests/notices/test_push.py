import re

import pytest
from py_vapid import Vapid

from games.models import Notice
from tests.support.push_service import PushService
from unosite.accounts import subscriptions
from unosite.accounts.models import Subscription

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


@pytest.fixture
def service(settings, monkeypatch, bia):
    """Bia's phone is subscribed to it."""
    with PushService() as service, service.authority.cert_pem.tempfile() as authority:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        settings.PUSH_SERVICES = re.escape(f"127.0.0.1:{service.server_port}")
        assert bia.browser.post("/settings/push/", service.subscription).status_code == 200
        yield service
        service.shutdown()


@pytest.fixture
def her_turn(service, table, ana):
    table(*HANDS, pace="days", cut_seconds=0)
    ana.play("red-1")


def test_a_push_is_signed_and_only_the_device_can_read_it(her_turn, service, clock, bia):
    clock.run(5)
    [notice] = service.decrypted()
    assert (notice["title"], notice["url"]) == ("It is your turn", f"http://127.0.0.1:8000/games/{bia.game_id}/")
    assert "Ana played a red 1." in notice["body"]
    [(headers, body)] = service.requests
    assert b"Ana" not in body
    assert Vapid.verify(headers["Authorization"])
    assert headers["Authorization"].endswith(f"k={subscriptions.public_key()}")


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (403, True), (307, True)])
def test_a_subscription_that_is_gone_is_removed_and_no_redirect_is_followed(her_turn, service, clock, status, kept):
    service.status = status
    clock.run(600)
    assert (len(service.requests), Subscription.objects.exists()) == (1, kept)


def test_a_service_in_trouble_is_tried_again(her_turn, service, clock):
    service.status = 503
    clock.run(5)
    service.status = 201
    clock.run(600)
    assert (len(service.requests), Notice.objects.filter(kind="turn").count()) == (2, 0)


def test_a_stored_endpoint_is_checked_again_before_sending(her_turn, service, clock, settings):
    settings.PUSH_SERVICES = "none"
    clock.run(5)
    assert (service.requests, Subscription.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("endpoint", "known"),
    [
        ("https://fcm.googleapis.com/fcm/send/abc:APA91-x_y", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAAA=", True),
        ("https://web.push.apple.com/QGx", True),
        ("https://wns2-bl2p.notify.windows.com/w/?token=BQ%2b", True),
        ("http://fcm.googleapis.com/fcm/send/abc", False),
        ("https://fcm.googleapis.com:8443/abc", False),
        ("https://fcm.googleapis.com.example.org/abc", False),
        ("https://fcm.googleapis.com@example.org/abc", False),
        ("https://example.org\\@fcm.googleapis.com/abc", False),
        ("https://example.org/.push.apple.com/abc", False),
        ("https://fcm.googleapis.com/abc\n", False),
        ("https://localhost/abc", False),
    ],
)
def test_only_the_known_services_over_https(endpoint, known):
    assert subscriptions.is_push_service(endpoint) is known


@pytest.mark.parametrize(
    "broken", [{"endpoint": "https://example.org/x"}, {"p256dh": "AAAA"}, {"auth": "é"}, {"auth": ""}]
)
def test_a_bad_subscription_is_refused_with_the_cause(service, ana, broken):
    answer = ana.browser.post("/settings/push/", {**service.subscription, **broken})
    assert (answer.status_code, "browser" in answer.json()["message"]) == (422, True)
    assert Subscription.objects.get().user.username == "Bia"
