"""Whether a mail server's refusal proves a mailbox bad, by RFC 5321's reply codes and RFC 3463's finer ones."""

import re
import smtplib
from typing import NamedTuple

from django.conf import settings

# 552 is not among them, since RFC 5321 has it taken for 452.
BAD_MAILBOX = (501, 550, 551, 553, 556)
# No such mailbox or domain, a malformed address, a mailbox that has moved, and a domain that takes no mail.
FINER_BAD_MAILBOX = re.compile(r"#?5\.1\.(1|2|3|6|10)(?![.\d])")
# Many servers give no finer code, or one that they also use for spam and for rates.
SAYS_BAD_MAILBOX = re.compile(
    r"(no such|unknown|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient) (is )?(unknown|not found|does not exist|disabled)"
    r"|^5\.2\.1 .*\b(disabled|inactive)",
    re.IGNORECASE,
)
# Servers use the same codes and words when it is the site's own address or login that they do not know.
ABOUT_THE_SITE = re.compile(r"sender|\bfrom\b|auth|log ?in|quota|limit", re.IGNORECASE)


class Reply(NamedTuple):
    text: str  # the server's own words, without the address
    is_the_mailboxs: bool  # otherwise it may pass, or it is the site's fault and its host can mend it


def reply_in(error: smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException, address: str) -> Reply:
    [(code, said)] = (
        error.recipients.values()
        if isinstance(error, smtplib.SMTPRecipientsRefused)
        else [(error.smtp_code, error.smtp_error)]
    )
    words = said.decode(errors="replace") if isinstance(said, bytes) else said
    words = " ".join(re.sub(re.escape(address), "[address]", words, flags=re.IGNORECASE).split())
    return Reply(f"{code} {words}", _blames_the_mailbox(error, code, words))


def _blames_the_mailbox(error: smtplib.SMTPException, code: int, words: str) -> bool:
    if code not in BAD_MAILBOX or ABOUT_THE_SITE.search(words) or settings.SERVER_EMAIL.lower() in words.lower():
        return False
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return bool(FINER_BAD_MAILBOX.match(words) or SAYS_BAD_MAILBOX.search(words))
    return isinstance(error, smtplib.SMTPDataError) and bool(FINER_BAD_MAILBOX.match(words))
