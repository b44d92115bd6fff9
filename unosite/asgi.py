import os
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.core.wsgi import get_wsgi_application

API_THREADS = 8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
pages: Any = get_asgi_application()
# Under ASGI Django starts a thread for each request, and a burst of them fight over Python's lock and the database's
# pool. Pages need that, as some wait long for a password's hash. Calls of the API are short, and queue for a few.
api: Any = WSGIMiddleware(cast(Any, get_wsgi_application()), workers=API_THREADS)

# These need the models, which the lines above load.
from games.site.background import with_background  # noqa: E402
from games.urls import socket_patterns  # noqa: E402
from games.web.middleware import with_whole_body  # noqa: E402
from games.web.sockets import with_user  # noqa: E402


async def http(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await (api if scope["path"].startswith("/api/") else pages)(scope, receive, send)


by_protocol = {"http": with_whole_body(http), "websocket": with_user(URLRouter(socket_patterns))}
application = with_background(ProtocolTypeRouter(by_protocol))
