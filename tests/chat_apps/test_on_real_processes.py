import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.chat_services import TOKEN, Telegram
from tests.support.groups import Circle
from tests.support.services import Redis, free_port, is_listening, needs, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

WORKER, BEAT = ("celery", "-A", "unosite", "worker"), ("celery", "-A", "unosite", "beat")
EMULATOR = Path(__file__).with_name("emulator")


def with_a_bot(url):
    return {"UNO_TELEGRAM_TOKEN": TOKEN, "UNO_TELEGRAM_API": url, "NO_PROXY": "127.0.0.1"}


def test_two_workers_poll_one_at_a_time_and_handle_an_update_once_across_kills(tmp_path, postgres):
    needs("redis-server", "Redis")
    with Telegram(holds_polls=True) as telegram, Redis() as redis:
        shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        with Site(tmp_path, **shared, **with_a_bot(telegram.url)) as site:
            site.serve("--no-worker")
            workers = [site.start(*WORKER) for _ in range(2)]
            site.start(*BEAT)
            wait_for(lambda: telegram.polls >= 4, 90)
            telegram.forgets_confirmations = True
            for chat_id in range(1, 6):
                telegram.say(chat_id, "oi")
            wait_for(lambda: len(telegram.sent) == 5)
            for worker in workers:
                worker.kill()
            workers = [site.start(*WORKER) for _ in range(2)]
            telegram.say(6, "oi")
            wait_for(lambda: telegram.texts(6), 90)
            polls = telegram.polls
            wait_for(lambda: telegram.polls >= polls + 3)
        assert ([body["chat_id"] for body in telegram.sent], telegram.conflicts) == ([1, 2, 3, 4, 5, 6], 0)
        assert "Traceback" not in site.log


def test_a_telegram_that_hangs_holds_up_no_move_and_no_deadline(tmp_path):
    with Telegram(holds_polls=True) as telegram, Site(tmp_path, **with_a_bot(telegram.url)) as site:
        server = site.serve()
        ana, bia, caio, duda = site.players("Ana", "Bia", "Caio", "Duda")
        group = Circle(ana, bia, table={"turn_seconds": 600})
        telegram.open(bia.post("/me/telegram")["url"], 7)
        telegram.open(group.post("telegram")["url"], -5)
        wait_for(lambda: len(telegram.sent) == 2)
        telegram.may_answer.clear()
        telegram.requests.clear()
        group.deal()
        wait_for(lambda: {body.get("chat_id") for _, body in telegram.requests} >= {7, -5})
        site.table([caio, duda], "red-1 red-2 red-3", "red-6 red-8 blue-1", turn_seconds=2, cut_seconds=0)
        wait_for(lambda: caio.view()["status"] == "paused")
        assert bia.move("resign")["status"] == "finished"
        assert len(telegram.sent) == 2
        server.send_signal(signal.SIGTERM)
        assert server.wait(30) == 0
    assert TOKEN.partition(":")[2] not in site.log


def test_against_an_emulator_that_someone_else_wrote(tmp_path):
    if not (EMULATOR / "node_modules").exists():
        pytest.skip("`make test-slow` installs the emulator")
    url = f"http://127.0.0.1:{(port := free_port())}"
    script = f"new (require('telegram-test-api'))({{port: {port}, host: '127.0.0.1', storeTimeout: 600}}).start()"
    with subprocess.Popen(["node", "-e", script], cwd=EMULATOR) as emulator, httpx.Client(trust_env=False) as phone:

        def say(chat_id, text):
            chat = {"id": chat_id, "type": "private" if chat_id > 0 else "group", "first_name": "Lia", "title": "Casa"}
            command = {"text": text, "entities": [{"type": "bot_command", "offset": 0, "length": len(text.split()[0])}]}
            phone.post(f"{url}/sendCommand", json={"botToken": TOKEN, "from": {"id": 7}, "chat": chat, **command})

        def heard(chat_id):
            asked = {"token": TOKEN, "chatId": chat_id}
            found = wait_for(lambda: phone.post(f"{url}/getUpdates", json=asked).json()["result"], 40)
            return " ".join(each["message"]["text"] for each in found)

        try:
            wait_for(lambda: is_listening(port))
            with Site(tmp_path, **with_a_bot(url)) as site:
                site.serve()
                ana, bia = site.players("Ana", "Bia")
                bot, _, code = bia.post("/me/telegram")["url"].partition("?start=")
                assert bot == "https://t.me/TestNameBot"
                say(7, f"/start {code}")
                assert f"linked to {bia.name}" in heard(7)
                group = Circle(ana, bia, table={"turn_seconds": 600})
                say(-5, f"/start@TestNameBot {group.post('telegram')['url'].partition('?startgroup=')[2]}")
                assert "will be posted here" in heard(-5)
                group.deal()
                assert f"/games/{bia.game_id}/" in heard(7)
                assert "Round 1 is dealt" in heard(-5)
                say(-5, "/uno")
                assert "Who is awaited" in heard(-5)
        finally:
            emulator.kill()
