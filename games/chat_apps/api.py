from django.urls import reverse
from django.utils import timezone
from ninja import Router, Status
from typing_extensions import TypedDict

from games.chat_apps import bulletins, group_chats
from games.chat_apps.models import GroupChat
from games.chat_apps.telegram import codes
from games.groups import queries as groups
from games.web.api import ApiRequest, answers
from games.web.links import link_to

router = Router(tags=["Chat apps"])


class Bulletin(TypedDict):
    text: str


class LinkToTheBot(TypedDict):
    url: str


@router.get("/groups/{int:id}/bulletin", response=answers(Bulletin))
def bulletin(request: ApiRequest, id: int) -> Bulletin:
    """Today's message for the group's chat, in plain text. Reading it changes nothing."""
    group = groups.visit(request.auth, id).group
    url = link_to(request, reverse("group_invitation", args=[group.invite]))
    with timezone.override(request.auth.time_zone or None):
        return {"text": bulletins.to_share(group, request.auth, url).text()}


@router.post("/groups/{int:id}/bulletin", response=answers(Bulletin))
def share_bulletin(request: ApiRequest, id: int) -> Bulletin:
    """The same, for a caller who passes it on. From half an hour later, the next has only the newer results."""
    written = bulletin(request, id)
    bulletins.note_shared(groups.visit(request.auth, id).group)
    return written


@router.post("/me/telegram", response=answers(LinkToTheBot))
def link_telegram(request: ApiRequest) -> LinkToTheBot:
    """Open `url` in Telegram within 10 minutes. A link that is made this way carries notifications and nothing more."""
    return {"url": codes.link_for(request.auth, is_a_way_in=False)}


@router.delete("/me/telegram", response=answers(None, 204))
def unlink_telegram(request: ApiRequest) -> Status[None]:
    codes.unlink(request.auth)
    return Status(204, None)


@router.post("/groups/{int:id}/telegram", response=answers(LinkToTheBot))
def add_the_bot(request: ApiRequest, id: int) -> LinkToTheBot:
    """Organisers only. Open `url` in Telegram within 10 minutes, and choose the chat."""
    return {"url": codes.group_link_for(request.auth, id)}


@router.delete("/groups/{int:id}/telegram", response=answers(None, 204))
def remove_the_bot(request: ApiRequest, id: int) -> Status[None]:
    """Organisers only."""
    group_chats.disconnect(request.auth, id, GroupChat.Service.TELEGRAM)
    return Status(204, None)
