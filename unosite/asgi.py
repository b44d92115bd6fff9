import os
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application

THREADS = 8
LISTS = ("/groups/", "/tournaments/", "/history/", "/players/", "/leaderboard/")
MAY_MAKE_A_REVIEW = ("/match/", "/review")
MAY_FIND_A_PUZZLE = "/api/v1/puzzles/"
BACKUP = "/admin/site/thissite/backup/"  # under ASGI, Django would read the whole file into memory


class Request(WSGIRequest):
    def close(self) -> None:
        """Its user and its messages refer back to it, so it would stay until a collection, which stops every table."""
        super().close()
        vars(self).clear()


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
any_request: Any = get_asgi_application()
# Under ASGI Django starts a thread for each request, which takes 8 ms, and a burst of them fight over Python's lock and
# the database's pool. Some requests need that, as they wait long for a password's hash or a mail server. The API's
# calls and the pages that are read most are short, and each kind queues for a few threads.
_wsgi = cast(Any, get_wsgi_application())
_wsgi.request_class = Request
api, games_pages, lists = (cast(Any, WSGIMiddleware(_wsgi, workers=THREADS)) for _ in range(3))

# These need the models, which the lines above load.
from games.site.background import with_background  # noqa: E402
from games.urls import socket_patterns  # noqa: E402
from games.web.middleware import with_whole_body  # noqa: E402
from games.web.sockets import with_user  # noqa: E402


def handler_for(method: str, path: str) -> Any:
    if path.endswith(MAY_MAKE_A_REVIEW) or path.startswith(MAY_FIND_A_PUZZLE):
        return any_request  # they wait their turn for seconds, and must not take a table's threads
    if path.startswith("/api/") or path == BACKUP:
        return api
    if method == "GET" and path.startswith("/games/"):
        return games_pages
    return lists if method == "GET" and (path == "/" or path.startswith(LISTS)) else any_request


async def http(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await handler_for(scope["method"], scope["path"])(scope, receive, send)


by_protocol = {"http": with_whole_body(http), "websocket": with_user(URLRouter(socket_patterns))}
application = with_background(ProtocolTypeRouter(by_protocol))
