import logging
import re

# A seed, an API token, a card, or the secret part of a link, a bot's address or a webhook's.
SECRETS = re.compile(
    r"\b[0-9a-f]{64}\b|\buno_[\w-]{43}|\b(?:red|yellow|green|blue)-(?:\d|skip|reverse|draw2)\b|\bwild(?:-draw4)?\b"
    r"|(?<=/u/)[^/\s]+|(?<=/join/)[^/\s]+|(?<=/back/)[^/\s]+|(?<=/key/)[^/\s]+|(?<=/confirm-email/)[^/\s]+"
    r"|(?<=/first-start/)[^/\s]+|(?<=/from-telegram/)[^/\s]+|(?<=/bot)\d+(?::|%3A)[\w-]+|(?<=/webhooks/)\d+/[\w-]+"
)


class Redacting(logging.Formatter):
    """We log no secret on purpose, but a database error can quote a whole row."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("[hidden]", super().format(record))


class NameTheSiteUrl(logging.Filter):
    """Django's own advice names ALLOWED_HOSTS, which a host of this site cannot set."""

    def filter(self, record: logging.LogRecord) -> bool:
        refused = re.split(" You may need| If that is", record.getMessage())[0]  # each `django.setup` adds this filter
        record.msg, record.args = "%s If that is this site's address, set UNO_SITE_URL to it.", (refused,)
        record.exc_info = None
        return True
