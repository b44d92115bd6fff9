import json

from games.models import Notice
from games.notices.letters import write
from unosite.accounts import subscriptions
from unosite.accounts.models import User

LINES_IN_A_PUSH = 3


def send(user: User, notices: list[Notice]) -> None:
    """To each of the user's devices. Raises OSError if any is worth trying again."""
    devices = list(user.subscriptions.all())
    if not devices:
        return
    [notice] = notices
    letter = write(notice)
    payload = {
        "title": letter.title,
        "body": "\n".join([letter.table, *letter.lines[-LINES_IN_A_PUSH:]]),
        "url": letter.url,
        # A device shows one notification for a tag, so a retry or a newer notice replaces the last.
        "tag": f"game-{notice.game_id}",
    }
    failure = None
    for device in devices:
        try:
            subscriptions.send(device, json.dumps(payload, ensure_ascii=False))
        except OSError as error:
            failure = error
    if failure:
        raise failure
