"""Finds the terms that a passage's words may have been, and weighs the evidence for each."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from bedside.language.lexicon import Vocabulary
from bedside.language.morphemes import changes_the_ending, is_built_of_known_parts, opposite_of, same_stem
from bedside.language.never import Verdict, substance_of, verdict
from bedside.language.passage import Passage, Token
from bedside.language.phonetics import outline_of, sound_distance, sound_of
from bedside.language.phrases import term_key
from bedside.language.proposals import PRICE_OF_SOUND, RIVAL_COST, SURE, WORTH_JUDGING, Proposal
from bedside.language.spelling import respell
from bedside.language.spellings import zipf
from bedside.language.targets import Target, begins_a_drug, broad_targets, phrase_zipf, ward_targets

_MOST_TO_JUDGE = 2
_MOST_CHOICES = 4
_WEAKEST_RIVAL = -1.5
_HOMOPHONE_COST = 0.16
_LONGEST_SPAN_WORDS = 6
_LONGEST_WORD_LETTERS = 30
_LIKELIEST_TERM_ZIPF = 5.4
_FUNCTION_WORD_ZIPF = 6.0
_COMMON_ZIPF = 5.0  # "he" for "she" is not for a word list to settle
_MEDICAL_ZIPF = 3.0
_RAREST_WORD_ZIPF = 1.8
_REACH_OF_AUDIO = 0.4  # how much more difference in sound the judge may bridge than text can


class _Standing(NamedTuple):
    zipf: float  # how likely a word is to have been said as it stands
    is_real: bool


@dataclass(frozen=True, slots=True)
class _Match:
    first: int
    following: int
    target: Target
    written: str
    cost: float
    evidence: float
    verdict: Verdict
    needs_audio: bool


def propose_terms(
    passage: Passage, names: frozenset[str], doubted: Set[int] = frozenset()
) -> Iterator[Proposal]:
    """Proposals, which may overlap. Weak ones are made only for the words whose indexes are in `doubted`."""
    tokens = passage.tokens
    # A phrase may reach into the context, so long as the words that change do not.
    reach = range(max(passage.open.start - 2, 0), min(passage.open.stop + 2, len(tokens)))
    free = {
        index
        for index in reach
        if _may_be_misheard(tokens[index])
        and tokens[index].key not in names
        and not passage.looks_like_a_name(index)
    }
    for first in reach:
        for last in range(first, first + _LONGEST_SPAN_WORDS):
            if last not in free or (last > first and not tokens[last].joined):
                break
            is_open = last >= passage.open.start and first < passage.open.stop
            if is_open:
                in_doubt = not doubted.isdisjoint(range(first, last + 1))
                yield from _Span(passage, first, last + 1).proposals(doubted=in_doubt)


def ends_in_half_a_drug(passage: Passage, cut: int) -> bool:
    """Whether the last words, from before the offset `cut`, sound like a drug's name still being said."""
    count = len(passage.tokens)
    for first, token in enumerate(passage.tokens):
        if token.start < cut and passage.expects_a_drug(first, count):
            outline = outline_of(sound_of(word.key for word in passage.tokens[first:]))
            if len(outline) > 5 and begins_a_drug(passage.vocabulary, outline):
                return True
    return False


def _may_be_misheard(token: Token) -> bool:
    if not (token.key.isalpha() and token.text.isascii()) or len(token.key) > _LONGEST_WORD_LETTERS:
        return False
    return token.key in "aeio" or token.text[1:].islower()


@lru_cache(maxsize=20_000)
def _standing(text: str, vocabulary: Vocabulary) -> _Standing:
    word = term_key(text.removesuffix("'s"))
    seen = max(zipf(word), zipf(text.lower()))
    if seen >= _MEDICAL_ZIPF:
        return _Standing(seen, True)
    if vocabulary.is_medical(word) or is_built_of_known_parts(word, vocabulary.is_a_word):
        return _Standing(_MEDICAL_ZIPF, True)
    if vocabulary.is_a_word(word):
        return _Standing(max(seen, _RAREST_WORD_ZIPF), True)
    # The longer an unknown word, the less its likeness to a term can be chance.
    return _Standing(seen or 3.0 - 0.3 * len(sound_of([word])), False)


