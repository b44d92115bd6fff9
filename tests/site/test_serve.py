import signal
import socket

import pytest

from tests.support.players import cards
from tests.support.services import free_port, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_a_game_and_its_deadline_outlive_the_server(tmp_path, stop, status):
    port = free_port()
    with Site(tmp_path) as site:
        server = site.serve(port=port)
        ana, _ = players = site.players("Ana", "Bia")
        site.table(players, "red-9 red-2 red-3", "red-4 red-6", slap_seconds=1)
        with ana.socket():
            ana.play("red-9")
            ana.move("slap")
            server.send_signal(stop)
            assert server.wait(10) == status
        site.serve(port=port)
        wait_for(lambda: cards(ana.view()) == [2, 3])
    assert sorted(file.name for file in tmp_path.iterdir()) == ["data", "log"]
    assert f"UNO is at http://127.0.0.1:{port}/" in site.log
    assert "Traceback" not in site.log


@pytest.mark.parametrize(
    ("variables", "arguments", "message"),
    [
        ({}, ["--no-worker"], "--no-worker needs REDIS_URL"),
        ({"DATABASE_URL": "mysql://me:secret@db/uno"}, [], "DATABASE_URL must start with postgres://"),
        ({"REDIS_URL": "redis://localhost:port"}, [], "REDIS_URL is not a URL"),
        ({"UNO_SITE_URL": "https://example.org/uno"}, [], "UNO_SITE_URL must be a host with no path"),
        ({"UNO_RATE_LIMITS": "maybe"}, [], "UNO_RATE_LIMITS must be 'on' or 'off'"),
        ({"UNO_RATE_LIMITS": "signup=5"}, [], "not 'signup=5'. The names are signups,"),
        ({"UNO_SECRET_KEY": "secret"}, [], "UNO_SECRET_KEY must have at least 50"),
        ({"UNO_BACKUP_URL": "s3://key:secret@club/uno"}, [], "UNO_BACKUP_URL must be a folder, or like s3://"),
        ({"UNO_BACKUP_URL": "s3://club/uno"}, [], "UNO_BACKUP_URL also needs AWS_ACCESS_KEY_ID"),
        ({"UNO_DATA_DIR": "/dev/null/uno"}, [], "UNO_DATA_DIR: cannot create"),
    ],
)
def test_a_bad_setting_stops_it_with_the_cause(tmp_path, variables, arguments, message):
    done = Site(tmp_path, **variables).command("serve", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert "secret" not in done.stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = Site(tmp_path).command("serve", "--port", str(port))
    assert done.returncode == 1
    assert f"127.0.0.1:{port}: Address already in use" in done.stderr


def test_commands_that_start_together_on_sqlite_migrate_in_turn(tmp_path):
    with Site(tmp_path) as site:
        commands = [site.start("unosite", "token", "--create", name) for name in ("Ana", "Bia", "Caio")]
        assert [command.wait(90) for command in commands] == [0, 0, 0], site.log
