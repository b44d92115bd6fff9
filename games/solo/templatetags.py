"""Puzzles, rivals and reviews on the pages of the features below them."""

from django import template

from games.solo import queries, summaries, trends

register = template.Library()

register.simple_tag(queries.streak_of)
register.simple_tag(queries.solvers_in)
register.simple_tag(queries.ladder_of)
register.inclusion_tag("solo/parts/review.html")(summaries.review_for)
register.inclusion_tag("solo/parts/trends.html")(trends.trends_of)
