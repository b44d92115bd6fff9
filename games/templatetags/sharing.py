from urllib.parse import quote

from django import template

register = template.Library()


@register.filter
def whatsapp_link(message: str) -> str:
    """Not `wa.me`, whose redirect garbles emoji."""
    return f"https://api.whatsapp.com/send?text={quote(message, safe='')}"
