from datetime import date

from django.urls import path, register_converter

from games.solo.views import choices, ladder, puzzles


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date | str) -> str:
        return str(value)


register_converter(DayConverter, "day")

urlpatterns = [
    path("puzzle/", puzzles.puzzle, name="todays_puzzle"),
    path("puzzles/", puzzles.past_puzzles, name="past_puzzles"),
    path("puzzles/<day:day>/", puzzles.puzzle, name="puzzle"),
    path("rivals/", ladder.rivals, name="rivals"),
    path("rivals/<slug:rival>/", ladder.challenge, name="challenge_rival"),
    path("games/<int:game_id>/choices/<int:number>/", choices.choice, name="choice"),
]
