"""A small model of each seat's chance to win, and the advice that follows from it. `docs/review.md` measures both."""
