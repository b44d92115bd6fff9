from django.conf import settings
from django.utils import timezone

from games.chat_apps import group_chats
from games.chat_apps.models import GroupChat
from games.chat_apps.telegram import polling
from games.infra.celery import PeriodicTask, app, do_each, is_stopping


@app.task(name="games.poll_telegram", base=PeriodicTask)
def poll_telegram() -> None:
    if not is_stopping():
        polling.poll()


@app.task(name="games.post_to_all_chats", base=PeriodicTask)
def post_to_all_chats() -> None:
    """Each service has a task of its own, so that a slow one holds up no other."""
    for service in set(GroupChat.objects.values_list("service", flat=True).distinct()):
        post_to_chats.apply_async((service,), expires=settings.BEAT_EXPIRES_SECONDS)


@app.task(name="games.post_to_chats", base=PeriodicTask)
def post_to_chats(service: str) -> None:
    def catch_up(chat_id: int) -> None:
        if not is_stopping():
            group_chats.catch_up(chat_id)

    do_each(catch_up, group_chats.behind(service, timezone.now()).order_by("failures").values_list("pk", flat=True))
