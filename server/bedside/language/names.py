"""Spells the names of a handover's own people, and of the ward's doctors, as they are listed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from bedside.language.never import PROTECTED, substance_of
from bedside.language.passage import Passage
from bedside.language.phonetics import SoundIndex, outline_of, sound_distance, sound_of
from bedside.language.phrases import TITLES, WORD, term_key
from bedside.language.proposals import PRICE_OF_SOUND, RIVAL_COST, SURE, Proposal
from bedside.language.spellings import zipf

_DOCTORS_TITLES = ("dr", "doctor", "prof", "professor", "under")
_LONGEST_SPAN_WORDS = 2
# A surname that is commoner than this may well be someone else's, and not a mishearing.
_FAMILIAR_ZIPF = 3.0


def name_words(names: Sequence[str]) -> frozenset[str]:
    return frozenset(word for name in names for word in term_key(name).split()) - TITLES


def propose_names(passage: Passage, names: Sequence[str]) -> Iterator[Proposal]:
    """Only what already stands where a name would is changed, so no clinical word becomes one."""
    patients, doctors = _roll(tuple(names)), _roll(passage.vocabulary.doctors)
    if not (patients.words or doctors.words):
        return
    tokens = passage.tokens
    for first in passage.open:
        if not (tokens[first].capitalised or passage.follows_a_title(first)) or tokens[first].key in TITLES:
            continue
        titled = any(passage.key(first - back) in _DOCTORS_TITLES for back in (1, 2))
        rolls = [patients, doctors] if titled else [patients]
        for following in range(first + 1, min(first + _LONGEST_SPAN_WORDS, len(tokens)) + 1):
            last = tokens[following - 1]
            listed = last.key in patients.words or last.key in doctors.words
            if listed or _is_no_name(passage, following - 1) or (following > first + 1 and not last.joined):
                break
            if proposal := _best(passage, first, following, rolls):
                yield proposal


def _is_no_name(passage: Passage, index: int) -> bool:
    token = passage.tokens[index]
    if not token.key.isalpha() or token.key in PROTECTED or token.text.isupper():
        return True
    if passage.follows_a_title(index):
        return zipf(token.key) > 5.5 and not token.capitalised
    is_drug = substance_of(token.key, passage.vocabulary) is not None
    return (
        is_drug
        or token.key in passage.vocabulary.terms
        or zipf(token.key) > 5.5
        or passage.dose_follows(index + 1)
    )


def _best(passage: Passage, first: int, following: int, rolls: list["_Roll"]) -> Proposal | None:
    tokens = passage.tokens[first:following]
    heard = passage.heard(first, following).removesuffix("'s").removesuffix("’s")
    sound = sound_of(term_key(heard).split())
    costs = sorted({match for roll in rolls for match in roll.near(sound)})
    if not costs or costs[0][1] == heard:
        return None
    cost, name = costs[0]
    evidence = SURE + 0.2 * len(sound) - PRICE_OF_SOUND * cost
    if any(passage.key(index) in roll.words for roll in rolls for index in (first - 1, following)):
        evidence += 1.5  # the rest of the name was heard rightly
    elif not passage.looks_like_a_name(first):
        evidence -= 1.2 if tokens[0].opens_sentence else 0.5
    if len(tokens) == 1 and zipf(tokens[0].key) > _FAMILIAR_ZIPF:
        evidence -= 0.7
    close = [other for other_cost, other in costs if other_cost < cost + RIVAL_COST]
    choices = tuple(close) if len(close) > 1 else ()
    return Proposal(tokens[0].start, tokens[0].start + len(heard), name, "name", evidence, choices)


class _Roll:
    """The single words of a list of names."""

    def __init__(self, names: tuple[str, ...]) -> None:
        written = (word for name in names for word in WORD.findall(name))
        self.words = {
            term_key(word): word for word in written if term_key(word) not in TITLES and len(word) > 1
        }
        self._sounds = [(sound_of([key]), word) for key, word in self.words.items()]
        self._index = SoundIndex([outline_of(sound) for sound, _ in self._sounds])

    def near(self, sound: str) -> list[tuple[float, str]]:
        found = (self._sounds[position] for position in self._index.near(outline_of(sound), 3))
        return [(sound_distance(sound, other), word) for other, word in found]


@lru_cache(maxsize=32)
def _roll(names: tuple[str, ...]) -> _Roll:
    return _Roll(names)
