"""Reports, what moderators do about them, and the audit log. `docs/moderating.md` describes it."""
