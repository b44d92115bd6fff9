from typing import TYPE_CHECKING, Literal

from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from games.accounts.faces import ANIMALS, COLORS, Face
from games.accounts.models import User
from games.engine import formats
from games.engine.formats import Request
from games.engine.formats.requests import Someone, example
from games.profiles import services
from games.tables.queries import awaiting
from games.web.api import ApiRequest, answers
from games.web.guards import user_named

router = Router(tags=["The caller"])


class Me(TypedDict):
    name: str
    avatar: str
    avatar_color: str
    name_only: bool  # the account has neither a password nor a confirmed email
    must_rename: bool  # a moderator has asked for a new name
    large_print: bool  # the site's pages show them large cards and text
    telegram: bool  # the account is linked, and has not blocked the bot
    awaited_in: list[int]  # games, the most urgent first
    blocked: list[str]
    vacation_until: str | None
    vacation_days_left: int


class NewVacation(Request):
    model_config = example(days=1)

    days: int = Field(ge=1)


if TYPE_CHECKING:
    Animal = str
    Tint = str
else:
    Animal, Tint = Literal[tuple(ANIMALS)], Literal[tuple(COLORS)]


class NewFace(formats.Request):
    model_config = example(avatar="onca", avatar_color="lime")

    avatar: Animal | None = None
    avatar_color: Tint | None = None


class Preferences(Request):
    model_config = example(large_print=True)

    large_print: bool | None = None


@router.get("/me", response=answers(Me))
def me(request: ApiRequest) -> Me:
    """`awaited_in` has the games that wait for the caller, the most urgent first."""
    user = User.objects.get(pk=request.auth.pk)  # afresh, as the routes below answer with what they changed
    return {
        "name": user.username,
        "avatar": user.face.avatar,
        "avatar_color": user.face.avatar_color,
        "name_only": user.name_only,
        "must_rename": user.must_rename,
        "large_print": user.large_print,
        "telegram": user.telegram_links.filter(has_blocked=False).exists(),
        "awaited_in": awaiting(user),
        "blocked": sorted(user.blocked_names),
        "vacation_until": user.vacation_until.isoformat() if user.vacation_until and user.is_on_vacation else None,
        "vacation_days_left": user.vacation_days_left(),
    }


@router.post("/me/name", response=answers(Me))
def rename(request: ApiRequest, body: Someone) -> Me:
    """Once a month. The former name stays reserved, and still finds the caller wherever a call takes a name."""
    services.rename(request.auth, body.name)
    return me(request)


@router.post("/me/face", response=answers(Me))
def choose_face(request: ApiRequest, body: NewFace) -> Me:
    """An animal and a colour. A key that is left out stays as it is."""
    face = request.auth.face
    services.choose_face(request.auth, Face(body.avatar or face.avatar, body.avatar_color or face.avatar_color))
    return me(request)


@router.post("/me/preferences", response=answers(Me))
def set_preferences(request: ApiRequest, body: Preferences) -> Me:
    """A key that is left out stays as it is."""
    if body.large_print is not None:
        services.set_large_print(request.auth, on=body.large_print)
    return me(request)


@router.post("/me/vacation", response=answers(Me))
def take_vacation(request: ApiRequest, body: NewVacation) -> Me:
    """Stops the caller's clock in every `days` game."""
    services.take_vacation(request.auth, body.days)
    return me(request)


@router.delete("/me/vacation", response=answers(Me))
def end_vacation(request: ApiRequest) -> Me:
    """The days that have not begun are given back."""
    services.end_vacation(request.auth)
    return me(request)


@router.put("/me/blocked/{name}", response=answers(Me))
def block(request: ApiRequest, name: str) -> Me:
    """Hides their chat, and keeps them from inviting the caller or joining the caller's tables."""
    services.block(request.auth, user_named(name))
    return me(request)


@router.delete("/me/blocked/{name}", response=answers(Me))
def unblock(request: ApiRequest, name: str) -> Me:
    services.unblock(request.auth, user_named(name))
    return me(request)
