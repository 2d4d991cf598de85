"""A stretch of speech cut into words, with what each word's neighbours say about it."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bedside.language.lexicon import Vocabulary
from bedside.language.numbers import find_numbers
from bedside.language.phrases import FREQUENCIES, ROUTES, TITLES, WORD, term_key, word_set
from bedside.language.spellings import zipf
from bedside.language.units import DOSE_UNITS, unit_after

_BEFORE_A_DRUG = ROUTES | word_set(
    """given started commenced takes taking prescribed charted ceased withheld withhold administered
    administer regular prn stat restarted weaning"""
)
# These are common in any talk, so they count only in talk about a patient.
_MAYBE_BEFORE_A_DRUG = word_set(
    """on gave give giving start starting commence take took cease held hold stopped stop received
    receiving continue continued continuing refused increased reduced due ordered had needs loaded wants
    add added"""
)
_BEFORE_A_DRUG_PAIRS = word_set(
    """is_on was_on hes_on shes_on been_on remains_on still_on now_on not_on also_on started_on
    commenced_on patient_on allergic_to allergy_to reaction_to dose_of doses_of mg_of milligrams_of
    micrograms_of grams_of units_of ml_of switched_to changed_to treated_with course_of due_for bag_of"""
)
_AFTER_A_DRUG = (
    ROUTES
    | FREQUENCIES
    | word_set(
        """given withheld held ceased charted prescribed administered commenced started stopped due infusion
    level levels dose doses tablet tablets patch injection inhaler puffer neb nebs drip"""
    )
)
_TIMES = word_set("today tonight yesterday overnight tomorrow")
_AND = ("and", "or")
_LIST_ITEM_WORDS = 6
_FILLERS = word_set("her his their the some a an was is were has been")
_BEFORE_A_NAME = word_set(
    """daughter son wife husband partner brother mother father mum mom dad friend niece nephew
    granddaughter grandson carer neighbour neighbor nurse rn patient physio registrar consultant intern
    called named under surname name"""
)
_BEFORE_A_NAME_PAIRS = word_set(
    """name_is this_is known_as seen_by reviewed_by visited_by spoke_to spoke_with we_have i_am over_to
    lives_in lives_with lives_at"""
)
_AFTER_A_NAME = word_set("said says who came lives visited called rang phoned aged wants feels")
_NAME_PARTICLES = word_set("de da di del van von der la le al el bin mc mac st")
_AGE = re.compile(
    r",? (?:is |is an? |an? )?[\w-]{1,20}(?: \w{1,9})?[ -](?:years?|yrs?|y/?o)\b", re.IGNORECASE
)

# Ward terms commoner than this, such as "stable", turn up in any kind of text.
_CLINICAL_ZIPF = 4.2
_CLINICAL_WORDS = word_set("patient dr nurse pain blood bed ward dose pulse temperature")
_NEARBY_WORDS = 40


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str
    start: int
    end: int
    joined: bool  # only a space or a hyphen parts it from the word before
    opens_sentence: bool

    @property
    def capitalised(self) -> bool:
        return self.text[0].isupper() and not self.text.isupper()

    def in_its_case(self, written: str) -> str:
        """Words to put in its place, with a capital if it had one for opening a sentence."""
        opens = self.text[0].isupper() and self.opens_sentence and written.split()[0].islower()
        return written[0].upper() + written[1:] if opens else written


class Passage:
    """Only the words within start:end may be changed, and `open` holds their indexes. The rest is context."""

    def __init__(self, text: str, vocabulary: Vocabulary, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.tokens: list[Token] = []
        for word in WORD.finditer(text):
            gap = text[self.tokens[-1].end : word.start()] if self.tokens else "."
            after_title = bool(self.tokens) and self.tokens[-1].key in TITLES
            opens = any(mark in gap for mark in ".?!:\n") and not after_title
            self.tokens.append(Token(word[0], term_key(word[0]), *word.span(), gap in (" ", "-"), opens))
        self._starts = [token.start for token in self.tokens]
        self.open = self.indexes_within(start, len(text) if end is None else end)

    def indexes_within(self, start: int, end: int) -> range:
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    def heard(self, first: int, following: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[following - 1].end]

    def is_clinical(self, index: int) -> bool:
        """Whether anything nearby shows that this is talk about a patient."""
        place = bisect_left(self._clinical, index - _NEARBY_WORDS)
        return place < len(self._clinical) and self._clinical[place] <= index + _NEARBY_WORDS

    def dose_follows(self, following: int) -> bool:
        return following < len(self.tokens) and self.tokens[following].start in self._dose_starts

    def expects_a_drug(self, first: int, following: int) -> bool:
        """Whether the words around first:following are those that stand around a drug's name."""
        after = following
        while self.key(after) in _FILLERS and after < following + 2:
            after += 1
        neighbours = (first - 1 - (self.key(first - 1) in _AND), following + (self.key(following) in _AND))
        return (
            self.dose_follows(following)
            or self._leads_to_a_drug(first - 1 - (self.key(first - 1) in _FILLERS))
            or (self.key(after) in _AFTER_A_DRUG and not self._is_done_to_a_person(following, after))
            or any(self.key(index) in self.vocabulary.drugs for index in neighbours)
            or self._goes_on_a_list_of_drugs(first)
        )

    def _is_done_to_a_person(self, following: int, verb: int) -> bool:
        """The subject of "was given paracetamol" or "was started on it" is a patient, and no drug."""
        if verb == following or verb + 1 >= len(self.tokens) or not self.tokens[verb + 1].joined:
            return False
        word = self.key(verb + 1)
        is_a_thing = word in self.vocabulary.terms or word in _FILLERS or not zipf(word)
        return word == "on" or (is_a_thing and word not in _AFTER_A_DRUG and word not in _TIMES)

    def _leads_to_a_drug(self, index: int) -> bool:
        word = self.key(index)
        return (
            word in _BEFORE_A_DRUG
            or f"{self.key(index - 1)} {word}" in _BEFORE_A_DRUG_PAIRS
            or (word in _MAYBE_BEFORE_A_DRUG and self.is_clinical(index))
        )

    def _goes_on_a_list_of_drugs(self, first: int) -> bool:
        """The drug before it in the list may have been misheard too, as several words."""
        if self.tokens[first].joined and self.key(first - 1) not in _AND:
            return False
        for index in range(first, max(first - _LIST_ITEM_WORDS, 0), -1):
            if self.tokens[index].opens_sentence:
                return False
            if self._leads_to_a_drug(index - 1) and self.key(index - 1) not in _MAYBE_BEFORE_A_DRUG - {"on"}:
                return True
        return False

    def follows_a_title(self, index: int) -> bool:
        """Whether the word is part of a name such as "Mrs Anna de Souza"."""
        for back in range(1, 5):
            if self.tokens[index - back + 1].opens_sentence:
                return False
            if self.key(index - back) in TITLES:
                name = self.tokens[index - back + 1 : index + 1]
                # Text with no capitals gives no sign of where a name ends, so two words are taken.
                uncased = self.tokens[index - back].text in ("mr", "mrs", "ms", "dr") and back == 2
                return back == 1 or (_run_on(name) and (uncased or all(map(_may_be_in_a_name, name))))
        return False

    def looks_like_a_name(self, index: int) -> bool:
        token = self.tokens[index]
        if self.follows_a_title(index):
            return True
        before = f"{self.key(index - 2)} {self.key(index - 1)}"
        if before == "name is" or (not token.capitalised and self.key(index - 1) in ("named", "surname")):
            return True
        if not token.capitalised:
            return False
        introduced = self.key(index - 1) in _BEFORE_A_NAME or before in _BEFORE_A_NAME_PAIRS
        if introduced and not token.opens_sentence:
            return True
        if self.dose_follows(index + 1):
            return False
        return (
            self.key(index + 1) in _AFTER_A_NAME
            or (self.key(index + 2) == "given" and self._is_done_to_a_person(index + 1, index + 2))
            or self.key(index - 2) == "bed"
            or _AGE.match(self.text, token.end) is not None
            or self._is_half_of_a_name(index)
        )

    def _is_half_of_a_name(self, index: int) -> bool:
        for first in (index - 1, index):
            pair = self.tokens[max(first, 0) : first + 2]
            if len(pair) == 2 and pair[1].joined and all(word.capitalised for word in pair):
                ordinary = any(
                    word.key in self.vocabulary.terms or word.key in _BEFORE_A_DRUG | _MAYBE_BEFORE_A_DRUG
                    for word in pair
                )
                if not ordinary and zipf(pair[0].key) < 5.5 and not self.dose_follows(first + 2):
                    return True
        return False

    @cached_property
    def _dose_starts(self) -> set[int]:
        units = ((number, unit_after(self.text, number.end)) for number in find_numbers(self.text))
        return {number.start for number, unit in units if unit and unit.code in DOSE_UNITS}

    @cached_property
    def _clinical(self) -> list[int]:
        return [
            index
            for index, token in enumerate(self.tokens)
            if token.key in _CLINICAL_WORDS
            or token.start in self._dose_starts
            or (token.key in self.vocabulary.terms and zipf(token.key) < _CLINICAL_ZIPF)
        ]


def _may_be_in_a_name(token: Token) -> bool:
    return token.text[0].isupper() or token.key in _NAME_PARTICLES


def _run_on(name: list[Token]) -> bool:
    return all(word.joined or len(earlier.key) == 1 for earlier, word in pairwise(name))
