"""Abbreviations with one letter misheard, and bed numbers run into the word "bed". Both need the audio."""

import re
from collections.abc import Iterator

from bedside.language.never import PROTECTED
from bedside.language.numbers import VALUES
from bedside.language.passage import Passage
from bedside.language.phonetics import sound_distance, sound_of
from bedside.language.proposals import PRICE_OF_SOUND, SURE, Proposal
from bedside.language.spellings import zipf

# Letters whose names rhyme.
_RHYMES = ("bcdegptvz", "mn", "fsx", "ajk", "iy", "qu", "lo")
_FAMILIAR_ZIPF = 3.3
_BED_NUMBERS = {word: sound_of(["bed", word]) for word, value in VALUES.items() if 1 <= value <= 12}
_BED_COST = 0.9
_BEFORE_A_PLACE = ("from", "to", "at", "near", "of")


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
    """A word that could be a surname, as Bedford could, is at most offered."""
    for index in passage.open:
        token = passage.tokens[index]
        if passage.key(index - 1) == "bed" and token.key in ("too", "won", "ate") and token.joined:
            number = min(
                _BED_NUMBERS, key=lambda word: sound_distance(sound_of([token.key]), sound_of([word]))
            )
            if passage.key(index - 2) not in ("to", "the", "of", "his", "her", "my", "a"):
                yield Proposal(token.start, token.end, number, "number", SURE + 1.5, needs_audio=True)
        if (
            token.key[1:3] != "ed"
            or len(token.key) < 6
            or token.key in names
            or passage.follows_a_title(index)
        ):
            continue
        in_a_full_name = index > 0 and token.joined and passage.tokens[index - 1].capitalised
        if (in_a_full_name and passage.key(index - 1) != "in") or passage.key(index - 1) in _BEFORE_A_PLACE:
            continue
        if passage.vocabulary.is_a_word(token.key) and not token.capitalised:
            continue
        sound = sound_of([token.key])
        cost, number = min((sound_distance(sound, bed), word) for word, bed in _BED_NUMBERS.items())
        if cost <= _BED_COST:
            written = f"{'Bed' if token.opens_sentence else 'bed'} {VALUES[number]}"
            choices = (written,) if zipf(token.key) else ()
            evidence = SURE + 3 - PRICE_OF_SOUND * cost
            yield Proposal(
                token.start, token.end, written, "number", evidence, choices, cost, needs_audio=True
            )
