import logging
import threading
from concurrent.futures import Future

from django.conf import settings
from django.core.mail import EmailMessage
from django.http import HttpRequest

logger = logging.getLogger(__name__)


def has_mail_server() -> bool:
    """Without one, mail is only printed in the server's log."""
    mailers = getattr(settings, "MAILERS", None)
    backend = mailers["default"]["BACKEND"] if mailers else settings.EMAIL_BACKEND
    return not backend.endswith(".console.EmailBackend")


def context(request: HttpRequest) -> dict[str, object]:
    return {"has_mail_server": has_mail_server}


def start_sending(message: EmailMessage) -> Future[bool]:
    """On a thread of its own, so that a slow server holds no page. The future says whether the server took it."""
    taken: Future[bool] = Future()

    def send() -> None:
        try:
            message.send()
        except Exception as error:
            logger.error("Cannot send mail through EMAIL_URL: %s", error, exc_info=not isinstance(error, OSError))
            taken.set_result(False)
        else:
            taken.set_result(True)

    threading.Thread(target=send, name="mail", daemon=True).start()
    return taken
