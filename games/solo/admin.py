from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.moderation.admin.base import ForModerators, ListedFiltersAdmin, ReadOnly
from games.solo.models import Puzzle, puzzle_day


@admin.register(Puzzle)
class PuzzleAdmin(ForModerators, ReadOnly, ListedFiltersAdmin):
    list_display = ["day", "tried", "solved"]
    fields = ["day", "tried", "solved"]
    ordering = ["-day"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Puzzle]:
        so_far = Puzzle.objects.filter(day__lte=puzzle_day())
        return so_far.annotate(tried_by=Count("attempts"), solved_by=Count("attempts__solved_at"))

    @admin.display(description=_("Players who tried it"))
    def tried(self, puzzle: Puzzle) -> int:
        return int(vars(puzzle)["tried_by"])

    @admin.display(description=_("Players who solved it"))
    def solved(self, puzzle: Puzzle) -> int:
        return int(vars(puzzle)["solved_by"])
