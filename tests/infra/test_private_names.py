"""The private names of libraries that the site relies on. `pyproject.toml` bounds their versions."""

import asyncio
import subprocess
import sys

import pytest
from kombu import Connection

from games.web.sockets import UserSocket
from tests.support.services import Redis, needs


def test_a_consumer_still_sends_through_base_send():
    consumer, sent = UserSocket(), asyncio.Queue()
    consumer.base_send = sent.put
    asyncio.run(consumer.send_frame({}))
    assert sent.get_nowait() == {"type": "websocket.send", "text": "{}"}


A_WORKER_WITH_A_LONG_TASK = """
import time
from celery import Celery
from games.infra.celery import is_stopping

app = Celery(broker="memory://")

@app.task
def long_task():
    print("stopping at first:", is_stopping(), file=OUT, flush=True)
    give_up_at = time.monotonic() + 20
    while not is_stopping() and time.monotonic() < give_up_at:
        time.sleep(0.01)
    print("stopping at last:", is_stopping(), file=OUT, flush=True)

OUT = open(1, "w")
long_task.delay()
app.worker_main(["--quiet", "worker", "--pool=threads", "--without-mingle", "--without-gossip"])
"""


@pytest.mark.slow
def test_a_task_can_tell_that_its_worker_has_been_asked_to_stop():
    with subprocess.Popen(
        [sys.executable, "-c", A_WORKER_WITH_A_LONG_TASK], stdout=subprocess.PIPE, text=True
    ) as worker:
        try:
            assert worker.stdout.readline() == "stopping at first: False\n"
            worker.terminate()
            assert "stopping at last: True" in worker.communicate(timeout=30)[0]
        finally:
            worker.kill()


@pytest.mark.slow
def test_a_worker_that_stops_while_redis_is_away_gives_up_its_waiting_tasks_quietly():
    needs("redis-server", "Redis")
    with Redis() as redis, Connection(redis.url, transport="games.infra.redis_broker:RedisBroker") as broker:
        tasks = broker.SimpleQueue("tasks")
        tasks.put("wake")
        tasks.get(timeout=20)
        redis.crash()
        tasks.channel.qos.restore_unacked_once()
