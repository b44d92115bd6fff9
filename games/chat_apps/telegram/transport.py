"""Telegram as a channel for notifications."""

from collections.abc import Collection
from datetime import timedelta

from games.accounts.models import User
from games.chat_apps.clients import sending, telegram
from games.chat_apps.messages import Message, Section
from games.chat_apps.models import Bot, TelegramLink
from games.notifications.base import Kind, Transport


class Telegram(Transport):
    channel, label = "telegram", "Telegram"
    delay = timedelta(seconds=5)  # until a forced move has had its chance
    joins_several = True

    def exists(self) -> bool:
        return bool(Bot.current().token)

    def reaches(self, user_ids: Collection[int]) -> Collection[int]:
        return set(TelegramLink.objects.filter(user__in=user_ids, has_blocked=False).values_list("user", flat=True))

    def send(self, user: User, notifications: list[Kind]) -> None:
        link = TelegramLink.objects.filter(user=user, has_blocked=False).first()
        if link is None:
            return
        in_its_chat = TelegramLink.objects.filter(chat_id=link.chat_id)
        whose = f"{user.username} · " if in_its_chat.count() > 1 else ""
        *others, last = letters = [each.letter() for each in notifications]
        message = Message([Section(f"{whose}{last.title}\n{last.about}", last.lines)], last.url)
        if others:
            title = str(notifications[0].title_of_several) % {"count": len(letters)}
            message = Message([Section(f"{whose}{title}", [f"\n{each.about}\n{each.url}" for each in letters])])
        try:
            telegram.send(link.chat_id, message)
        except sending.Gone:
            in_its_chat.update(has_blocked=True)
        except sending.Rejected:
            pass  # the admin shows why
