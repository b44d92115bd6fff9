from typing import TYPE_CHECKING, Literal

from ninja import Router, Status

from games.actions import attendance, naming, protection
from games.api.routing import Request, answers
from games.deciding.checks import seat_of
from games.formats import shapes
from games.formats.answers import Me
from games.formats.requests import NewReport, NewVacation, Someone, example
from games.reads import lists
from games.reads.access import game_to_watch, user_named
from games.refusals import Code, Refused
from unosite.accounts.faces import ANIMALS, COLORS, Face
from unosite.accounts.models import User

router = Router(tags=["The caller"])

if TYPE_CHECKING:
    Animal = str
    Tint = str
else:
    Animal, Tint = Literal[tuple(ANIMALS)], Literal[tuple(COLORS)]


class NewFace(shapes.Request):
    model_config = example(avatar="onca", avatar_color="lime")

    avatar: Animal | None = None
    avatar_color: Tint | None = None


@router.get("/me", response=answers(Me))
def me(request: Request) -> Me:
    """`awaited_in` has the games that wait for the caller, the most urgent first."""
    user = User.objects.get(pk=request.auth.pk)  # afresh, as the routes below answer with what they changed
    return {
        "name": user.username,
        "avatar": user.face.avatar,
        "avatar_color": user.face.avatar_color,
        "name_only": user.name_only,
        "must_rename": user.must_rename,
        "awaited_in": lists.awaiting(user),
        "blocked": sorted(user.blocked_names),
        "vacation_until": user.vacation_until.isoformat() if user.vacation_until and user.is_on_vacation else None,
        "vacation_days_left": user.vacation_days_left(),
    }


@router.post("/me/name", response=answers(Me))
def rename(request: Request, body: Someone) -> Me:
    """Once a month. The former name stays reserved, and still finds the caller wherever a call takes a name."""
    naming.rename(request.auth, body.name)
    return me(request)


@router.post("/me/face", response=answers(Me))
def choose_face(request: Request, body: NewFace) -> Me:
    """An animal and a colour. A key that is left out stays as it is."""
    face = request.auth.face
    naming.choose_face(request.auth, Face(body.avatar or face.avatar, body.avatar_color or face.avatar_color))
    return me(request)


@router.get("/me/played-with", response=answers(list[str]))
def played_with(request: Request) -> list[str]:
    """The names of the people in the caller's last 50 games whom they could invite, the latest first."""
    return [user.username for user in lists.played_with(request.auth)]


@router.post("/me/vacation", response=answers(Me))
def take_vacation(request: Request, body: NewVacation) -> Me:
    """Stops the caller's clock in every `days` game."""
    attendance.take_vacation(request.auth, body.days)
    return me(request)


@router.delete("/me/vacation", response=answers(Me))
def end_vacation(request: Request) -> Me:
    """The days that have not begun are given back."""
    attendance.end_vacation(request.auth)
    return me(request)


@router.put("/me/blocked/{name}", response=answers(Me))
def block(request: Request, name: str) -> Me:
    """Hides their chat, and keeps them from inviting the caller or joining the caller's tables."""
    protection.block(request.auth, user_named(name))
    return me(request)


@router.delete("/me/blocked/{name}", response=answers(Me))
def unblock(request: Request, name: str) -> Me:
    protection.unblock(request.auth, user_named(name))
    return me(request)


@router.post("/games/{int:id}/report", response=answers(None, 204))
def report(request: Request, id: int, body: NewReport) -> Status[None]:
    """Tells the moderators. Anyone who may watch a game may report it."""
    game, player, message = game_to_watch(request.auth, id), None, None
    if body.message is not None:
        message = game.messages.filter(number=body.message, hidden=False).first()
        if message is None:
            raise Refused(Code.NO_SUCH_MESSAGE)
        player = message.author
    elif body.player is not None:
        player = user_named(body.player)
        if player == request.auth or seat_of(player, game.players.all()) is None:
            raise Refused(Code.NOT_AT_TABLE, name=player.username)
    protection.report(request.auth, game, body.reason, player, message)
    return Status(204, None)
