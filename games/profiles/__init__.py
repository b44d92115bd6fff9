"""What a player decides about their own account: preferences, vacation, blocks, name, data and closing."""
