"""Spoken punctuation and spelt letters."""

import re
from collections.abc import Iterator

from bedside.language.lexicon import Vocabulary
from bedside.language.phrases import COMMANDS, word_list, word_set
from bedside.language.rewriting import Replacement
from bedside.language.units import UNIT_WORDS

# A recogniser often writes its own marks around the spoken one.
_COMMAND = re.compile(
    r"(?P<lead>[,.;:]? ?)\b(?P<said>"
    + "|".join(sorted(COMMANDS, key=len, reverse=True)).replace(" ", "[ -]")
    + r")\b(?![-'’])(?P<trail>[,.;:?!]? ?)",
    re.IGNORECASE,
)
_DETERMINERS = word_list("a an the this that her his their my your our its each every any another no one")
_NOUN_LEADS = {
    # "a new line was sited", "needs new line"
    "new line": [
        *_DETERMINERS,
        *word_list("needs need needed has had have for with via through of in inserted brand"),
    ],
    "period": word_list(
        """last first next late missed heavy light regular irregular menstrual rest grace time trial brief long
    short recovery operative postoperative op observation incubation refractory hour day week month"""
    ),
}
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
    r"(?<![\w'’./&-])[A-Za-z](?:(?:[ -]|\. ?)[A-Za-z](?![\w'’/&])){1,6}(?:\.(?= [a-z]))?",
)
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
            written = mark + match["trail"].lstrip(",")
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
        return bool(clause) and not (
            runs_on or last in _NOUN_LEADS["period"] or noun_leads & set(clause[-4:])
        )
    if said in ("new line", "next line"):
        return not (runs_on or last in _NOUN_LEADS["new line"])
    if said == "slash" and (runs_on or not clause or last == "to"):
        return False
    return last not in ("a", "an", "the")


def spelt_letters(text: str, vocabulary: Vocabulary) -> Iterator[Replacement]:
    """Joins "E C G" and "i.v.". Letters that make no known abbreviation may be initials, and stay."""
    for run in _LETTERS.finditer(text):
        letters = [letter for letter in re.finditer(r"[A-Za-z]", run[0])]
        first = 0
        lead = text[max(0, run.start() - 12) : run.start()]
        if _NAMED_BY_A_LETTER.search(lead) or (
            _AFTER_A_FIGURE.search(lead) and letters[0][0].lower() in UNIT_WORDS
        ):
            first = 1
        while first < len(letters) - 1:
            for following in range(len(letters), first + 1, -1):
                key = "".join(letter[0] for letter in letters[first:following]).lower()
                term = vocabulary.terms.get(key)
                if term and (term.kind == "abbreviation" or term.text.isupper()):
                    end = len(run[0]) if following == len(letters) else letters[following - 1].end()
                    yield Replacement(
                        run.start() + letters[first].start(), run.start() + end, term.text, "letters"
                    )
                    first = following
                    break
            else:
                first += 1
