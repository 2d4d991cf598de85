"""Cuts typed or recognised text into words and numbers, with the pause before each."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from bedside.language.numbers import Number, find_numbers
from bedside.language.units import unit_after


@cache
def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NUMBER = "#"
Pause = Literal["", ",", ".", "?"]

_SMALL_NUMBER = "(?:zero|nought|one|two|three|four|five|six|seven|eight|nine)"
# Names that hold a number, and letters typed against one. Each is a word, and no part of a number.
_NAMES_WITH_NUMBERS = {
    "spo2": r"s[ .]?[pa][ .-]?(?:o|oh|0)[ .-]?(?:2|two|₂)\b",
    "fio2": r"f[ .]?i[ .-]?(?:o|oh|0)[ .-]?(?:2|two|₂)\b",
    "o2": r"(?<!one )(?<!two )o[ -]?(?:two|2|₂)\b(?! hundred)",
    "news2": r"news[ -]?(?:2|two)(?= (?:score|is|of|was|[0-9]))",
    "gravida": rf"g ?(?:1?[0-9]|{_SMALL_NUMBER}),? ?p(?:[0-9]{{1,4}}| [0-9]| {_SMALL_NUMBER})\b",
    # After any other "level" comes a label, and "one twenty" would be two numbers.
    "level": r"(?:(?<=sugar )|(?<=glucose )|(?<=oxygen ))level\b",
    "glued": r"(?:q|t|p|r|sats?|bsl|pulse|pain|mews|resps?)(?=[0-9]+(?![0-9]*dm))",
}
_NAME = re.compile(
    "|".join(rf"\b(?P<{name}>{pattern})" for name, pattern in _NAMES_WITH_NUMBERS.items()), re.I
)
_COMA_SCALE = re.compile(r"\b(e) ?[1-4],? ?(v) ?[1-5t],? ?(m) ?[1-6]\b", re.I)
_OTHER_DECIMAL_MARK = re.compile(r"(?<=[0-9])(?:·|,(?=[0-9](?![0-9/:]|[.,][0-9])))")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=[0-9])\s(?=000\b)")
_FRACTION = re.compile(r"(?<![0-9.])([0-9]{0,3}) ?([¼½¾])")
_PAUSE_INSIDE_NUMBER = re.compile(r"(?<=\bpoint)[,.]|(?<=\bhundred and)[,.]|[,.](?= point [a-z0-9])", re.I)
# This sees each number as a run of NUL characters.
_WORD = re.compile(
    r"[^\W\d_]+?(?=n['’]t\b)|n['’]t\b|[^\W\d_][^\W_]*|(?<=[\w\0])['’](?:s|e?d|re|ve|ll|m)\b"
    r"|[/%°@&+=<>≥≤]|(?<=\0)[:–-](?=\0)|(?<=\0 )[–-](?= \0)|(?<![\w\0)])\?(?=\w)",
    re.I,
)
_SPELLINGS = {"n't": "not", "ca": "can", "wo": "will", "@": "at", "–": "-", "slash": "/", "gonna": "will"}
_RUN_TOGETHER = {
    "cannot": "can not",
    "cant": "can not",
    "wont": "will not",
    "shes": "she 's",
    "hes": "he 's",
    "thats": "that 's",
    "its": "it 's",
    "theyre": "they 're",
    "ive": "i 've",
} | {f"{verb}nt": f"{verb} not" for verb in ("is", "was", "were", "has", "have", "had", "do", "does", "did")}
_HESITATIONS = word_set("um umm uh uhh erm ah ahh hmm hmmm eh oh uhm")
# No clause ends in one of the first or begins with one of the second, so a mark there is the recogniser's.
_NEVER_LAST = word_set("the an of to and or at per his their for with dr mr mrs ms approx than via")
_NEVER_FIRST = word_set("of per / % 's hourly o'clock")
_NO_SENTENCE_END = word_set("is was are were on over has gave a not allergic")
# After one of these, "one" is a pronoun.
_BEFORE_THE_PRONOUN = word_set(
    "the last next this that latest no first other new another which recent second previous old"
)
_LONGEST_ABBREVIATION = 5


@dataclass(slots=True)
class Token:
    """A word in lower case, or `NUMBER`. `pause` is the strongest mark between it and the token before."""

    word: str
    start: int
    end: int
    pause: Pause = ""
    number: Number | None = None
    hesitates: bool = False  # an "um" comes before it


def tokenize(text: str, abbreviations: Container[str]) -> list[Token]:
    """Spelt letters are joined where they make one of `abbreviations`."""
    tokens = _join_letters(sorted(_scan(text), key=lambda token: token.start), text, abbreviations)
    for before, token in pairwise(tokens):
        token.hesitates = before.word in _HESITATIONS
    tokens = [token for token in tokens if token.word not in _HESITATIONS]
    for before, token in pairwise(tokens):
        token.pause = _pause(text, before, token)
        if _is_pronoun(text, before, token):
            token.word, token.number = "one", None
    return tokens


def _scan(text: str) -> Iterator[Token]:
    """Names, then numbers, then words: each is blanked out so that the next step does not see it."""
    names = [Token(_name(match), *match.span()) for match in _NAME.finditer(text)]
    for match in _COMA_SCALE.finditer(text):
        names += [Token(match[letter].lower(), *match.span(letter)) for letter in (1, 2, 3)]
    text = _blank(text, names)
    for pattern, mark in (
        (_OTHER_DECIMAL_MARK, "."),
        (_SPACE_IN_THOUSANDS, ","),
        (_PAUSE_INSIDE_NUMBER, " "),
    ):
        text = pattern.sub(mark, text)
    numbers = [_number(_fraction(match)) for match in _FRACTION.finditer(text)]
    numbers += map(_number, find_numbers(_blank(text, numbers, "\0")))
    yield from names + numbers
    for match in _WORD.finditer(_blank(text, numbers, "\0")):
        word = match[0].lower().replace("’", "'")
        for part in _RUN_TOGETHER.get(word, _SPELLINGS.get(word, word)).split():
            yield Token(part, *match.span())


def _number(number: Number) -> Token:
    return Token(NUMBER, number.start, number.end, number=number)


def _fraction(match: re.Match[str]) -> Number:
    start = match.start(1 if match[1] else 2)
    return Number(start, match.end(), str(int(match[1] or 0) + unicodedata.numeric(match[2])), "fraction")


def _name(match: re.Match[str]) -> str:
    return match[0].lower() if match.lastgroup == "glued" else str(match.lastgroup)


def _blank(text: str, tokens: list[Token], filler: str = " ") -> str:
    characters = list(text)
    for token in tokens:
        characters[token.start : token.end] = filler * (token.end - token.start)
    return "".join(characters)


def _join_letters(tokens: list[Token], text: str, abbreviations: Container[str]) -> list[Token]:
    joined = []
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        letters = ""
        for count, letter in enumerate(tokens[index : index + _LONGEST_ABBREVIATION], 1):
            if len(letter.word) > 1 or not letter.word.isalpha():
                break
            letters += letter.word
            if count > 1 and letters in abbreviations and "," not in text[token.start : letter.end]:
                # In "p.r.n. for pain" the last stop ends no sentence.
                dotted = text[letter.start - 1] == "." and re.match(r"\.(?! [A-Z])", text[letter.end :][:3])
                token, length = Token(letters, token.start, letter.end + bool(dotted)), count
        joined.append(token)
        index += length
    return joined


def _pause(text: str, before: Token, token: Token) -> Pause:
    gap = text[before.end : token.start]
    if gap == " " or before.word in _NEVER_LAST or token.word in _NEVER_FIRST:
        return ""
    if "?" in gap:
        return "?"
    if before.number and (unit_after(text, token.start) or token.word in ("over", "out", "am", "pm")):
        return ""
    if re.search(r"\.\.|…", gap):
        return ","
    if re.search(r"[.!;\n]", gap):
        return "" if before.word in _NO_SENTENCE_END and token.number else "."
    return "," if re.search(r"[,(—]|\s[–-]|[–-]\s|\)", gap) else ""


def _is_pronoun(text: str, before: Token, token: Token) -> bool:
    return (
        text[token.start : token.end].lower() == "one"
        and before.word in _BEFORE_THE_PRONOUN
        and unit_after(text, token.end) is None
    )
