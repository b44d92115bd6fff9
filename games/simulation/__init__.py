"""Bots play whole games on the rules and an imagined clock, with no database."""
