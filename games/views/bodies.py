import asyncio
import string
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.http import JsonResponse

from games.refusals import Code, Refused

LONGEST_FORM = "/admin/site/thissite/"


def with_whole_body(application: Any) -> Any:
    """ASGI middleware. The application starts once the body is in, so that a slow client holds no thread.

    Django would check a body's size only after taking all of it in. It would also cancel a write whose client has gone,
    as with a second tap on a button: the view would have its effect, but with no login saved and no answer kept.
    """

    async def reading(scope: dict[str, Any], receive: Any, send: Any) -> None:
        body = b""
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if scope["path"] == LONGEST_FORM else settings.MAX_BODY_BYTES
        message: dict[str, Any] = {"more_body": True}
        while message.get("more_body"):
            message = await receive()
            if message["type"] != "http.request":
                return
            if len(body := body + message.get("body", b"")) > most:
                await _refuse(send)
                return
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Any:
            if unread:
                return unread.pop()
            return await (receive() if scope["method"] in ("GET", "HEAD") else asyncio.Future())

        await application(_fit_for_wsgi(scope, len(body)), receive_again, send)

    return reading


def _fit_for_wsgi(scope: dict[str, Any], length: int) -> dict[str, Any]:
    """WSGI reads no body without a length, takes only ASCII in a query, and cannot tell `_` from `-` in a header."""
    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length" and b"_" not in name]
    query = quote(scope["query_string"], safe=string.punctuation).encode()
    return {**scope, "headers": [*headers, (b"content-length", b"%d" % length)], "query_string": query}


async def _refuse(send: Any) -> None:
    refusal = Refused(Code.TOO_LARGE)
    body = JsonResponse(refusal.as_json()).content
    headers = [(b"content-type", b"application/json"), (b"content-length", str(len(body)).encode())]
    await send({"type": "http.response.start", "status": int(refusal.status), "headers": headers})
    await send({"type": "http.response.body", "body": body})
