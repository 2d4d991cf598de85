"""One spelling for each thing said in English: `clinical` normalisation.

Two spellings are made equal only if they are read aloud alike and mean the same. So Dr is doctor, but
BP is not "blood pressure", a brand is not its ingredient, and no two values ever meet.
"""

import re
from functools import lru_cache

from bedside.language.numbers import find_numbers
from bedside.language.spelling import respell
from bedside.language.units import CODES, unit_after
from bedside.scoring.normalisation import basic, plain_characters

_SPELLINGS = {
    "doctor": "dr",
    "doctors": "drs",
    "mister": "mr",
    "missus": "mrs",
    "professor": "prof",
    "okay": "ok",
    "all right": "alright",
    "versus": "vs",
    "approximately": "approx",
    "etcetera": "etc, et cetera",
    "cannot": "can not",
    "until": "till, til",
    "greater than": "more than",
    "years": "yrs",
    "year": "yr",
    "bpm": "beats per minute",
    "l per minute": "lpm",
    "years old": "yo, y o, yrs old, yr old, year old",
    "weeks": "wks",
    "week": "wk",
    "hours": "hrs",
    "hourly": "hrly",
    "minutes": "mins",
    "seconds": "secs",
    "x ray": "xray",
    "x rays": "xrays",
    "follow up": "followup",
    "check up": "checkup",
    "work up": "workup",
    "ongoing": "on going",
    "overnight": "over night",
    "inpatient": "inpt",
    "outpatient": "out patient",
    "wheelchair": "wheel chair",
    "healthcare": "health care",
    "pre op": "preop",
    "post op": "postop",
    "30th": "thirtieth",
    "o2": "oh 2",
    "co2": "co 2, c o2",
    "spo2": "spo 2, sp o2, s p o2",
    "fio2": "fio 2, fi o2, f i o2",
}
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
# These are units only after a number.
_EVERYDAY_WORDS = {"mill", "mills", "mils", "mikes", "mics", "pound", "pounds", "unit", "degree", "degrees"}
_TIME_UNITS = {"h": "hour", "hr": "hour", "min": "minute", "sec": "second"}
_DIVISORS = CODES | _TIME_UNITS | {span: span for span in (*_TIME_UNITS.values(), "day", "week", "dose")}
_SYMBOLS = str.maketrans(
    {
        "&": " and ",
        "@": " at ",
        "+": " plus ",
        "=": " equals ",
        "<": " less than ",
        ">": " greater than ",
        "≤": " less than or equal to ",
        "≥": " greater than or equal to ",
        "×": " times ",
    }
)
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}


def _phrase_table() -> dict[str, str]:
    table = {other: spelling for spelling, others in _SPELLINGS.items() for other in others.split(", ")}
    for number, word in enumerate(_ORDINALS.split(), 1):
        table[word] = f"{number}{word[-2:]}"
    for form, code in CODES.items():
        if (len(form) > 3 and form not in _EVERYDAY_WORDS) or form in ("mgs", "mls", "kgs"):
            table[form] = code.lower()
    return table


_PHRASES = _phrase_table()
_LONGEST_FIRST = sorted((phrase for phrase in _PHRASES if " " in phrase), key=len, reverse=True)
_LONG_PHRASE = re.compile(rf"(?<!\S)(?:{'|'.join(_LONGEST_FIRST)})(?!\S)")
_FRACTION = re.compile(r"(?:(?<![0-9])([0-9]+) ?)?([¼½¾])")
_CLOCK = re.compile(r"(?<![\w:.])([012]?[0-9])([:.])([0-5][0-9])(?![0-9]|[:.][0-9])( ?[ap]\.?m\b)?", re.I)
_BEFORE_A_TIME = ("at ", "by ", "until ", "till ", "from ", "since ", "around ", "about ")
_SUFFIX = re.compile(r"(?:st|nd|rd|th|s)\b", re.IGNORECASE)
# In lower case only: HR is a heart rate.
_TIME_UNIT = re.compile(r"[ -]?(h|hr|hour|min|minute|sec|second)\b")
_RATE = re.compile(r" ?(?:/|per\b|an? (?=(?:minute|hour|day)\b)) ?([a-zA-Z]+)\b")
_MINUS = re.compile(r"(?<![\w%-])[-–]$")
_TIMES = re.compile(r"(?:^|(?<= ))x(?= ?$)", re.IGNORECASE)
_SPELT = re.compile(
    r"(?<![\w.])(?:[A-Za-z](?:\.[A-Za-z])+|(?:[A-Z]\. )+[A-Z](?=\.)|[A-Z](?:[ -][A-Z])+"
    r"|(?!a [a-z] [a-z]\b)[a-z](?:[ -][a-z])+)(?!\w|-\w\w)"
)
_LONE_LETTER = re.compile(r"(?:^| )[b-hj-wyz][ -]$", re.IGNORECASE)
# "Twenty second" is as often a length of time.
_LAST_OF_AN_ORDINAL = re.compile(r"(?<=ty)[ -](first|third|fourth|fifth|sixth|seventh|eighth|ninth)\b", re.I)


