"""Whose fault a mail server's refusal is, by RFC 5321's reply codes and RFC 3463's finer ones."""

import re
import smtplib
from typing import NamedTuple

MUST_LOG_IN = 530
# At RCPT. 552 is not among them, since RFC 5321 has it taken for 452.
BAD_MAILBOX = (501, 550, 551, 553, 556)
FINER_CODE = re.compile(r"\b5\.\d{1,3}\.\d{1,3}\b")
FINER_BAD_MAILBOX = re.compile(r"5\.1\.([0-6]|10)|5\.2\.[01]")
# For servers that give no finer code.
ABOUT_THE_SITE = re.compile(r"relay|auth|log ?in|sender|rcpthosts|blocked|blacklist|denied", re.IGNORECASE)


class Reply(NamedTuple):
    text: str  # the server's own words, without the address
    is_for_good: bool  # otherwise it may pass, or it is the site's fault and its host can mend it


def reply_in(error: smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException, address: str) -> Reply:
    at_rcpt = isinstance(error, smtplib.SMTPRecipientsRefused)
    [(code, said)] = (
        error.recipients.values()
        if isinstance(error, smtplib.SMTPRecipientsRefused)
        else [(error.smtp_code, error.smtp_error)]
    )
    words = said.decode(errors="replace") if isinstance(said, bytes) else said
    words = " ".join(re.sub(re.escape(address), "[address]", words, flags=re.IGNORECASE).split())
    if at_rcpt:
        return Reply(f"{code} {words}", _blames_the_address(code, words))
    return Reply(f"{code} {words}", isinstance(error, smtplib.SMTPDataError) and code >= 500 and code != MUST_LOG_IN)


def _blames_the_address(code: int, words: str) -> bool:
    if code not in BAD_MAILBOX or "sender" in words.lower():
        return False
    if finer := FINER_CODE.search(words):
        return bool(FINER_BAD_MAILBOX.fullmatch(finer[0]))
    return not ABOUT_THE_SITE.search(words)
