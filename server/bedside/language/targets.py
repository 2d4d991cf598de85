"""The terms that a mishearing may be mended to, found by their sound."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from bedside.language.lexicon import Term, Vocabulary
from bedside.language.phonetics import SoundIndex, outline_of, sound_of
from bedside.language.phrases import term_key
from bedside.language.spellings import load_spellings, zipf

# How common each sort of term is taken to be in a handover, on the Zipf scale.
_WARD_DRUG = 4.4
_FOREIGN_BRAND = 3.8
_WARD_WORD = 4.4
_WARD_PHRASE = 3.6
_OFF_THE_LIST = {"drug": 2.9, "other name": 2.3, "term": 2.2}


@dataclass(frozen=True, slots=True)
class Target:
    text: str
    words: tuple[str, ...]  # as `term_key` gives them
    sound: str
    prior: float
    is_drug: bool
    on_ward_list: bool

    @property
    def is_local(self) -> bool:
        return self.prior != _FOREIGN_BRAND


def ward_targets(vocabulary: Vocabulary, outline: str, changes: int) -> Iterator[Target]:
    targets, index = _ward_index(vocabulary)
    return (targets[position] for position in index.near(outline, changes))


def broad_targets(vocabulary: Vocabulary, outline: str, changes: int) -> Iterator[Target]:
    """Medical words that are off the ward's list."""
    spellings = load_spellings()
    words, index = _broad_index()
    for position in index.near(outline, changes):
        word = words[position]
        if word not in vocabulary.terms:
            kind = spellings.medical[word]
            prior = _OFF_THE_LIST[kind] + zipf(word) / 2
            yield Target(word, (word,), spellings.sounds[position], prior, kind != "term", False)


def begins_a_drug(vocabulary: Vocabulary, outline: str) -> bool:
    outlines = _drug_outlines(vocabulary)
    place = bisect_right(outlines, outline)
    return place < len(outlines) and outlines[place].startswith(outline)


def prepare(vocabulary: Vocabulary) -> None:
    """Builds the indexes now, so that the first sentence does not wait for them."""
    _ward_index(vocabulary)
    _broad_index()


@lru_cache(maxsize=4)
def _ward_index(vocabulary: Vocabulary) -> tuple[list[Target], SoundIndex]:
    targets = []
    for term in dict.fromkeys(vocabulary.terms.values()):
        words = tuple(term_key(term.text).split())
        # Letters and figures tell one product from the next, and sound says too little about them.
        said_as_words = all(word.isalpha() and len(word) > 1 for word in words)
        if said_as_words and term.kind != "abbreviation" and not term.text.isupper():
            prior = _prior(term, words, vocabulary)
            targets.append(Target(term.text, words, sound_of(words), prior, term.kind == "drug", True))
    return targets, SoundIndex([outline_of(target.sound) for target in targets])


@lru_cache(maxsize=4)
def _drug_outlines(vocabulary: Vocabulary) -> list[str]:
    targets, _ = _ward_index(vocabulary)
    return sorted(outline_of(target.sound) for target in targets if target.is_drug and len(target.words) == 1)


def _prior(term: Term, words: tuple[str, ...], vocabulary: Vocabulary) -> float:
    if term.kind == "drug":
        return _WARD_DRUG if vocabulary.drugs[" ".join(words)].local else _FOREIGN_BRAND
    return _WARD_PHRASE if len(words) > 1 else max(_WARD_WORD, zipf(words[0]) + 0.5)


@cache
def _broad_index() -> tuple[list[str], SoundIndex]:
    spellings = load_spellings()
    return list(spellings.medical), SoundIndex(spellings.outlines)
