"""The puzzle's pages, which are open to visitors."""

import json
from datetime import date, timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from pydantic import ValidationError

from games.accounts.faces import face_of_a_bot, given_face
from games.accounts.models import User
from games.engine import bots, rules
from games.engine.formats import explain
from games.engine.formats.moves import postable
from games.engine.puzzles import search
from games.engine.puzzles.finding import SOLVER
from games.engine.refusals import Code, Refused
from games.solo import queries
from games.solo.boards import Board, Seating
from games.solo.models import Attempt, Puzzle, puzzle_day
from games.solo.services import attempts, puzzles
from games.solo.services.puzzles import Progress, SolversMoves
from games.solo.words import move_in_words
from games.web.guards import explains_refusals
from games.web.links import link_to, preview_links
from games.web.log_text import Narrator

THE_START = SolversMoves(moves=[])


@explains_refusals
def puzzle(request: HttpRequest, day: date | None = None) -> HttpResponse:
    """A button posts the solver's moves so far: as `line` with one more, or as `hint`."""
    shown, user = puzzles.puzzle_of(day or puzzle_day()), request.user
    sent = request.POST.get("line") or request.POST.get("hint")
    progress = _follow(request, shown, sent)
    hinted = "hint" in request.POST
    hint = progress.next_best if hinted else None
    if isinstance(user, User) and sent:
        with attempts.saving(user, shown) as attempt:
            attempts.note(attempt, progress, hinted=hinted)
    elif isinstance(user, User):
        attempt = attempts.attempt_of(user, shown)
    else:
        attempt = attempts.visitors_attempt(request.session, shown)
        if sent:
            attempts.note(attempt, progress, hinted=hinted)
            attempts.keep_for_a_visitor(request.session, attempt)
    seating, streak = _seating(shown), queries.streak_of(user) if isinstance(user, User) else None
    is_todays = shown.day == puzzle_day()
    context = {
        "puzzle": shown,
        "is_todays": is_todays,
        "progress": progress,
        "boards": _boards(progress, seating, with_the_way_there=not hinted),
        "line": _as_sent(progress.moves),
        "hinted": hinted,
        "hint": hint and move_in_words(hint, seating.names),
        "hinted_card": hint and hint.card,
        "hinted_way": hint and _as_sent([*progress.moves, hint]),
        "slip": progress.slip is not None and move_in_words(progress.moves[progress.slip], seating.names),
        "winner": progress.position.winner and seating.names[progress.position.winner],
        "attempt": attempt,
        "streak": streak,
        "shares_next": progress.status == "solved" or not progress.moves,
        "to_share": _to_share(attempt, streak.days if streak and is_todays else 0),
        "address": link_to(request, shown.get_absolute_url()),
        **preview_links(request),
    }
    return render(request, "solo/puzzle.html", context)


def _follow(request: HttpRequest, shown: Puzzle, sent: str | None) -> Progress:
    try:
        return puzzles.follow(shown, SolversMoves.model_validate_json(sent) if sent else THE_START)
    except ValidationError as invalid:
        messages.error(request, Refused(Code.MALFORMED, cause=explain(invalid.errors())).message)
    except Refused as refused:
        messages.error(request, refused.message)
    return puzzles.follow(shown, THE_START)


def _seating(shown: Puzzle) -> Seating:
    first = shown.day.toordinal()
    rivals = [bots.NAMES[(first + 3 * seat) % len(bots.NAMES)] for seat in range(1, len(shown.layout["hands"]))]
    return Seating([_("You"), *rivals], [given_face(0), *map(face_of_a_bot, rivals)])


def _as_sent(moves: list[rules.Move]) -> str:
    return json.dumps({"moves": list(map(postable, moves))}, separators=(",", ":"))


def _boards(progress: Progress, seating: Seating, *, with_the_way_there: bool) -> list[Board]:
    """One for each move since the solver's last, which the page shows in turn. Only the last can be played on."""
    narrator = Narrator(seating.names, SOLVER)
    frames = [(step.position, " ".join(narrator.tell(step.events))) for step in progress.latest]
    frames = frames[0 if with_the_way_there else -1 :] or [(progress.position, _("Your turn"))]
    return [
        seating.board(
            rules.see(position, SOLVER),
            search.moves_of(position) if position is progress.position else (),
            lambda move: _as_sent([*progress.moves, move]),
            position,
            words,
        )
        for position, words in frames
    ]


def _to_share(attempt: Attempt, streak: int) -> str:
    title = _("UNO puzzle, %(day)s") % {"day": date_format(attempt.puzzle.day, "MONTH_DAY_FORMAT")}
    return f"{title}: {attempt.marks}{f' 🔥{streak}' if streak > 1 else ''}"


@explains_refusals
def past_puzzles(request: HttpRequest) -> HttpResponse:
    today, user = puzzle_day(), request.user
    days = [today - timedelta(days=age) for age in range(puzzles.DAYS_TO_PRACTISE)]
    tried = Attempt.objects.filter(user=user.pk, puzzle__day__in=days).select_related("puzzle") if user.pk else ()
    by_day = {attempt.puzzle.day: attempt for attempt in tried}
    return render(request, "solo/past_puzzles.html", {"days": [(day, by_day.get(day)) for day in days]})
