"""Spoken punctuation and spelt letters."""

import re
from collections.abc import Iterator

from bedside.language.lexicon import Vocabulary
from bedside.language.phrases import COMMANDS, word_set
from bedside.language.rewriting import Replacement
from bedside.language.units import UNIT_WORDS

# A recogniser often writes its own marks around the spoken one.
_COMMAND = re.compile(
    r"(?P<lead>[,.;:]? ?)\b(?P<said>"
    + "|".join(sorted(COMMANDS, key=len, reverse=True)).replace(" ", "[ -]")
    + r")\b(?![-'’])(?P<trail>[,.;:?!]? ?)",
    re.IGNORECASE,
)
_DETERMINERS = word_set("a an the this that her his their my your our its each every any another no one")
# Words after which "new line" and "period" are things, as in "needs new line" and "last period".
_BEFORE_A_LINE = word_set("needs need needed has had have for with via through of in inserted brand")
_BEFORE_A_PERIOD = word_set(
    """last first next late missed heavy light regular irregular menstrual rest grace time trial brief long
    short recovery operative postoperative op observation incubation refractory hour day week month"""
)
_NOUN_FOLLOWERS = re.compile(
    r"(?:is|was|has|in|of|for|to|into|inserted|sited|placed|put|needed|required|flushed|flushes|site|started"
    r"|pain|pains|cramps|due|today|tomorrow|cancer|resection|polyps?|surgery|wounds?)\b",
    re.IGNORECASE,
)
# The organ is far commoner on a ward than the mark, which is taken only after a heading.
_HEADINGS = word_set(
    """plan plans assessment allergies allergy history diagnosis medications meds impression obs
    observations vitals situation background recommendation recommendations follows following note notes
    summary issues results bloods name diet mobility"""
)
_LETTERS = re.compile(
    r"(?<![\w'’./&-])[A-Za-z](?:(?:[ -][A-Za-z](?![\w'’/&])){1,9}"
    r"|(?:\. ?[A-Za-z](?![\w'’/&])){1,9}(?:\.(?= [a-z]))?)"
)
_GASES = {"spo": "SpO2", "fio": "FiO2", "co": "CO2", "o": "O2"}
_GAS = re.compile(r"(?<![\w'’])((?i:s[ -]?p[ -]?o|f[ -]?i[ -]?o)|C[ -]?O|O)[ -](?:two|2)\b(?![.,][0-9])")
_SURNAME = re.compile(r"\. [A-Z][a-z]")
_AFTER_A_FIGURE = re.compile(r"[0-9] ?$")
_NAMED_BY_A_LETTER = re.compile(
    r"\b(?:vitamins?|hep|hepatitis|type|group|bed|bay|ward|plan|mrs?|ms|dr)\.? $", re.I
)


def spoken_punctuation(text: str) -> Iterator[Replacement]:
    position = 0
    while match := _COMMAND.search(text, position):
        said = match["said"].lower().replace("-", " ")
        position = match.end("said")
        if not _is_a_command(said, text, match):
            continue
        mark = COMMANDS[said]
        start, end = match.span()
        if mark[0] == "\n":
            written = match["lead"].strip(" ,") + mark
        elif mark == "(":
            written = match["lead"] + mark
        elif mark == ")":
            written, end = mark, match.end("said")
        elif mark in "-/":
            written = mark
        else:
            written, end = mark, match.start("trail") + len(match["trail"].rstrip())
        following = text[end : end + 2] if written == mark and mark in ".?!" else text[end : end + 1]
        if mark[0] in ".?!\n" and _starts_a_plain_word(text, end + len(following) - 1):
            written, end = written + following.upper(), end + len(following)
        position = end
        yield Replacement(start, end, written, "punctuation")


def _starts_a_plain_word(text: str, position: int) -> bool:
    """Words such as "pH" and "mL" take no capital, and nor does the next command."""
    word = re.compile(r"[a-z]+\b").match(text, position)
    return bool(word and word[0] not in UNIT_WORDS and not _COMMAND.match(text, position))


def _is_a_command(said: str, text: str, match: re.Match[str]) -> bool:
    clause = (
        re.split(r"[,.;:?!\n]", text[max(0, match.start() - 60) : match.start("said")])[-1].lower().split()
    )
    last = clause[-1] if clause else ""
    runs_on = match["trail"] == " " and _NOUN_FOLLOWERS.match(text, match.end()) is not None
    if said == "colon":
        return last in _HEADINGS and not runs_on
    if said == "period":
        noun_leads = {*_DETERMINERS, "of", "on", "in", "for", "during", "over"}
        return bool(clause) and not (runs_on or last in _BEFORE_A_PERIOD or noun_leads & set(clause[-4:]))
    if said in ("new line", "next line"):
        return not (runs_on or last in _BEFORE_A_LINE or last in _DETERMINERS)
    if said == "slash" and (runs_on or not clause or last == "to"):
        return False
    return last not in ("a", "an", "the")


def spelt_letters(text: str, vocabulary: Vocabulary) -> Iterator[Replacement]:
    """Joins "E C G" and "i.v."."""
    for gas in _GAS.finditer(text):
        letters_said = re.sub("[^a-z]", "", gas[1].lower())
        yield Replacement(*gas.span(), _GASES[letters_said], "letters")
    for run in _LETTERS.finditer(text):
        letters = [run.start() + letter.start() for letter in re.finditer(r"[A-Za-z]", run[0])]
        if _is_a_word_itself(text, run):
            del letters[0]
        key = "".join(text[position] for position in letters)
        if "." in run[0]:
            initials = _SURNAME.match(text, run.end()) and ". " in run[0]
            pieces = [(0, len(key))] if _abbreviation(key, vocabulary) and not initials else []
        else:
            pieces = list(_abbreviations(key, vocabulary))
            if not pieces and key.isupper() and len(key) > 2 and letters[0] == run.start():
                pieces = [(0, len(key))]
        for first, following in pieces:
            end = run.end() if following == len(key) else letters[following - 1] + 1
            written = _abbreviation(key[first:following], vocabulary) or key
            yield Replacement(letters[first], end, written, "letters")


def _is_a_word_itself(text: str, run: re.Match[str]) -> bool:
    """The first letter of "a M I", "vitamin B D" and "2 L N P" is not being spelt."""
    lead = text[max(0, run.start() - 12) : run.start()]
    is_unit = _AFTER_A_FIGURE.search(lead) and run[0][0].lower() in UNIT_WORDS
    is_article = run[0].startswith("a ") and run[0][2].isupper()
    return bool(is_unit or is_article or _NAMED_BY_A_LETTER.search(lead))


def _abbreviation(letters: str, vocabulary: Vocabulary) -> str | None:
    term = vocabulary.terms.get(letters.lower())
    return term.text if term and (term.kind == "abbreviation" or term.text.isupper()) else None


def _abbreviations(letters: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """Known ones that use up the letters, as BD and PRN do. Only "a" and "I" may be left over."""
    pieces, first = [], 0
    while first < len(letters):
        ends = range(len(letters), first + 1, -1)
        following = next((end for end in ends if _abbreviation(letters[first:end], vocabulary)), None)
        if following:
            pieces.append((first, following))
        elif letters[first] not in "aAIi":
            return
        first = following or first + 1
    yield from pieces
