import re
from html import unescape

import pytest

from games.chat_apps import tasks
from games.groups.tasks import tend_groups
from games.tournaments.tasks import tend_tournaments
from tests.support.chat_services import TOKEN, Discord, Telegram


@pytest.fixture(autouse=True)
def _only_loopback(settings, monkeypatch):
    settings.TELEGRAM_API = "http://127.0.0.1:9"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def tend(clock):
    """Time passes, and then a worker does each of its jobs."""

    def run(seconds=3):
        clock.run(seconds)
        tend_groups()
        tend_tournaments()
        tasks.poll_telegram()
        tasks.post_to_chats("telegram")
        tasks.post_to_chats("discord")
        clock.run(0)

    return run


@pytest.fixture
def telegram(settings, tend):
    """The site has its token. `telegram.link` has a player link a chat from their settings."""
    with Telegram() as server:
        settings.TELEGRAM_API, settings.TELEGRAM_TOKEN = server.url, TOKEN
        tend(0)

        def link(browser, chat_id):
            page = browser.post("/settings/telegram/").text
            server.open(unescape(re.search(r'content="0; url=([^"]+)"', page)[1]), chat_id)
            tend()

        server.link = link
        yield server


@pytest.fixture
def discord(settings, monkeypatch):
    with Discord() as server, server.authority.cert_pem.tempfile() as authority:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
        settings.DISCORD_HOSTS = re.escape(f"127.0.0.1:{server.server_port}")
        yield server
