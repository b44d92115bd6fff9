import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
pages = get_asgi_application()

# These need the models, which the line above loads.
from games.background import with_background  # noqa: E402
from games.consumers.base import with_user  # noqa: E402
from games.urls import socket_patterns  # noqa: E402
from games.views.bodies import finishing_writes, with_body_limit  # noqa: E402

by_protocol = {"http": with_body_limit(finishing_writes(pages)), "websocket": with_user(URLRouter(socket_patterns))}
application = with_background(ProtocolTypeRouter(by_protocol))
