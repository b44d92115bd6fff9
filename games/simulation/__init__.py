"""Bots play whole games through the site's own deciding code, on an imagined clock, with no database."""
