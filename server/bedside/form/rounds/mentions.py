"""Finds the words that can introduce a patient: a bed, an age, a name, or "next patient"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from bedside.language.numbers import NUMBER_WORDS, Number, find_numbers, is_numeric
from bedside.language.units import unit_after

# No mention depends on text further away than this.
REACH_CHARACTERS = 160

Kind = Literal["bed", "room", "age", "name", "next"]
Role = Literal["introduces", "describes", "corrects"]


def _either(words: str) -> str:
    return "(?:" + "|".join(word.strip().replace(" ", r"\s+") for word in words.split(",")) + ")"


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:\b{pattern})[\s,]*$", re.I)


_TITLE = _either("mr, mrs, ms, miss, mister, missus, mx, master")
_PERSON = _either("patient, lady, man, gentleman, woman, chap, guy, one, admission, boy, girl")
_RELATIVE = _either(
    "wife, husband, son, daughter, mother, father, mum, mom, dad, brother, sister, partner, friend, child, "
    r"baby, grand\w+, twins?, kids?, children, carer, neighbou?r, visitor, kin, contact, surgeon, consultant"
)
_MOVING_ON = _either(
    r"mov(?:e|ing) on(?: to)?, next (?:up|we have|we've got|is|i have|i've got|we go to), on ?to the next, "
    rf"(?:next|second|third|fourth|fifth|last|final) patient, (?:my|our) other patient, next {_PERSON}(?= is m| in )"
)
_NOT_A_NAME = _either(
    "dr, doctor, nurse, bed, room, bay, ward, day, heart, blood, resp, respiratory, pain, glasgow, oxygen, "
    f"rate, pressure, sugar, score, scale, pulse, temp, this, next, in, and, so, okay, the, on, {_TITLE}, {_RELATIVE}"
)
_CAPITALISED = rf"(?!{_NOT_A_NAME}\b)(?-i:[A-Z][a-z'’][\w'’-]*)"
_FULL_NAME = rf"{_CAPITALISED}(?:\s+{_CAPITALISED}){{1,2}}"
_CANDIDATE = re.compile(
    rf"\b(?:(?P<bed>bed|cubicle|cot|b(?=[0-9]{{1,2}},))|(?P<room>room|bay)|(?P<name>{_TITLE})"
    rf"|(?P<next>{_MOVING_ON})|(?P<aged>aged?)|(?P<old>y/?o|y\.o|(?:year|yr|month|week|day)s?[ -]+old"
    r"|years of age|(?:(?:year|yr)s?,? +)?under (?:dr|doctor)\w*))(?![a-z])"
    r"|(?<=[0-9])(?P<glued>yo|y/o)\b"
    rf"|\b(?=(?P<full_name>{_FULL_NAME}))",
    re.I,
)
_OPENERS = _either(
    "ok, okay, alright, all right, right, so, and, now, then, next, finally, lastly, also, um, in, over in, the, "
    rf"for, this is, here is, here's, we have, we've got, i have, i've got, there's, is, {_PERSON}, my, our, a, "
    rf"that brings us to, back to, (?:over|now|on) ?to, side, {_MOVING_ON}"
)
_NAME = rf"(?:{_TITLE}\.?\s+\w+(?:\s+\w+)?|{_FULL_NAME})"
_LEAD = re.compile(
    rf"(?:\b{_OPENERS}[\s,]+)*(?:\b(?P<name>{_NAME})[\s,]+(?:(?:is|who's|a|an|in)\s+)*)?$", re.I
)
_CLINICAL = re.compile(r"\b(?:he|she|his|her|him|was|were|given|on|with|had|has|stable)\b", re.I)
_ANOTHER_PLACE = _ending(
    _either(
        "to, from, into, of, as, like, than, near, beside, opposite, with, by, at, (?:was|previously|been|be) in, "
        rf"(?:resting|sitting|lying|sleeping|asleep|settled|stayed|up|comfortable) in, {_RELATIVE}(?: is|'s)? in, "
        r"(?:sorry|no|oops)\W+(?:that|those)(?:'s| is| was| were| are)(?: for)?"
    )
)
_ON_TO = re.compile(r"(?:\b(?:on|now|us|go|so|okay|and)|^|[.,])\s*(?:over\s+|back\s+)?to\s*$", re.I)
_THIS_PLACE = _ending(
    _either(
        r"that was, that's it for, that's all for, (?:she|he|who)(?:'s| is| has)(?: now| currently)?(?: in)?, that's"
    )
)
_CORRECTS = _ending(
    _either("sorry, i mean, no, actually, correction, make that, rather") + r"(?:[\s,]+(?:s?he's|it's|in))*"
)
_NOT_A_PLACE = re.compile(r"[ -]?(?:/|:|hour|hr|time|min|day|week|month|o'clock|am\b|pm\b|out of|x\b)", re.I)
_NOT_THE_PATIENT = re.compile(rf"\b(?:{_RELATIVE}|since|when|at(?: the)?|until)\b[^.]{{0,22}}$", re.I)
_OF_ANOTHER = re.compile(rf"[\s-]*(?:{_RELATIVE}|wound|fracture|line|cannula|scar|dressing)\b", re.I)
_BARE_AGE = re.compile(
    r"(?:\s*,|\s+is|,\s+s?he's)?\s*(?P<age>1[01][0-9]|[0-9]{1,2})(?:,|\.(?![0-9])| (?:years?|under|came|in|admitted|with)\b)",
    re.I,
)
_PRESENTED = _ending(_either(rf"this is, we have, we've got, i have, i've got, next, next is, {_PERSON} is"))
_OF_SOMEONE_ELSE = _ending(rf"(?:{_RELATIVE}|dr\.?|doctor|nurse|under|by|with|to|from|at)(?:[\s,]+is)?")
_YEARS = {"m": 1 / 12, "w": 1 / 52, "d": 1 / 365}
_OLDEST_YEARS = 120


@dataclass(frozen=True, slots=True)
class Mention:
    """`start` is where the patient's words would begin, if this does introduce one."""

    kind: Kind
    value: str
    at: int
    start: int
    role: Role = "introduces"
    is_named: bool = False
    opens_sentence: bool = False


