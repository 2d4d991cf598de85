"""Finds the words that can introduce a patient: a bed, an age, a name, or "next patient"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from bedside.form.rounds import wording
from bedside.language.numbers import NUMBER_WORDS, Number, find_numbers, is_numeric
from bedside.language.units import unit_after

# No mention depends on text further away than this.
REACH_CHARACTERS = 160

Kind = Literal["bed", "room", "age", "name", "next"]
Role = Literal["introduces", "describes", "corrects"]

_NEARBY_CHARACTERS = REACH_CHARACTERS // 2
_YEARS_BY_INITIAL = {"m": 1 / 12, "w": 1 / 52, "d": 1 / 365}
_OLDEST_YEARS = 120
_MOST_NAMES = 4


@dataclass(frozen=True, slots=True)
class Mention:
    """`at` is its key word, and `start` is where the patient's words would begin if it introduces one."""

    kind: Kind
    value: str
    at: int
    start: int
    role: Role = "introduces"
    is_named: bool = False
    opens_sentence: bool = False
    may_be_current: bool = False


def find_mentions(text: str, first: int) -> Iterator[Mention]:
    """The mentions whose key word starts at an offset or later."""
    readers = {"bed": _place, "room": _place, "title": _titled_name, "name": _full_name, "next": _next}
    readers |= {"admitted": _age_on_admission, "sex": _age_and_sex, "newcomer": _newcomer}
    for match in wording.KEY_WORD.finditer(text, first):
        yield from readers.get(str(match.lastgroup), _age)(text, match)


def _before(text: str, position: int) -> str:
    return text[max(0, position - _NEARBY_CHARACTERS) : position]


def _after(text: str, position: int) -> str:
    return text[position : position + _NEARBY_CHARACTERS]


def _mention(text: str, kind: Kind, value: str, at: int, first: int) -> Mention:
    """`first` is the mention's own first word. Its lead reaches back over a name and words such as "next"."""
    before = _before(text, first)
    lead = wording.LEAD.search(before)
    assert lead is not None  # Every part of it is optional.
    start = first - len(lead[0])
    sentence = wording.SENTENCE_END.split(before)[-1]
    if kind == "age" and (len(sentence) < len(before) or first == len(before)) and _is_only_a_name(sentence):
        start = min(start, first - len(sentence))
    opens_sentence = not wording.SENTENCE_END.split(_before(text, start))[-1].strip()
    role: Role = "corrects" if wording.CORRECTS.search(before) else "introduces"
    return Mention(kind, value, at, start, role, lead["name"] is not None, opens_sentence)


def _is_only_a_name(words: str) -> bool:
    """Whether the words before an age can be a name, even without its capitals."""
    parts = words.split()
    is_short = len(parts) <= _MOST_NAMES and "," not in words.strip(" ,")
    return is_short and not wording.CLINICAL.search(words) and not any(map(is_numeric, parts))


def _number_after(text: str, position: int) -> tuple[Number, str] | None:
    """The number that comes next, and the text after it."""
    # The word before it keeps "four sixty two years old" from being read as one number.
    label = "bed "
    ahead = label + wording.NUMBER_SIGN.sub("", _after(text, position))
    numbers = find_numbers(ahead)
    return (numbers[0], ahead[numbers[0].end :]) if numbers and numbers[0].start == len(label) else None


def _number_before(text: str, position: int) -> tuple[Number | None, int]:
    """The number that ends here, and the offset at which it starts."""
    before = _before(text, position).removesuffix("and ")
    number = next((one for one in find_numbers(before) if not before[one.end :].strip(" -,")), None)
    return number, max(0, position - _NEARBY_CHARACTERS) + (number.start if number else 0)


def _place(text: str, match: re.Match[str]) -> Iterator[Mention]:
    found, before = _number_after(text, match.end()), _before(text, match.start())
    if found is None or (wording.ANOTHER_PLACE.search(before) and not wording.ON_TO.search(before)):
        return
    number, after = found
    if "." in number.figures or wording.NOT_A_PLACE.match(after) or unit_after(after, 0):
        return
    figures, after = _with_floor(number, after) if match.lastgroup == "room" else (number.figures, after)
    letter = wording.BED_LETTER.match(after)
    value = figures + (letter[0].strip().upper() if letter else "")
    mention = _mention(
        text, "bed" if match.lastgroup == "bed" else "room", value, match.start(), match.start()
    )
    if mention.role == "introduces" and wording.THIS_PLACE.search(before):
        mention = replace(mention, role="describes")
    yield replace(mention, is_named=mention.is_named or wording.SOMEONE_FOLLOWS.match(after) is not None)
    # "Bed 2, Tom, 6, in with croup"
    name = wording.FIRST_NAME.match(after)
    if name and (age := wording.BARE_AGE.match(after, name.end())):
        yield replace(mention, kind="age", value=age["age"], role="describes")


