"""Australian and British spelling against American."""

import re
import tomllib
from functools import cache, lru_cache

from bedside.resources import CONFIG
from bedside.settings import Locale

_VERB_ENDINGS = ("e", "es", "ed", "ing", "ation", "ations")


def respell(word: str, locale: Locale) -> str:
    """The word or phrase as the locale spells it, with its capitals kept."""
    if word.isalpha():
        return _respell(word, locale == "en-US")
    return re.sub(r"[A-Za-z]+", lambda match: _respell(match[0], locale == "en-US"), word)


@lru_cache(maxsize=20_000)
def _respell(word: str, american: bool) -> str:
    words, parts, any_part = _rules(american)
    lower = word.lower()
    spelt = words.get(lower, lower)
    if any_part.search(lower):
        for pattern, part in parts:
            spelt = pattern.sub(part, spelt)
    if spelt == lower:
        return word
    if word.isupper():
        return spelt.upper()
    return spelt.capitalize() if word[0].isupper() else spelt


@cache
def _rules(american: bool) -> tuple[dict[str, str], list[tuple[re.Pattern[str], str]], re.Pattern[str]]:
    table = tomllib.loads((CONFIG / "vocabulary" / "spelling.toml").read_text("utf-8"))
    step = 1 if american else -1
    words: dict[str, str] = {}
    for pair in table["words"].split():
        old, new = pair.split("/")[::step]
        words.update(zip(_inflections(old), _inflections(new), strict=True))
    old_letter, new_letter = ("s", "z")[::step]
    for stem in table["verbs"].split():
        words.update({f"{stem}i{old_letter}{end}": f"{stem}i{new_letter}{end}" for end in _VERB_ENDINGS})
    parts = []
    for pair in table["parts"].split():
        old, new = pair.split("/")[::step]
        # The -emia of anaemia is British already, and those of academia and Bohemia are not blood.
        guard = "(?<!a)(?<!acad)(?<!boh)" if old == "emia" else ""
        parts.append((re.compile(guard + old), new.strip("^$")))
    return words, parts, re.compile("|".join(pattern.pattern for pattern, _ in parts))


def _inflections(word: str) -> tuple[str, ...]:
    stem = word.removesuffix("e")
    return word, word + "s", stem + "ed", stem + "ing"
