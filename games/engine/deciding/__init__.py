"""Deciding what a move, a message or a timer does to a table. It reads no clock and does no I/O.

table = Table(state, now)  # a working copy
commands.move(table, user_id, sent)  # or any other step, which may raise `Refused`
change = finish(table)  # the new state, and what is to be stored and announced with it
"""
