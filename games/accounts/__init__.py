"""Who someone is, and the ways of logging in. `docs/accounts.md` describes it."""