def _with_floor(first: Number, after: str) -> tuple[str, str]:
    """Room "four twenty" is 420, unless the twenty is an age. Also returns the text after it."""
    nought = wording.NOUGHT.match(after)
    found = _number_after(after, nought.end() if nought else 0) if len(first.figures) == 1 else None
    if found is None:
        return first.figures, after
    second, rest = found
    figures = second.figures.zfill(2) if nought else second.figures
    is_one_number = len(figures) == 2 and not wording.YEARS_FOLLOW.match(rest)
    return (first.figures + figures, rest) if is_one_number else (first.figures, after)


def _age(text: str, match: re.Match[str]) -> Iterator[Mention]:
    number: Number | None
    if match.lastgroup == "aged":
        found = _number_after(text, match.end())
        number, first = (found[0] if found else None), match.start()
    else:
        number, first = _number_before(text, match.start())
    lead = _before(text, first)
    is_anothers = wording.ANOTHER_AGE.search(lead) or wording.ANOTHERS_AGE.match(text, match.end())
    if number is None or number.value > _OLDEST_YEARS or is_anothers:
        return
    years = number.value * _YEARS_BY_INITIAL.get(match[0][0].lower(), 1)
    mention = _mention(text, "age", f"{years:.3g}", match.start(), first)
    yield (
        replace(mention, role="describes")
        if mention.role == "introduces" and wording.SHE_IS.search(lead)
        else mention
    )


def _age_on_admission(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """As in "he's 7 and came in with appendicitis"."""
    return _bare_age(text, match, wording.IS)


def _age_and_sex(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """As in "14F with asthma". A catheter's size and a temperature are written so too."""
    if not wording.NOT_A_SEX.match(text, match.end()):
        yield from _bare_age(text, match, wording.BEFORE_AGE_AND_SEX)


def _bare_age(text: str, match: re.Match[str], lead: re.Pattern[str]) -> Iterator[Mention]:
    number, first = _number_before(text, match.start())
    before = _before(text, first)
    is_an_age = number is not None and number.figures.isdigit() and number.value <= _OLDEST_YEARS
    if number and is_an_age and lead.search(before) and not wording.ANOTHER_AGE.search(before):
        yield Mention("age", number.figures, match.start(), first, "describes")


def _full_name(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """Two capitalised words are a patient's name only with an age after them, or "this is" before."""
    before, after = _before(text, match.start()), _after(text, match.end("name"))
    if wording.SOMEONE_ELSE.search(before) or wording.MID_NAME.search(before):
        return
    age = wording.BARE_AGE.match(after)
    if age or (wording.PRESENTED.search(before) and wording.ENDS_A_NAME.match(after)):
        mention = _mention(text, "name", match["name"].lower(), match.start(), match.start())
        yield replace(mention, is_named=True)
        if age:
            yield replace(mention, kind="age", value=age["age"])


def _titled_name(text: str, match: re.Match[str]) -> Iterator[Mention]:
    before, ahead = _before(text, match.start()), _after(text, match.end())
    name = wording.AFTER_A_TITLE.match(ahead)
    if name is None or name[1].lower() in NUMBER_WORDS or not _is_a_title(match[0], name[1]):
        return
    is_presented = wording.PRESENTED.search(before)
    if not is_presented and wording.SOMEONE_ELSE.search(before):
        return
    value = " ".join(filter(None, name.groups())).lower().removesuffix("'s")
    mention = _mention(text, "name", value, match.start(), match.start())
    age = wording.BARE_AGE.match(ahead, name.end())
    if is_presented or age or wording.INTRODUCED.match(ahead, name.end()):
        yield replace(mention, is_named=True)
    else:
        # Another patient may be named without being introduced: "Mr Hill's pulse is 80".
        yield mention if mention.opens_sentence else replace(mention, role="describes")
    if age:
        yield replace(mention, kind="age", value=age["age"], role="describes")


def _is_a_title(title: str, name: str) -> bool:
    """These are also multiple sclerosis, "miss a dose" and "modified release"."""
    if title.lower() not in ("ms", "miss", "master") and not title.isupper():
        return True
    return title.istitle() and name[0].isupper() and name != "Contin"


def _next(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """ "Moving on" may be to the next topic, so it counts only before a person or a bed."""
    is_in_passing = wording.IN_PASSING.search(_before(text, match.start()))
    names_a_patient = "patient" in match[0].lower() and not is_in_passing
    if names_a_patient or wording.A_PATIENT_FOLLOWS.match(_after(text, match.end())):
        yield _mention(text, "next", "", match.start(), match.start())


def _newcomer(text: str, match: re.Match[str]) -> Iterator[Mention]:
    """As in "the new admission has a fever", but not "she is the new admission"."""
    before = _before(text, match.start())
    if not wording.NOT_THE_SUBJECT.search(before) and wording.PREDICATE.match(text, match.end()):
        mention = _mention(text, "next", "", match.start(), match.start())
        is_in_apposition = text.startswith(",", match.end()) or wording.JUST_INTRODUCED.search(before)
        yield replace(mention, may_be_current=bool(is_in_apposition))
