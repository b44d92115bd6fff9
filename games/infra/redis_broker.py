"""Celery's broker on Redis."""

from contextlib import suppress
from typing import Any

from kombu.transport import redis as transport
from redis import ConnectionError, TimeoutError


class _QoS(transport.QoS):
    def restore_unacked(self, client: Any = None) -> None:
        """A worker that stops hands back its waiting tasks, and would print a traceback if Redis were away.

        They are only wakes, which the sweep makes up for.
        """
        if self.channel.connection.client:  # or that connection was lost earlier
            with suppress(ConnectionError, TimeoutError):
                super().restore_unacked(client)
        if self._delivered:
            self._delivered.clear()  # kombu asserts that none is left


class _Channel(transport.Channel):
    QoS = _QoS


class RedisBroker(transport.Transport):
    Channel = _Channel
