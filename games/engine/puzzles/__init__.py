"""Endgames with every card face up, found and proved by search through the real rules."""
