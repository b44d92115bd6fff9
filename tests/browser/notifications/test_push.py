"""A browser cannot reach a push service from here, so the page's own `PushManager` stands in for one."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.push_service import PushService
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


SERVICE = "https://fcm.googleapis.com/fcm/send"
A_BROWSER_WITH_AN_OLD_KEY = """
  const made = (name, applicationServerKey) => ({
    endpoint: `${SERVICE}/${name}`,
    options: { applicationServerKey },
    toJSON() { return { endpoint: this.endpoint, keys: KEYS }; },
    async unsubscribe() { current = null; },
  });
  let current = made(`${NAME}-old`, new Uint8Array(65).buffer);
  PushManager.prototype.getSubscription = async () => current;
  PushManager.prototype.subscribe = async () => (current = made(`${NAME}-new`, null));
  Notification.requestPermission = async () => "granted";
"""


def stand_in(name):
    with PushService() as service:
        keys = {key: service.subscription[key] for key in ("p256dh", "auth")}
        service.shutdown()
    return f"const [SERVICE, NAME, KEYS] = {json.dumps([SERVICE, name, keys])}; {A_BROWSER_WITH_AN_OLD_KEY}"


def devices(name, add=None):
    from games.accounts.models import User

    theirs = User.named(name).subscriptions
    if add:
        theirs.create(endpoint=f"{SERVICE}/{name}-{add}")
    return [device.endpoint.rpartition("-")[2] for device in theirs.all()]


def test_settings_subscribes_anew_when_the_sites_key_has_changed(small_site, visit):
    [ana] = small_site.players("Ana")
    small_site.inside(devices, ana.name, add="old")
    page = visit("/settings/", ana, before=lambda page: page.add_init_script(stand_in(ana.name)))
    expect(page.locator("#push-status")).to_have_text("This device gets notifications.")
    assert small_site.inside(devices, ana.name) == ["new"]
    page.get_by_role("button", name="Turn off on this device").click()
    expect(page.locator("#push-switch")).to_have_text("Turn on for this device")
    assert small_site.inside(devices, ana.name) == []


def test_the_worker_tells_the_site_of_a_subscription_that_the_browser_replaced(small_site, visit):
    [ana] = small_site.players("Ana")
    small_site.inside(devices, ana.name, add="old")
    page = visit("/settings/", ana)
    expect(page.locator("#push-switch")).to_be_visible()
    [worker] = page.context.service_workers
    change = 'Object.assign(new Event("pushsubscriptionchange"), { oldSubscription: current, waitUntil() {} })'
    worker.evaluate(f"() => {{ {stand_in(ana.name)} dispatchEvent({change}); }}")
    wait_for(lambda: small_site.inside(devices, ana.name) == ["new"])
