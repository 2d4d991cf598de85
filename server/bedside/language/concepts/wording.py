"""Fitting a sense's plain wording into the sentence where its short form stood."""

import re

UNIT_TYPE = "Quantitative Concept"

_SENTENCE_START = re.compile(r"(?:\A|[.!?]\s|\n)\s*\Z")
_AMOUNT = re.compile(
    r"(?<![\w.])(?:(?P<one>1|one|an?|per|every|each)|[\d.]*\d|[a-z]+)\s?\Z|/\Z", re.IGNORECASE
)
_HEAD_NOUN = re.compile(r"[A-Za-z]+(?= (?:of|in|on|from|for|through|to|by|with|that|under)\b| \(|\Z)")
_NEXT_WORD = re.compile(r" (?:scan|tube|line|drain|test|score|team|mask|level|stockings)\b")
_UNCOUNTED = {"blood", "care", "fluid", "gauge", "oxygen", "pressure", "relief", "sugar", "therapy", "urine"}
_LOOK_BACK_CHARACTERS = 16


def fitted(wording: str, text: str, start: int, end: int, *, plural: bool, is_unit: bool) -> str:
    """The wording, with the number, capital and spacing that text[start:end] calls for."""
    before = text[max(0, start - _LOOK_BACK_CHARACTERS) : start]
    if is_unit:
        amount = _AMOUNT.search(before)
        plural = amount is not None and not amount["one"] and amount[0] != "/" and " per " not in wording
    if plural:
        wording = _HEAD_NOUN.sub(_plural, wording, count=1)
    # "CT scan" must not become "CT scan scan".
    following = _NEXT_WORD.match(text, end)
    if following and f"{following[0].lower()} " in f"{wording} ":
        wording = f"{wording} ".partition(f"{following[0].lower()} ")[0]
    if text[start].isupper() and _SENTENCE_START.search(before if start == len(before) else f"…{before}"):
        wording = wording[0].upper() + wording[1:]
    if before[-1:].isalnum():
        wording = f" {wording}"
    if text[end : end + 1].isalnum():
        wording += " "
    # The last dot of "b.d." may also end the sentence.
    if text[end - 1] == "." and re.fullmatch(r"\s*|\s[A-Z\n]", text[end : end + 2]):
        wording += "."
    return wording


def _plural(noun: re.Match[str]) -> str:
    word = noun[0]
    if word.endswith("s") or word in _UNCOUNTED:
        return word
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("ch", "sh", "x")) else "s")
