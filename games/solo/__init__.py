"""Reasons to play alone: the daily puzzle, the ladder of rivals, and the review of a game."""
