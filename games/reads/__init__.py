"""Who may open what, and what they find there. Nothing here writes."""
