"""Everything before the deal: opening a table, seats, invitations, Play now and rematches."""
