import socket
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import rigging
from tests.support.mail import MailServer
from tests.support.players import cards
from tests.support.rigging import web_heartbeat
from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

HANDS = ("red-9 red-1 red-2", "red-3 red-4")


def test_a_mail_server_that_hangs_holds_up_no_deadline_and_loses_no_notification(tmp_path):
    mail = MailServer()
    with Site(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{mail.port}") as site:
        site.serve()
        ana, bia = players = site.players("Ana", "Bia")
        site.inside(rigging.verify_email, ana.name, bia.name)
        with socket.create_server(("127.0.0.1", mail.port)) as silent:
            for _ in range(4):  # eight emails: more than the worker has threads
                site.table(players, *HANDS, pace="days")
                bia.move("resign")
            silent.settimeout(20)
            with silent.accept()[0]:
                site.table(players, *HANDS, slap_seconds=1)
                ana.play("red-9")
                ana.move("slap")
                wait_for(lambda: cards(ana.view()) == [2, 3], seconds=8)  # sooner than the mail's time-out
        mail.start()
        try:
            wait_for(lambda: len(mail.raw) == 8, seconds=60)
        finally:
            mail.stop()
    assert {subject for _, subject in mail.subjects()} == {"The game is over"}
    assert f"{site.url}/games/" in mail.messages[0].get_content()


def deal_and_die_six_hours_ago(names):
    import time_machine

    with time_machine.travel(datetime.now(UTC) - timedelta(hours=6)):
        game_id = rigging.rig(names, HANDS, pace="days", turn_seconds=3600)
        web_heartbeat()
    return game_id


def test_a_site_that_starts_after_six_hours_gives_the_clocks_their_time_back(tmp_path):
    with Site(tmp_path) as site:
        site.command("migrate")
        names = [site.inside(rigging.new_account, name)[0] for name in ("Ana", "Bia")]
        game_id = site.inside(deal_and_die_six_hours_ago, names)
        site.serve()
        [watcher] = site.players("Zeca")
        watcher.game_id = game_id
        wait_for(lambda: watcher.view()["turn_ends_at"] > datetime.now(UTC).isoformat())
        view = watcher.view()
    left = datetime.fromisoformat(view["turn_ends_at"]) - datetime.fromisoformat(view["now"])
    assert view["log"] == []
    assert round(left / timedelta(minutes=5)) == 12
