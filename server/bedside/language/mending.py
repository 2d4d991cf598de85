"""Finds the terms that a passage's words may have been, and weighs the evidence for each.

Evidence is in powers of ten: how much likelier the term is in this place than the words that
were heard, less a price for each difference in sound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from bedside.language.morphemes import is_built_of_known_parts, same_stem
from bedside.language.never import Verdict, substance_of, verdict
from bedside.language.passage import Passage, Token
from bedside.language.phonetics import outline_of, sound_distance, sound_of
from bedside.language.phrases import term_key
from bedside.language.spelling import respell
from bedside.language.spellings import load_spellings, zipf
from bedside.language.targets import Target, broad_targets, ward_targets

SURE = 1.0  # the evidence at which text alone is enough
WORTH_JUDGING = -0.8

_PRICE_OF_SOUND = 2.5
_LONGEST_SPAN_WORDS = 6
_LONGEST_WORD_LETTERS = 30
# Independent words would give 9: the words of a sentence go together more often than that.
_PRICE_OF_A_WORD = 7.6
_REAL_ZIPF = 2.5
_FUNCTION_WORD_ZIPF = 6.0
_MEDICAL_ZIPF = 3.0
# A second term this near in sound makes it a guess.
_RIVAL_COST = 0.3
_RIVAL_DRUG_COST = 0.5


@dataclass(frozen=True, slots=True)
class Proposal:
    """Other words for start:end. With `choices`, they are for a nurse to pick from, and not to be written."""

    start: int
    end: int
    written: str
    kind: str
    evidence: float
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Match:
    first: int
    following: int
    target: Target
    written: str
    cost: float
    evidence: float
    verdict: Verdict


def propose_terms(passage: Passage, names: frozenset[str], *, least: float) -> Iterator[Proposal]:
    """Proposals with at least that much evidence. They may overlap. Words in `names` are left alone."""
    search = _Search(passage, least)
    tokens = passage.tokens
    free = [
        index >= passage.first
        and _may_be_misheard(token)
        and token.key not in names
        and not passage.looks_like_a_name(index)
        for index, token in enumerate(tokens)
    ]
    for first in range(len(tokens)):
        for following in range(first + 1, min(first + _LONGEST_SPAN_WORDS, len(tokens)) + 1):
            last = following - 1
            if not free[last] or (last > first and not tokens[last].joined):
                break
            if proposal := search.best(first, following):
                yield proposal


def _may_be_misheard(token: Token) -> bool:
    if not (token.key.isalpha() and token.text.isascii()) or len(token.key) > _LONGEST_WORD_LETTERS:
        return False
    return len(token.key) == 1 or token.text[1:].islower()


class _Search:
    def __init__(self, passage: Passage, least: float) -> None:
        self.passage = passage
        self.vocabulary = passage.vocabulary
        self.least = least
        self.sureness = [self._sureness(token) for token in passage.tokens]

    def best(self, first: int, following: int) -> Proposal | None:
        words = [token.key for token in self.passage.tokens[first:following]]
        if " ".join(words) in self.vocabulary.terms or (len(words) == 1 and self._is_medical(words[0])):
            return None
        likelihood = sum(self.sureness[first:following]) - _PRICE_OF_A_WORD * (len(words) - 1)
        if likelihood + self.least > 5.4:
            return None
        sound = sound_of(words)
        matches = [
            match
            for target in self._nearby(first, following, outline_of(sound))
            if (match := self._match(first, following, target, sound, likelihood))
        ]
        best = max(matches, key=lambda match: match.evidence, default=None)
        if best is None or best.evidence < self.least:
            return None
        rivals = sorted(
            (match for match in matches if self._rivals(match, best)), key=lambda match: match.cost
        )
        offered = [best, *rivals] if rivals or best.verdict is Verdict.OFFER_ONLY else []
        choices = [
            match.written
            for match in offered
            if (match.first, match.following) == (best.first, best.following)
        ]
        start, end = self.passage.tokens[best.first].start, self.passage.tokens[best.following - 1].end
        kind = "drug" if best.target.is_drug else "term"
        return Proposal(start, end, best.written, kind, best.evidence, tuple(dict.fromkeys(choices))[:4])

    def _is_medical(self, word: str) -> bool:
        medical = load_spellings().medical
        return word in self.vocabulary.terms or any(
            medical.get(spelt) in ("term", "drug") for spelt in (word, respell(word, "en-US"))
        )

    def _is_known(self, word: str) -> bool:
        return zipf(word) >= _REAL_ZIPF or self._is_medical(word)

    def _sureness(self, token: Token) -> float:
        """How likely the word is to have been said as it stands, on the Zipf scale."""
        word = token.key.removesuffix("s") if token.text[-2:] in ("'s", "’s") else token.key
        seen = max(zipf(word), zipf(token.text.lower()))
        if seen >= _MEDICAL_ZIPF:
            return seen
        if self._is_medical(word) or is_built_of_known_parts(word, self._is_known):
            return _MEDICAL_ZIPF
        # The longer an unknown word, the less its likeness to a term can be chance.
        return seen or 3.0 - 0.3 * len(sound_of([word]))

    def _has_unknown_word(self, first: int, following: int) -> bool:
        return min(self.sureness[first:following]) < _REAL_ZIPF

    def _nearby(self, first: int, following: int, outline: str) -> Iterator[Target]:
        if len(outline) < 4:
            return
        if self._has_unknown_word(first, following):
            yield from ward_targets(self.vocabulary, outline, 2 if len(outline) < 9 else 3)
            if following - first <= 3 and len(outline) > 5:
                yield from broad_targets(self.vocabulary, outline, 1 if len(outline) < 8 else 2)
        else:
            yield from ward_targets(self.vocabulary, outline, 1 if len(outline) < 8 else 2)

    def _match(
        self, first: int, following: int, target: Target, sound: str, likelihood: float
    ) -> _Match | None:
        passage = self.passage
        evidence = target.prior - likelihood + self._context(first, following, target)
        cost = sound_distance(sound, target.sound)
        evidence -= _PRICE_OF_SOUND * cost
        if evidence < self.least - 3:
            return None
        # Of a phrase, only the words that differ are written, and only they are held to the rules.
        meant, written = list(target.words), target.text.split()
        trimmable = len(written) == len(meant)
        while trimmable and len(meant) > 1 and following - first > 1:
            if passage.key(first) == meant[0]:
                first, meant, written = first + 1, meant[1:], written[1:]
            elif passage.key(following - 1) == meant[-1]:
                following, meant, written = following - 1, meant[:-1], written[:-1]
            else:
                break
        heard = [token.key for token in passage.tokens[first:following]]
        if self._changes_a_good_word(heard, meant, cost):
            return None
        ruling = verdict(heard, meant, cost, self.vocabulary)
        if ruling is Verdict.FORBIDDEN:
            return None
        excess = cost - self._affordable_cost(first, following, meant, target)
        if excess > 0:
            evidence = min(evidence, SURE - _PRICE_OF_SOUND * excess)
        text = _cased(" ".join(written), passage.tokens[first], target)
        return _Match(first, following, target, text, cost, evidence, ruling)

    def _context(self, first: int, following: int, target: Target) -> float:
        passage, tokens = self.passage, self.passage.tokens[first:following]
        expected = target.is_drug and passage.expects_a_drug(first, following)
        weight = 0.0 if passage.is_clinical(first) else -0.6
        if expected:
            weight += 1.5 if passage.dose_follows(following) else 0.9
        if len(tokens) > 1:
            edges = (first, following - 1)
            spare = (
                passage.key(index) not in target.words
                for index in edges
                if self.sureness[index] > _FUNCTION_WORD_ZIPF
            )
            weight -= 0.4 * sum(spare)
        elif self.sureness[first] >= _REAL_ZIPF:
            weight -= 0.7
        # A capital suggests a name, though recognisers also give one to a drug that they do not know.
        if not expected and any(token.capitalised and token.key not in target.words for token in tokens):
            weight -= 0.5 if tokens[0].opens_sentence else 1.2
        return weight

    def _affordable_cost(self, first: int, following: int, meant: list[str], target: Target) -> float:
        """The most that text alone can bridge, however unlikely the words that were heard."""
        length = len(sound_of(meant))
        if self._has_unknown_word(first, following):
            return length * (0.2 if target.on_ward_list else 0.11)
        if len(meant) < len(target.words):
            common = max(self.sureness[first:following]) > 5.2
            return -0.1 if common else 0.45
        if target.is_drug:
            return (length - 3) * (0.2 if self.passage.expects_a_drug(first, following) else 0.13)
        return (length - 5) * 0.11

    def _changes_a_good_word(self, heard: Sequence[str], meant: Sequence[str], cost: float) -> bool:
        if same_stem(" ".join(heard), " ".join(meant)):
            return True
        if "".join(heard) == "".join(meant):
            return False
        lost = [word for word in heard if word not in meant and self._is_medical(word)]
        # Short ward words, such as "met" and "in", also turn up as the syllables of a long one.
        return bool(lost) and (len(heard) == len(meant) or (max(map(len, lost)) > 5 and cost > 0.35))

    def _rivals(self, match: _Match, best: _Match) -> bool:
        one, other = " ".join(match.target.words), " ".join(best.target.words)
        substance = substance_of(one, self.vocabulary)
        same_drug = substance is not None and substance == substance_of(other, self.vocabulary)
        if same_drug or same_stem(one, other) or match.written == best.written:
            return False
        if not match.target.on_ward_list and match.evidence < best.evidence - 1.2:
            return False
        margin = _RIVAL_DRUG_COST if match.target.is_drug and best.target.is_drug else _RIVAL_COST
        heard = self.passage.heard(best.first, best.following)
        as_near_in_spelling = _letters_apart(heard, match.written) <= _letters_apart(heard, best.written) <= 2
        return match.cost < best.cost + margin or as_near_in_spelling


def _letters_apart(one: str, other: str) -> int:
    spelt = [respell(term_key(text), "en-US").replace(" ", "") for text in (one, other)]
    return Levenshtein.distance(*spelt)


def _cased(written: str, first: Token, target: Target) -> str:
    if first.capitalised and (first.opens_sentence or not target.on_ward_list) and written[0].islower():
        return written[0].upper() + written[1:]
    return written
