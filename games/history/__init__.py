"""Ended games: their pages and replays, ratings and the leaderboard. `docs/history.md` describes it."""
