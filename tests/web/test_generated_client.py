"""A client that a common tool generates from the schema has every call, and plays a game."""

import json
import subprocess
from importlib import import_module

import pytest

from tests.support import rigging
from tests.support.sites import BIN

pytestmark = pytest.mark.slow

A_SHORT_GAME = f"{13131:064x}"


def test_openapi_python_client(small_site, tmp_path, monkeypatch):
    ana, bia = small_site.players("Ana", "Bia")
    schema = ana.get("/openapi.json")
    (tmp_path / "openapi.json").write_text(json.dumps(schema))
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    options = ["--path", "openapi.json", "--config", "config.json", "--meta", "none", "--fail-on-warning"]
    made = subprocess.run(
        [BIN / "openapi-python-client", "generate", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert made.returncode == 0, made.stdout + made.stderr

    modules = {file.stem: file.parent.name for file in tmp_path.glob("uno_client/api/*/[a-z]*.py")}
    assert set(modules) == {call["operationId"] for calls in schema["paths"].values() for call in calls.values()}
    monkeypatch.syspath_prepend(tmp_path)
    models = import_module("uno_client.models")
    host, guest = clients = [
        import_module("uno_client").AuthenticatedClient(small_site.url, player.token, httpx_args={"trust_env": False})
        for player in (ana, bia)
    ]

    def call(name, client, *path, **body):
        answer = import_module(f"uno_client.api.{modules[name]}.{name}").sync(*path, client=client, **body)
        assert not isinstance(answer, models.Refusal), answer
        return answer

    table = call("open_table", host, body=models.NewTable(seats=3, public=False, cut_seconds=0))
    call("join", guest, table.id, body=models.Joining(invite=table.invite))
    call("remove", host, table.id, body=models.Someone(call("add_bot", host, table.id).players[2].name))
    assert call("set_orders", host, table.id, body=models.SentOrders(cut=True)).orders.cut
    view = call("start", host, table.id)
    small_site.inside(rigging.deal_again, table.id, A_SHORT_GAME)
    while view.status == "playing":
        for client in clients:
            if legal := (view := call("view", client, table.id)).legal:
                view = call(
                    "move", client, table.id, body=models.SentMove.from_dict({**legal[0].to_dict(), "uno": True})
                )
    assert view.players[view.winner].cards == 0
