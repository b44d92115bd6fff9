from importlib.metadata import version
from typing import cast

from ninja import Router
from typing_extensions import TypedDict

from games.accounts.site_settings import SiteSettings
from games.engine.formats.requests import ChatMode
from games.web.api import ApiRequest, answers

router = Router(tags=["The site"])


class Site(TypedDict):
    name: str
    contact: str | None
    announcement: str | None
    open_signup: bool
    chat_mode: ChatMode
    version: str


@router.get("/site", response=answers(Site))
def site(request: ApiRequest) -> Site:
    """What its host has chosen, and the version that it runs."""
    chosen = SiteSettings.current()
    return {
        "name": str(chosen),
        "contact": chosen.contact or None,
        "announcement": chosen.announcement_today or None,
        "open_signup": chosen.open_signup,
        "chat_mode": cast(ChatMode, chosen.chat_mode),
        "version": version("unosite"),
    }
