import gzip
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers
from servestatic.middleware import ServeStaticMiddleware


class CompressedStaticMiddleware(ServeStaticMiddleware):  # type: ignore[misc]
    """servestatic only sends files that `collectstatic` compressed beforehand, and we have no such step."""

    @staticmethod
    async def aserve(static_file: Any, request: HttpRequest) -> Any:
        response = await ServeStaticMiddleware.aserve(static_file, request)
        patch_vary_headers(response, ["Accept-Encoding"])
        if not _should_compress(request, response):
            return response
        body = gzip.compress(b"".join([chunk async for chunk in response]), compresslevel=6)
        headers = {**response.headers, "Content-Encoding": "gzip", "Content-Length": str(len(body))}
        return HttpResponse(body, headers=headers)


def _should_compress(request: HttpRequest, response: HttpResponseBase) -> bool:
    return (
        (request.method, response.status_code) == ("GET", 200)
        and "gzip" in request.headers.get("Accept-Encoding", "")
        and response.headers.get("Content-Type", "").startswith("text/")
    )
