"""A puzzle that is known. The skips win, one at a time, and then the pair: any other card lets the rival go out."""

LAYOUT = {
    "hands": [["red-1", "red-1", "red-skip", "red-skip"], ["blue-1", "blue-1"]],
    "draw": ["green-4", "green-6"],
    "discard": ["red-5"],
    "turn": 0,
    "direction": 1,
    "color": "red",
}
WRONG = {"do": "play", "card": "red-1", "count": 2}
SOLUTION = [{"do": "play", "card": "red-skip"}, {"do": "play", "card": "red-skip"}, WRONG]


def set_puzzle(days_ago=0):
    from datetime import timedelta

    from games.solo.models import Puzzle, puzzle_day

    day = puzzle_day() - timedelta(days=days_ago)
    Puzzle.objects.update_or_create(day=day, defaults={"layout": LAYOUT, "theme": "skip"})
    return day.isoformat()
