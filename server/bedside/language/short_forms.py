"""Abbreviations with one letter misheard, and bed numbers run into the word "bed". Both need the audio."""

import re
from collections.abc import Iterator

from bedside.language.never import PROTECTED
from bedside.language.numbers import VALUES
from bedside.language.passage import Passage
from bedside.language.phonetics import sound_distance, sound_of
from bedside.language.proposals import FAR_COST, PRICE_OF_SOUND, SURE, Proposal
from bedside.language.spellings import zipf

# Letters whose names rhyme.
_RHYMES = ("bcdegptvz", "mn", "fsx", "ajk", "iy", "qu", "lo")
_FAMILIAR_ZIPF = 3.3
_BED_NUMBERS = {word: sound_of(["bed", word]) for word, value in VALUES.items() if 1 <= value <= 12}
_SAID_LIKE_A_NUMBER = {"won": "one", "too": "two", "ate": "eight"}


def propose_abbreviations(passage: Passage) -> Iterator[Proposal]:
    terms = passage.vocabulary.terms
    for index in passage.open:
        token = passage.tokens[index]
        is_spelt = re.fullmatch("[A-Z]{3,5}s?", token.text) is not None
        if not is_spelt or token.key in terms or token.key in PROTECTED or zipf(token.key) > _FAMILIAR_ZIPF:
            continue
        if passage.follows_a_title(index) or not passage.is_clinical(index):
            continue
        for key in _one_rhyme_away(token.key):
            if key in terms and terms[key].kind == "abbreviation" and key not in PROTECTED:
                yield Proposal(token.start, token.end, terms[key].text, "term", SURE + 0.5, needs_audio=True)


def _one_rhyme_away(letters: str) -> Iterator[str]:
    for place, letter in enumerate(letters):
        for other in next((rhyme for rhyme in _RHYMES if letter in rhyme), ""):
            yield letters[:place] + other + letters[place + 1 :]


def propose_beds(passage: Passage, names: frozenset[str]) -> Iterator[Proposal]:
    for index in passage.open:
        token = passage.tokens[index]
        if token.key in _SAID_LIKE_A_NUMBER and _follows_a_bed_label(passage, index):
            number = _SAID_LIKE_A_NUMBER[token.key]
            yield Proposal(token.start, token.end, number, "number", SURE + 1.5, needs_audio=True)
        elif token.key not in names and _may_be_a_bed(passage, index):
            sound = sound_of([token.key])
            cost, number = min((sound_distance(sound, bed), word) for word, bed in _BED_NUMBERS.items())
            if cost <= FAR_COST:
                written = token.in_its_case(f"bed {VALUES[number]}")
                # What could be a surname, as Bedford could, is only offered.
                choices = (written,) if token.capitalised else ()
                evidence = SURE + 3 - PRICE_OF_SOUND * cost
                yield Proposal(token.start, token.end, written, "number", evidence, choices, cost, True)


def _follows_a_bed_label(passage: Passage, index: int) -> bool:
    """True of "This is bed too" and "In bed too, we have", but not of "she stayed in bed too"."""
    if passage.key(index - 1) != "bed" or not passage.tokens[index].joined:
        return False
    bed, leading = passage.tokens[index - 1], passage.key(index - 2)
    return not bed.joined or leading in ("is", "was", "has") or passage.tokens[index - 2].text == "In"


def _may_be_a_bed(passage: Passage, index: int) -> bool:
    token = passage.tokens[index]
    if token.key[1:3] != "ed" or len(token.key) < len("bedone") or passage.follows_a_title(index):
        return False
    is_labelled = passage.key(index - 1) == "in" or (passage.key(index - 2), passage.key(index - 1)) == (
        "this",
        "is",
    )
    if token.joined and not is_labelled:
        return False
    return token.capitalised or not passage.vocabulary.is_a_word(token.key)
