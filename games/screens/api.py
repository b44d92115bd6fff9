from typing import Annotated, Self

from ninja import Router, Status
from pydantic import Field, model_validator
from typing_extensions import TypedDict

from games.engine.formats import Storable
from games.engine.formats.requests import Once, example
from games.engine.refusals import Code, Refused
from games.screens import services
from games.screens.models import Pairing
from games.web import rate_limits
from games.web.api import ApiRequest, answers, taken_once

router = Router(tags=["TVs"])


class NewPairing(Once):
    model_config = example(code="KXTQPM", group=1)

    code: Annotated[str, Field(max_length=20), Storable] = Field(description="What the TV shows, at `/tv/`")
    group: int | None = Field(None, ge=1, description="One that the caller is in")
    game: int | None = Field(None, ge=1, description="One at which the caller sits")

    @model_validator(mode="after")
    def _shows_one_thing(self) -> Self:
        if (self.group is None) == (self.game is None):
            raise ValueError('it needs either "group" or "game"')
        return self


class PairedTv(TypedDict):
    id: int
    group: int | None
    game: int | None
    paired_by: str
    until: str


@router.post("/tvs", response=answers(PairedTv, 201))
def pair_tv(request: ApiRequest, body: NewPairing) -> Status[PairedTv]:
    with rate_limits.guessing(request):
        key = taken_once(
            request, body, lambda: services.pair(request.auth, body.code, group_id=body.group, game_id=body.game).pk
        )
        if (pairing := Pairing.objects.filter(pk=key).first()) is None:
            raise Refused(Code.NO_SUCH_CODE)  # it is a repeat, and that pairing has ended
    return Status(201, _as_json(pairing))


@router.get("/tvs", response=answers(list[PairedTv]))
def paired_tvs(request: ApiRequest) -> list[PairedTv]:
    """Those that the caller may stop: their own, their tables', and those of the groups that they organise."""
    return list(map(_as_json, services.endable_by(request.auth)))


@router.delete("/tvs/{int:id}", response=answers(None, 204))
def unpair_tv(request: ApiRequest, id: int) -> Status[None]:
    services.unpair(request.auth, id)
    return Status(204, None)


def _as_json(pairing: Pairing) -> PairedTv:
    return {
        "id": pairing.pk,
        "group": pairing.member.group_id if pairing.member and not pairing.game_id else None,
        "game": pairing.game_id,
        "paired_by": pairing.user.username,
        "until": pairing.until.isoformat(),
    }