def find_mentions(text: str, first: int, stop: int) -> Iterator[Mention]:
    """The mentions whose key word starts within a stretch."""
    for match in _CANDIDATE.finditer(text, first, stop + REACH_CHARACTERS):
        if match.start() >= stop:
            return
        if match.lastgroup in ("bed", "room"):
            yield from _place(text, match)
        elif match.lastgroup == "name":
            yield from _name(text, match)
        elif match.lastgroup == "full_name":
            yield from _full_name(text, match)
        elif match.lastgroup == "next":
            yield from _next(text, match)
        else:
            yield from _age(text, match)


def _before(text: str, position: int) -> str:
    return text[max(0, position - REACH_CHARACTERS // 2) : position]


def _number_after(text: str, position: int) -> tuple[Number, str] | None:
    """The number that comes next, and the text after it."""
    ahead = re.sub(r"^\s*(?:number|no\.|space|#)?\s*", "", text[position : position + 40], flags=re.I)
    # The word before it keeps "four sixty two years old" from being read as one number.
    ahead = "bed " + ahead
    numbers = find_numbers(ahead)
    return (numbers[0], ahead[numbers[0].end :]) if numbers and numbers[0].start == 4 else None


def _mention(text: str, kind: Kind, value: str, at: int, first: int, role: Role = "introduces") -> Mention:
    """`first` is the mention's own first word. Its lead reaches back over a name and words such as "next"."""
    before = _before(text, first)
    lead = _LEAD.search(before)
    assert lead is not None
    start = first - len(before) + lead.start()
    sentence = re.split(r"[.!?\n]\s*", re.sub(rf"\b({_TITLE}|dr)\.", r"\1 ", before, flags=re.I))[-1]
    is_whole = len(sentence) < len(before) or first == len(before)
    has_only_names = not _CLINICAL.search(sentence) and not re.search(r"[0-9]\s*[/%]", sentence)
    is_a_name = kind == "age" and len(sentence.split()) <= 4 and not any(map(is_numeric, sentence.split()))
    if is_whole and has_only_names and is_a_name and sentence.strip(" ,").count(",") == 0:
        start = min(start, first - len(sentence))
    if _CORRECTS.search(before):
        role = "corrects"
    opens = not text[max(0, start - 3) : start].strip() or bool(
        re.search(r"[.!?\n]\s*$", text[start - 3 : start])
    )
    return Mention(kind, value, at, start, role, lead["name"] is not None, opens)


def _place(text: str, match: re.Match[str]) -> Iterator[Mention]:
    found = _number_after(text, match.end())
    before = _before(text, match.start())
    if found is None or (_ANOTHER_PLACE.search(before) and not _ON_TO.search(before)):
        return
    number, after = found
    if "." in number.figures or _NOT_A_PLACE.match(after) or unit_after(after, 0):
        return
    letter = re.match(r"(?:[a-dA-D]| [A-D])(?![\w'’])", after)
    value = number.figures + (letter[0].strip().upper() if letter else "")
    describes = _THIS_PLACE.search(before)
    kind: Kind = "bed" if match.lastgroup == "bed" else "room"
    mention = _mention(
        text, kind, value, match.start(), match.start(), "describes" if describes else "introduces"
    )
    names_someone = re.match(rf"[\s,.:]*(?:is|we have|we've got|has|{_NAME})\b", after, re.I) is not None
    yield replace(mention, is_named=mention.is_named or names_someone)
    # "Bed 2, Tom, 6, in with croup"
    name = re.match(rf"[\s,.:]*(?:is\s+)?{_CAPITALISED}", after, re.I)
    if name and (age := _BARE_AGE.match(after, name.end())):
        yield replace(mention, kind="age", value=age["age"], role="describes")


def _full_name(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """Two capitalised words are a patient's name only with an age after them, or "this is" before."""
    before = _before(text, match.start())
    if _OF_SOMEONE_ELSE.search(before) or re.search(rf"(?:\b{_TITLE}\.?|{_CAPITALISED})\s+$", before, re.I):
        return
    age = _BARE_AGE.match(text[match.end("full_name") :][:30])
    is_presented = _PRESENTED.search(before) and re.match(
        r",|\s+(?:in bed|who)", text[match.end("full_name") :][:8]
    )
    if age or is_presented:
        mention = _mention(text, "name", match["full_name"].lower(), match.start(), match.start())
        yield replace(mention, is_named=True)
        if age:
            yield replace(mention, kind="age", value=age["age"])


def _age(text: str, match: re.Match[str]) -> Iterator[Mention]:
    before = _before(text, match.start())
    if match.lastgroup == "aged":
        found = _number_after(text, match.end())
        number, first = (found[0] if found else None), match.start()
    else:
        numbers = find_numbers(before)
        number = numbers[-1] if numbers and not before[numbers[-1].end :].strip(" -,") else None
        first = match.start() - len(before) + (number.start if number else 0)
    if number is None or number.value > _OLDEST_YEARS or _OF_ANOTHER.match(text, match.end()):
        return
    lead = _before(text, first)
    if _NOT_THE_PATIENT.search(lead) or re.search(r"\b(?:bed|room|bay)\s*$", lead, re.I):
        return
    years = number.value * (_YEARS.get(match[0][0].lower(), 1) if match.lastgroup == "old" else 1)
    is_described = re.search(r"\b(?:s?he|who)(?:'s| is)(?: only| an?)?\s*$", lead, re.I)
    yield _mention(
        text, "age", f"{years:.3g}", match.start(), first, "describes" if is_described else "introduces"
    )


def _name(text: str, match: re.Match[str]) -> Iterator[Mention]:
    found = re.match(
        r"\.?\s+([^\W\d][\w'’-]+)(?:\s+([A-Z][a-z][\w'’-]*))?", text[match.end() : match.end() + 50]
    )
    before = _before(text, match.start())
    if (
        found is None
        or found[1].lower() in NUMBER_WORDS
        or re.search(rf"\b{_RELATIVE}[\s,]*(?:is\s+)?$", before, re.I)
    ):
        return
    if match[0].lower() in ("ms", "miss", "master") or match[0].isupper():
        # Also multiple sclerosis, "miss a dose" and "modified release".
        if not (found[1][0].isupper() and match[0].istitle()) or found[1] == "Contin":
            return
    name = " ".join(filter(None, found.groups())).lower().removesuffix("'s")
    mention = _mention(text, "name", name, match.start(), match.start())
    after = text[match.end() + found.end() :][:40]
    age = _BARE_AGE.match(after)
    is_introduced = age or re.match(
        r"[\s,]*(?:(?:is )?in (?:bed|room)|bed|room|aged?|came in|(?:was )?admitted)", after, re.I
    )
    if _PRESENTED.search(before) or is_introduced:
        yield replace(mention, is_named=True)
    elif not _OF_SOMEONE_ELSE.search(before):
        # Another patient may be named without being introduced: "Mr Hill's pulse is 80".
        yield mention if mention.opens_sentence else replace(mention, role="describes")
    if age:
        yield replace(mention, kind="age", value=age["age"], role="describes")


def _next(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """ "Moving on" may be to the next topic, so it counts only before a person or a bed."""
    after = text[match.end() : match.end() + 40]
    names_a_patient = "patient" in match[0].lower() and not re.search(
        r"\b(?:for|of|with|was|from)\s+(?:the|my)?\s*$", _before(text, match.start()), re.I
    )
    if names_a_patient or re.match(
        rf"[\s,.]*(?:to\s+)?(?:the\s+|my\s+)?(?:bed|room|bay|{_PERSON}|{_NAME})\b", after, re.I
    ):
        yield _mention(text, "next", "", match.start(), match.start())
