import unicodedata

from django.conf import settings


def fold(name: str) -> str:
    """Names that differ only by case or accents are one name."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name.strip()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_reserved(name: str) -> bool:
    return fold(name) in map(fold, settings.RESERVED_NAMES)
