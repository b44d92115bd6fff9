from django.conf import settings
from django.http import HttpRequest


def has_mail_server() -> bool:
    """Without one, mail is only printed in the server's log."""
    return not settings.EMAIL_BACKEND.endswith(".console.EmailBackend")


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_mail_server": has_mail_server}
