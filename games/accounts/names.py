"""What a name may hold, and when two names are one."""

import re
import unicodedata

import disarm
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.engine import bots

SIGNS = " _.@+-'’·・"  # the last two are for Catalan and Japanese
JOINERS = "\u200c\u200d"  # which Persian and Sinhala are spelled with
VIRAMAS = "\u0ccd\u0d4d"  # Kannada and Malayalam may end a word with one and a joiner
MAX_MARKS_ON_A_LETTER = 4  # as in Burmese; more only pile up over the lines around

# A name may not have one of these as a word, in English or in Portuguese.
STAFF_WORDS = (
    *("adm", "admin", "admins", "administrator", "administrador", "administradora", "administração"),
    *("moderator", "moderators", "moderation", "moderador", "moderadora", "moderadores", "moderação"),
    *("staff", "superuser", "sysadmin", "support", "suporte"),
)
# Nor begin or end with one of these.
STAFF_STEMS = ("admin", "moderator", "moderador")
# These are ordinary words within a longer name.
STAFF_NAMES = ("mod", "mods", "root", "system", "sistema", "equipe", "official", "oficial", "uno")

RESERVED = (*settings.RESERVED_NAMES, *bots.NAMES)


def tidy(name: str) -> str:
    """As it is stored, whatever spaces and forms of a letter were typed."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def fold(name: str) -> str:
    """Names that differ only by case, accents, doubled spaces or the kind of apostrophe are one name."""
    return _unaccented(unicodedata.normalize("NFKD", " ".join(name.split())).casefold()).replace("’", "'")


def is_reserved(name: str) -> bool:
    return fold(name) in map(fold, RESERVED)


def validate_characters(name: str) -> None:
    """Django's own check has no room for an apostrophe, or for the vowel signs of Hindi and Thai."""
    for character in name:
        if not (character.isalnum() or _is_mark(character) or character in SIGNS + JOINERS):
            raise ValidationError(_("A name can have only letters, digits, spaces and ' _ . + or -."), "invalid")


def is_legible(name: str) -> bool:
    """It has a letter or a digit, nothing invisible, and no heap of marks."""
    spelled = re.sub(f"(?<=[^\0-\u05ff])[{JOINERS}](?=[^\0-\u05ff])|(?<=[{VIRAMAS}])[{JOINERS}]", "", name)
    shape = "".join("m" if _is_mark(each) else "a" if each.isalnum() else "-" for each in spelled)
    return (
        "a" in shape
        and not re.search(f"(^|-)m|m{{{MAX_MARKS_ON_A_LETTER + 1}}}", shape)
        and all(disarm.skeleton_key(character) for character in spelled.replace(" ", ""))
    )


def look_key(name: str) -> str:
    """Names that look alike share it, by Unicode's table of confusables. So do Iara and Lara: see `look_alike`."""
    return fold(disarm.skeleton_key(_in_latin(name), digit_policy="tr39")).replace("i", "l").replace("rn", "m")


def look_keys(name: str) -> set[str]:
    """Case does not make another name, and some letters have their double in one case only."""
    return {look_key(cased) for cased in (name, name.lower(), name.title(), name.upper())}


def letter_keys(name: str) -> set[str]:
    """For a name that a moderator has taken away, which spaces, signs and digits do not make another."""
    return look_keys("".join(filter(str.isalpha, name)) or name)


def look_alike(one: str, other: str) -> bool:
    """A capital I passes for a small l, but neither passes for the other's second case."""
    strokes = zip(*(re.findall("[iIlL1]", _in_latin(name)) for name in (one, other)), strict=False)
    return look_key(other) in look_keys(one) and all(a.lower() == b.lower() or {a, b} <= set("Il1") for a, b in strokes)


def looks_like_staff(name: str) -> bool:
    """Digits and signs disguise nothing: `Admin2`, `adm1n`, `a.d.m.i.n` and `UnoAdmin` all do."""
    latin = _in_latin(name)
    words = [*re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", latin), *re.split(r"[\W_]+", latin)]
    whole = {look_key(re.sub(noise, "", latin)) for noise in (r"[\W_]", r"[\W_\d]")}
    whole |= {key.removeprefix("uno").removesuffix("uno") for key in whole}
    stems = tuple(map(look_key, STAFF_STEMS))
    return bool(
        {*whole, *map(look_key, words)} & set(map(look_key, STAFF_WORDS))
        or whole & set(map(look_key, STAFF_NAMES))
        or any(key.startswith(stems) or key.endswith(stems) for key in whole)
    )


def _in_latin(name: str) -> str:
    return disarm.normalize_confusables(_unaccented(name))


def _unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")
