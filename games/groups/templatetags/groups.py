from django import template

from games.groups import reads

register = template.Library()

register.simple_tag(reads.groups_of)
