from django import template

from games.models.names import Named

register = template.Library()
register.filter(Named.name_for)
register.filter(Named.typed_name_for)
