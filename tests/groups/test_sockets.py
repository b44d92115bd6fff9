import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.groups import Circle


def test_a_removed_member_loses_the_socket_that_watches(site):
    ana, bia, caio = site.players("Ana", "Bia", "Caio")
    group = Circle(ana, bia, caio, table={"turn_seconds": 600})
    group.post("members", caio, **{"in": False})
    group.deal()
    caio.game_id = ana.game_id
    with caio.socket() as socket:
        socket.view()
        bia.post("chat", text="oi")
        assert socket.view(lambda view: view["chat"])["hand"] == []
        group.post("remove", name=caio.name)
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.next()
