"""What happens to a table that is already locked. Actions and deadlines are both made of these."""
