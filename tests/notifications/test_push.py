import re

import pytest
from py_vapid import Vapid

from games.accounts.models import Subscription
from games.models import Notification
from games.notifications import push
from tests.support.push_service import PushService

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
    [notification] = service.decrypted()
    assert (notification["title"], notification["url"]) == (
        "It is your turn",
        f"http://127.0.0.1:8000/games/{bia.game_id}/",
    )
    assert "Ana played a red 1." in notification["body"]
    [(headers, body)] = service.requests
    assert b"Ana" not in body
    assert Vapid.verify(headers["Authorization"])
    assert headers["Authorization"].endswith(f"k={push.public_key()}")


@pytest.mark.parametrize(
    ("address", "sender", "subject"),
    [
        ("https://uno.example.org", "dona@example.net", "dona@example.net"),
        ("https://uno.example.org", "dona@localhost", "uno@uno.example.org"),
        ("https://uno.local", "dona@example.net", "dona@example.net"),
        ("", "uno@localhost", "uno@example.com"),
        ("https://[fd00::5]", "uno@fd00::5", "uno@example.com"),
        *(
            (f"https://{host}", f"uno@{host}", "uno@example.com")
            for host in ("pi", "Pi.LOCAL", "uno.localhost", "uno.lan", "uno.home.arpa", "uno.test", "192.168.0.5")
        ),
    ],
)
def test_the_subject_is_at_a_public_domain(her_turn, service, clock, settings, address, sender, subject):
    settings.SITE_URL, settings.SERVER_EMAIL = address, sender
    push._signature.cache_clear()
    clock.run(5)
    assert [claims["sub"] for claims in service.claims()] == [f"mailto:{subject}"]


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (403, True), (307, True)])
def test_a_subscription_that_is_gone_is_removed_and_no_redirect_is_followed(her_turn, service, clock, status, kept):
    service.status = status
    clock.run(600)
    assert len(service.requests) == 1
    assert Subscription.objects.exists() == kept


@pytest.mark.parametrize("status", [406, 429, 503])
def test_a_service_in_trouble_is_tried_again(her_turn, service, clock, status):
    service.status = status
    clock.run(5)
    service.status = 201
    clock.run(600)
    assert len(service.requests) == 2
    assert Notification.objects.filter(kind="turn").count() == 0


def test_one_device_in_trouble_does_not_make_the_others_ring_again(her_turn, service, clock, bia):
    bia.browser.post("/settings/push/", {**service.subscription, "endpoint": f"{service.subscription['endpoint']}b"})
    service.status_by_path["/device/1"] = 503
    clock.run(40)
    assert sorted(service.paths) == ["/device/1"] * 3 + ["/device/1b"]


@pytest.mark.parametrize("wait", ["1800", "Mon, 04 Mar 2030 12:30:00 GMT"])
def test_retry_after_holds_every_push_to_that_device(her_turn, service, table, clock, ana, wait):
    service.status, service.retry_after = 429, wait
    clock.run(5)
    service.status = 201
    table(*HANDS, pace="days", cut_seconds=0)
    ana.play("red-1")
    clock.run(1790)
    assert len(service.requests) == 1
    clock.run(20)
    assert len(service.requests) == 3


def test_a_push_is_urgent_is_kept_for_its_turn_replaces_its_games_last_and_reuses_the_token(
    service, table, clock, ana, bia
):
    for _ in range(2):
        table(*HANDS, pace="days", cut_seconds=0, turn_seconds=3 * 24 * 3600)
        ana.play("red-1")
        clock.run(5)
    ana.move("resign")
    clock.run(300)
    first, second, over = (headers for headers, _ in service.requests)
    assert first["Urgency"] == "high"
    assert over["Urgency"] == "normal"
    assert over["TTL"] == "86400"
    assert 3 * 24 * 3600 - 5 <= int(first["TTL"]) <= 5 * 24 * 3600  # quiet hours add to a turn
    assert re.fullmatch(r"[\w-]{32}", first["Topic"])
    assert first["Topic"] != second["Topic"] == over["Topic"]
    assert first["Authorization"] == second["Authorization"] == over["Authorization"]


def test_settings_says_when_the_service_refuses_the_site_until_the_device_subscribes_anew(
    her_turn, service, clock, bia
):
    service.status = 403
    clock.run(5)
    assert "not reaching one of your devices" in bia.browser.get("/settings/").text
    assert bia.browser.post("/settings/push/", service.subscription).json() == {"refused": True}
    old = service.subscription["endpoint"]
    anew = bia.browser.post("/settings/push/", {**service.subscription, "endpoint": f"{old}b", "ended": old})
    assert anew.json() == {"refused": False}
    assert "not reaching" not in bia.browser.get("/settings/").text


def test_a_stored_endpoint_is_checked_again_before_sending(her_turn, service, clock, settings):
    settings.PUSH_SERVICES = "none"
    clock.run(5)
    assert service.requests == []
    assert Subscription.objects.count() == 0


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
    assert push.is_push_service(endpoint) is known


@pytest.mark.parametrize(
    "broken", [{"endpoint": "https://example.org/x"}, {"p256dh": "AAAA"}, {"auth": "é"}, {"auth": ""}]
)
def test_a_bad_subscription_is_refused_with_the_cause(service, ana, broken):
    answer = ana.browser.post("/settings/push/", {**service.subscription, **broken})
    assert answer.status_code == 422
    assert "browser" in answer.json()["message"]
    assert Subscription.objects.get().user.username == "Bia"
