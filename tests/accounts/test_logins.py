import pytest
from allauth.usersessions.models import UserSession
from django.test import Client

from games.accounts.adapter import device_name
from tests.support import rigging
from tests.support.groups import who

pytestmark = pytest.mark.django_db

ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0 Mobile Safari/537.36"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Version/17.5 Safari/604.1"
DAY = 86_400


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        (ANDROID, "Chrome on Android"),
        (IPHONE, "Safari on iPhone"),
        (IPHONE.replace("Version", "CriOS"), "Chrome on iPhone"),
        (ANDROID.replace("Chrome", "SamsungBrowser/25.0 Chrome"), "Samsung Internet on Android"),
        ("Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/131.0 Safari/537.36 Edg/131.0", "Edge on Windows"),
        ("curl/8.5.0", "An unknown device"),
    ],
)
def test_a_device_is_named(agent, name):
    assert device_name(agent) == name


def log_in(agent):
    browser = Client(headers={"User-Agent": agent})
    browser.post("/accounts/login/", {"login": "Ana", "password": "a long password"})
    return browser


def test_one_login_is_ended_and_only_by_its_owner(ana, bia):
    rigging.give_password("Ana", "a long password")
    phone, lost, tablet = log_in(ANDROID), log_in(IPHONE), log_in(ANDROID)
    end = f"/accounts/sessions/{UserSession.objects.get(user_agent=IPHONE).pk}/end/"
    assert "Safari on iPhone" in phone.get("/accounts/sessions/").text
    bia.browser.post(end)
    assert who(lost) == "Ana"
    assert "Logged out: Safari on iPhone." in phone.post(end, follow=True).text
    assert [who(browser) for browser in (phone, lost, tablet)] == ["Ana", "", "Ana"]


def test_a_login_lasts_ninety_days_from_its_last_use(clock, ana):
    for days, status in [(89, 200), (89, 200), (91, 302)]:
        clock.skip(days * DAY)
        assert ana.browser.get("/history/").status_code == status


def test_the_headers_log_in_comes_back_to_the_invitation(client, ana):
    link = f"/join/{ana.open_table()['invite']}/"
    for page in (link, f"/accounts/signup/?next={link}"):
        assert f'<a href="/accounts/login/?next={link}">Log in</a>' in client.get(page).text
    assert '<a href="/accounts/login/">Log in</a>' in client.get("/accounts/signup/").text


def test_a_button_pressed_after_the_login_ended_comes_back_to_its_page(client):
    answer = client.post("/games/1/leave/", headers={"Referer": "http://testserver/games/1/"})
    assert answer.url == "/accounts/login/?next=http%3A//testserver/games/1/"