def clinical(text: str) -> str:
    text = _FRACTION.sub(lambda match: f" {match[1] or 0}{_FRACTIONS[match[2]]}", plain_characters(text))
    text = _CLOCK.sub(_without_colon, text)
    words = _LONG_PHRASE.sub(lambda match: _PHRASES[match[0]], " ".join(_with_figures(text)))
    return " ".join(map(_spelling, words.split()))


def _without_colon(time: re.Match[str]) -> str:
    """10:30 is written 1030, as "ten thirty" is. A 1:20 or a 10.30 that may be no time is left alone."""
    hour, mark, minutes, half_of_day = time.groups()
    if half_of_day:
        return hour + ("" if minutes == "00" else minutes) + half_of_day
    announced = time.string[max(time.start() - 10, 0) : time.start()].lower().endswith(_BEFORE_A_TIME)
    return hour + minutes if mark == ":" and (announced or len(hour) == 2) else time[0]


def _with_figures(text: str) -> list[str]:
    """The text in pieces, with each number in figures and its unit as a code."""
    pieces: list[str] = []
    position, previous = 0, None
    for number in find_numbers(text):
        if number.start < position:
            continue
        figures = _plain_figures(number.figures)
        measure, end = _measure(text, number.end)
        before = text[position : number.start]
        link = _link(previous, before.lower(), number.value, measure)
        words = link or _words(_TIMES.sub("times", _MINUS.sub(" minus ", before)))
        if suffix := _SUFFIX.match(text, number.end):
            figures, end = figures + suffix[0].lower(), suffix.end()
        elif last := _LAST_OF_AN_ORDINAL.match(text, number.end):
            figures, end = figures[:-1] + _spelling(last[1].lower()), last.end()
        elif not measure and _LONE_LETTER.search(before[-3:]) and words[-2:-1] in ("", " "):
            words, figures = words[:-1], words[-1] + figures  # "B twelve" is B12
        pieces += [words, figures, *measure]
        position, previous = end, (number.value, measure)
    return [piece.strip() for piece in (*pieces, _words(text[position:])) if piece]


def _plain_figures(figures: str) -> str:
    whole, _, decimals = figures.partition(".")
    # 05 is 5, but 0030 is a time and not 30.
    whole = whole if len(whole) > 2 else str(int(whole))
    return f"{whole}.{decimals.rstrip('0')}".removesuffix(".")


def _measure(text: str, position: int) -> tuple[list[str], int]:
    """The unit and rate after a number, such as "ml per hour", and where they end."""
    words = []
    if unit := unit_after(text, position):
        words, position = [unit.code.lower()], unit.end
    elif span := _TIME_UNIT.match(text, position):
        words, position = [_TIME_UNITS.get(span[1], span[1]) + "s"], span.end()
    while (rate := _RATE.match(text, position)) and (divisor := _DIVISORS.get(rate[1].lower())):
        words += ["per", divisor.lower()]
        position = rate.end()
    return words, position


def _link(
    previous: tuple[float, list[str]] | None, between: str, second: float, measure: list[str]
) -> str | None:
    """The word for what ties two numbers together, if anything does."""
    if previous is None:
        return None
    first, first_measure = previous
    if first_measure and between.strip() == "/":
        return "per"
    is_blood_pressure = first > second >= 30 and measure in ([], ["mmhg"])
    if between.strip() in ("/", "out of", "slash") or (between == " on " and is_blood_pressure):
        return "over"
    return {"-": "to", "–": "to", ":": "colon"}.get(between)


def _words(text: str) -> str:
    joined = _SPELT.sub(lambda match: re.sub(r"[ .-]", "", match[0]), text)
    return basic(joined.translate(_SYMBOLS))


@lru_cache(maxsize=200_000)
def _spelling(word: str) -> str:
    return _PHRASES.get(word) or respell(respell(word, "en-US"), "en-AU")