class _Span:
    """Words that may, together, be one misheard term."""

    def __init__(self, passage: Passage, first: int, following: int) -> None:
        self.passage, self.vocabulary = passage, passage.vocabulary
        self.first, self.following = first, following
        self.tokens = passage.tokens[first:following]
        self.words = [token.key for token in self.tokens]
        self.standings = [_standing(token.text, self.vocabulary) for token in self.tokens]
        self.all_real = all(standing.is_real for standing in self.standings)
        self.zipf = phrase_zipf(standing.zipf for standing in self.standings)

    def proposals(self, *, doubted: bool) -> Iterator[Proposal]:
        """The one that text alone supports, if any. If the words are doubted, also some to be judged."""
        least = WORTH_JUDGING if doubted else SURE
        if self.zipf + least > _LIKELIEST_TERM_ZIPF or self.vocabulary.is_medical(" ".join(self.words)):
            return
        sound = sound_of(self.words)
        found = (self._match(target, sound, least) for target in self._nearby(outline_of(sound), doubted))
        matches = sorted(filter(None, found), key=lambda match: -match.evidence)
        sure = [match for match in matches if match.evidence >= SURE and not match.needs_audio]
        if sure:
            yield self._proposal(sure[0], matches)
        for match in matches[: _MOST_TO_JUDGE if doubted else 1]:
            if match.evidence >= least and match not in sure[:1]:
                yield self._proposal(replace(match, needs_audio=True), matches)

    def _proposal(self, best: _Match, matches: list[_Match]) -> Proposal:
        rivals = [match for match in matches if self._rivals(match, best)]
        if best.needs_audio or best.evidence < SURE:
            # The audio can choose between two terms. It is not trusted to choose between two drugs.
            rivals = [match for match in rivals if match.target.is_drug and best.target.is_drug]
        offered = [best, *rivals] if rivals or best.verdict is Verdict.OFFER_ONLY else []
        opposite = opposite_of(best.written)
        in_place = (each for each in offered if (each.first, each.following) == (best.first, best.following))
        listed = [each.written for each in in_place]
        if best.verdict is Verdict.OFFER_ONLY and self.vocabulary.is_medical(term_key(opposite)):
            listed.append(opposite)
        choices = tuple(dict.fromkeys(listed))[:_MOST_CHOICES]
        start, end = self.passage.tokens[best.first].start, self.passage.tokens[best.following - 1].end
        kind = "drug" if best.target.is_drug else "term"
        return Proposal(start, end, best.written, kind, best.evidence, choices, best.cost, best.needs_audio)

    def _nearby(self, outline: str, doubted: bool) -> Iterator[Target]:
        if len(outline) < 3:
            return
        if self.all_real and doubted:
            yield from ward_targets(self.vocabulary, outline, min(len(outline) // 2, 2))
        elif self.all_real:
            changes = 0 if len(outline) < 5 else 1 if len(outline) < 8 else 2
            yield from ward_targets(self.vocabulary, outline, changes, same_start=True)
        else:
            yield from ward_targets(self.vocabulary, outline, min(len(outline) // 3, 3))
            if len(self.words) <= 3 and len(outline) > 5:
                yield from broad_targets(self.vocabulary, outline, 1 if len(outline) < 9 else 2)

    def _match(self, target: Target, sound: str, least: float) -> _Match | None:
        # Those well short of sure are still needed, as rivals.
        floor = min(least, _WEAKEST_RIVAL)
        evidence = target.prior - self.zipf + self._context(target)
        cost = sound_distance(sound, target.sound)
        if evidence - PRICE_OF_SOUND * cost < floor:
            return None
        first, following, meant, written = self._differing(target)
        heard = self.words[first - self.first : following - self.first]
        if len(heard) > len(meant) and _spelling(heard) == _spelling(meant):
            cost = 0.0
        elif len(heard) == 1 and not target.is_drug and changes_the_ending(heard[0], meant[-1]):
            cost += 0.5
        excess = cost - self._affordable_cost(first, following, meant, target)
        evidence -= PRICE_OF_SOUND * (cost + max(excess - _REACH_OF_AUDIO, 0))
        if excess > 0 and target.is_drug and not self._expects_a_drug:
            evidence -= 1.5
        if evidence < floor or self._loses_a_good_word(heard, meant, cost, target):
            return None
        ruling = verdict(heard, meant, cost, self.vocabulary)
        if ruling is Verdict.FORBIDDEN:
            return None
        text = _cased(written, self.passage.tokens[first])
        return _Match(first, following, target, text, cost, evidence, ruling, excess > 0)

    def _differing(self, target: Target) -> tuple[int, int, tuple[str, ...], str]:
        """Of a phrase, only the words that differ are written, and only they are held to the rules."""
        first, following = self.first, self.following
        meant, written = target.words, target.text.split()
        while len(written) == len(meant) > 1 and following - first > 1:
            if _spelling([self.passage.key(first)]) == _spelling(meant[:1]):
                first, meant, written = first + 1, meant[1:], written[1:]
            elif _spelling([self.passage.key(following - 1)]) == _spelling(meant[-1:]):
                following, meant, written = following - 1, meant[:-1], written[:-1]
            else:
                break
        return first, following, meant, " ".join(written)

    @cached_property
    def _expects_a_drug(self) -> bool:
        return self.passage.expects_a_drug(self.first, self.following)

    def _context(self, target: Target) -> float:
        expected = target.is_drug and self._expects_a_drug
        weight = 0.0 if self.passage.is_clinical(self.first) else -0.6
        if expected:
            weight += 1.5 if self.passage.dose_follows(self.following) else 0.9
        if len(self.words) > 1:
            spare = [edge for edge in (0, -1) if self.words[edge] not in target.words]
            weight -= 0.3 * sum(self.standings[edge].zipf > _FUNCTION_WORD_ZIPF for edge in spare)
        elif self.all_real:
            weight -= 0.7
        # A capital suggests a name, though recognisers also give one to a drug that they do not know.
        if not expected and any(token.capitalised and token.key not in target.words for token in self.tokens):
            weight -= 0.5 if self.tokens[0].opens_sentence else 1.2
        return weight

    def _affordable_cost(self, first: int, following: int, meant: Sequence[str], target: Target) -> float:
        """The most that text alone can bridge, however unlikely the words that were heard."""
        sounds = len(sound_of(meant))
        changed = self.standings[first - self.first : following - self.first]
        in_a_phrase, expected = len(meant) < len(target.words), target.is_drug and self._expects_a_drug
        clinical = expected or self.passage.is_clinical(first)
        if target.is_ordinary:
            return -0.1
        if not all(standing.is_real for standing in changed):
            if not target.on_ward_list:
                return (sounds - 3) * (0.16 if expected else 0.11)
            if in_a_phrase:
                return sounds * 0.2
            if len(changed) == 1 and _is_one_letter_off(self.passage.key(first), meant[0], target, expected):
                return 1.0
            if expected:
                return (sounds - 3.2) * (0.27 if target.is_local else 0.19)
            return (sounds - (4.5 if target.is_drug else 3.5)) * (0.23 if clinical else 0.19)
        if in_a_phrase:
            commonest = max(standing.zipf for standing in changed)
            return -0.1 if commonest > _COMMON_ZIPF else 0.2 if commonest > _COMMON_ZIPF - 1 else 0.45
        if len(changed) == 1:
            return min(0.45 if expected else -0.1 if target.is_drug else _HOMOPHONE_COST, (sounds - 4) * 0.2)
        if target.is_drug:
            return (sounds - 4) * (0.24 if expected else 0.18 if clinical else 0.15)
        return min((sounds - 5) * (0.16 if clinical else 0.13), 1.0 if len(meant) == 1 else 0.6)

    def _loses_a_good_word(
        self, heard: Sequence[str], meant: Sequence[str], cost: float, target: Target
    ) -> bool:
        term = " ".join(meant)
        if len(heard) == len(meant) and min(map(zipf, heard)) > _COMMON_ZIPF:
            return True
        if same_stem(" ".join(heard), term):
            unheard_of = not zipf(heard[-1]) and cost <= _HOMOPHONE_COST
            if not target.on_ward_list or (self.all_real and not unheard_of):
                return True
        if _spelling(heard) == _spelling(meant):
            return not target.on_ward_list and "-" in self.passage.heard(self.first, self.following)
        if not (target.on_ward_list or target.is_drug) and zipf(heard[-1]) > _FUNCTION_WORD_ZIPF:
            return True
        for rest in (heard[1:], heard[:-1]) if len(heard) > 1 else ():
            # The word at that end is a neighbour of the term, and no part of it.
            complete = same_stem(" ".join(rest), term) and self.vocabulary.is_a_word(rest[-1])
            if complete or sound_distance(sound_of(rest), sound_of(meant)) <= cost + 0.1:
                return True
        lost = [word for word in heard if word not in meant and self.vocabulary.is_medical(word)]
        if (
            len(heard) > 1
            and _spelling(meant).endswith(_spelling(heard[-1:]))
            and zipf(heard[0]) < _FUNCTION_WORD_ZIPF
        ):
            lost = [word for word in lost if word != heard[-1]]  # "tacky cardia" keeps its cardia
        # Short medical words, such as "met" and "pam", also turn up as the syllables of a long one.
        return bool(lost) and (len(heard) <= len(meant) or (max(map(len, lost)) > 5 and not target.is_drug))

    def _rivals(self, match: _Match, best: _Match) -> bool:
        one, other = " ".join(match.target.words), " ".join(best.target.words)
        substance = substance_of(one, self.vocabulary)
        same_drug = substance is not None and substance == substance_of(other, self.vocabulary)
        if same_drug or same_stem(one, other):
            return False
        both_drugs = match.target.is_drug and best.target.is_drug
        respelt = match.target.sound == best.target.sound and not (both_drugs or match.target.on_ward_list)
        if match.written == best.written or respelt:
            return False
        if best.target.on_ward_list and not match.target.on_ward_list:
            return match.cost < best.cost + (0.1 if both_drugs else -0.1)
        if match.target.on_ward_list and not best.target.on_ward_list and match.evidence > best.evidence - 1:
            return True
        heard = self.passage.heard(best.first, best.following)
        if _letters_apart(heard, match.written) <= 1:
            return _letters_apart(heard, best.written) >= 1
        # The further a drug is from what was heard, the clearer its lead must be.
        return match.cost - best.cost < (0.35 + 0.3 * best.cost if both_drugs else RIVAL_COST)


def _is_one_letter_off(heard: str, meant: str, target: Target, expected: bool) -> bool:
    long_enough = len(meant) >= (8 if target.is_drug and not expected else 6)
    return long_enough and not zipf(heard) and heard[0] == meant[0] and _letters_apart(heard, meant) == 1


def _letters_apart(one: str, other: str) -> int:
    return Levenshtein.distance(_spelling(term_key(one).split()), _spelling(term_key(other).split()))


def _spelling(words: Sequence[str]) -> str:
    return respell("".join(words), "en-US")


def _cased(written: str, first: Token) -> str:
    opens = first.capitalised and first.opens_sentence and written.split()[0].islower()
    return written[0].upper() + written[1:] if opens else written
