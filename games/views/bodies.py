import asyncio
from typing import Any

from django.conf import settings
from django.http import JsonResponse

from games.refusals import Code, Refused


def with_body_limit(application: Any) -> Any:
    """ASGI middleware. Django checks a body's size only after it has taken the whole of it in."""

    async def limited(scope: dict[str, Any], receive: Any, send: Any) -> None:
        room = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

        async def receive_within_limit() -> Any:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room >= 0:
                return message
            await _refuse(send)
            return {"type": "http.disconnect"}

        await application(scope, receive_within_limit, send)

    return limited


def finishing_writes(application: Any) -> Any:
    """ASGI middleware. Django cancels a request whose client has gone, which a second tap on a button does.

    The view would still have had its effect, but with no login saved and no answer kept for the second request.
    """

    async def finishing(scope: dict[str, Any], receive: Any, send: Any) -> None:
        is_whole = False

        async def receive_the_body() -> Any:
            nonlocal is_whole
            if is_whole:
                await asyncio.Future()  # Django cancels this wait once it has answered
            message = await receive()
            is_whole = message["type"] == "http.request" and not message.get("more_body")
            return message

        await application(scope, receive if scope["method"] in ("GET", "HEAD") else receive_the_body, send)

    return finishing


async def _refuse(send: Any) -> None:
    refusal = Refused(Code.TOO_LARGE)
    body = JsonResponse(refusal.as_json()).content
    headers = [(b"content-type", b"application/json"), (b"content-length", str(len(body)).encode())]
    await send({"type": "http.response.start", "status": int(refusal.status), "headers": headers})
    await send({"type": "http.response.body", "body": body})
