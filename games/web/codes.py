"""Short codes, which people read from a TV and type, or scan."""

from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # with no vowel they spell no word, and none passes for a digit
CODE_LENGTH = 6


def in_letters(random: bytes) -> str:
    return "".join(LETTERS[byte % len(LETTERS)] for byte in random[:CODE_LENGTH])


@lru_cache(maxsize=64)
def qr_code(url: str) -> SafeString:
    """As SVG, black on white in either theme, since not every camera reads the reverse."""
    import segno  # here, so that a process which never makes one is spared its memory

    return mark_safe(
        segno.make(url, micro=False).svg_inline(omitsize=True, svgclass="qr", lineclass=None, light="#fff")
    )
