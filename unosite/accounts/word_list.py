"""The words that a host keeps out of chat and of names. Only whole words count, so none hides in an innocent one."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import disarm

from unosite.accounts.names import fold

DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


class WordList(NamedTuple):
    entries: dict[str, str]  # as the host wrote each, by its words

    @staticmethod
    @lru_cache(maxsize=2)
    def of(text: str) -> "WordList":
        """One entry on each line, or between commas. An entry may have several words."""
        written = (entry.strip() for entry in re.split(r"[\n,;]", text))
        return WordList({words: entry for entry in written if (words := _words(entry)).strip()})

    def found_in(self, text: str) -> str | None:
        """Letters of another alphabet that look the same disguise nothing, nor do digits for letters, nor spaces."""
        if not self.entries:
            return None
        in_latin = disarm.normalize_confusables(fold(text))
        readings = {_words(text), _words(in_latin), _words(re.sub(r"\w*[^\W\d]\w*", _without_digits, in_latin))}
        readings |= {re.sub(r"(?<= \w) (?=\w )", "", each) for each in readings}  # a run of single letters is one word
        return next((entry for words, entry in self.entries.items() if any(words in each for each in readings)), None)

    def found_in_name(self, name: str) -> str | None:
        """A name often runs its words together, each with a capital."""
        apart = "".join(
            f" {now}" if now.isupper() and last.islower() else now for last, now in zip(f" {name}", name, strict=False)
        )
        return self.found_in(name) or self.found_in(apart)


def _without_digits(word: re.Match[str]) -> str:
    return word[0].translate(DIGITS_AS_LETTERS)


def _words(text: str) -> str:
    """Its runs of letters, its numbers and its emoji, each between spaces."""
    visible = (letter for letter in fold(text) if unicodedata.category(letter) not in ("Cf", "Mn", "Sk"))
    runs = ("".join(run) for kind, run in groupby(visible, _kind) if kind)
    return f" {' '.join(runs)} "


def _kind(letter: str) -> object:
    category = unicodedata.category(letter)
    if category == "So":
        return object()  # so that each stands alone
    return {"L": "word", "M": "word", "N": "number"}.get(category[0])
