"""Weighs one term against the words that were heard.

The figures here were fitted to recogniser output, and held back by how often they changed correct text.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from bedside.language.morphemes import changes_the_ending, same_stem
from bedside.language.never import Verdict, verdict
from bedside.language.phonetics import sound_distance, sound_of
from bedside.language.proposals import PRICE_OF_SOUND
from bedside.language.spans import Span
from bedside.language.spelling import respell
from bedside.language.spellings import zipf
from bedside.language.targets import Target

_HOMOPHONE_COST = 0.16
_NO_COST_AT_ALL = -0.1  # even the same sound needs the audio
_REACH_OF_AUDIO = 0.4  # how much more difference in sound the judge may bridge than text can
_FUNCTION_WORD_ZIPF = 6.0
_COMMON_ZIPF = 5.0
_FAMILIAR_ZIPF = 4.0
_SYLLABLE_LETTERS = 5


@dataclass(frozen=True, slots=True)
class Match:
    """Of a phrase, `changed` and `written` hold only the words that differ."""

    target: Target
    changed: Span
    written: str
    cost: float
    evidence: float
    verdict: Verdict
    needs_audio: bool


def weigh(span: Span, target: Target, floor: float) -> Match | None:
    """None if the evidence is below `floor`, or if the change is forbidden."""
    evidence = target.prior - span.zipf + _context(span, target)
    cost = sound_distance(span.sound, target.sound)
    if evidence - PRICE_OF_SOUND * cost < floor:
        return None
    changed, meant, written = _differing(span, target)
    heard = changed.words
    if len(heard) > len(meant) and letters_apart(heard, meant) == 0:
        cost = 0.0
    elif len(heard) == 1 and not target.is_drug and changes_the_ending(heard[0], meant[-1]):
        cost += 0.5
    excess = cost - _affordable_cost(changed, meant, target)
    evidence -= PRICE_OF_SOUND * (cost + max(excess - _REACH_OF_AUDIO, 0))
    if excess > 0 and not (span.expects_a_drug if target.is_drug else span.is_clinical):
        evidence -= 1.5
    if (
        evidence < floor
        or _is_right_already(changed, meant, cost, target)
        or _loses_a_word(changed, meant, cost, target)
    ):
        return None
    ruling = verdict(heard, meant, cost, span.vocabulary)
    if ruling is Verdict.FORBIDDEN:
        return None
    return Match(target, changed, changed.tokens[0].in_its_case(written), cost, evidence, ruling, excess > 0)


def letters_apart(one: Sequence[str], other: Sequence[str]) -> int:
    """The edit distance between two runs of words, but for spaces and the locale's spelling."""
    return Levenshtein.distance(respell("".join(one), "en-US"), respell("".join(other), "en-US"))


def _context(span: Span, target: Target) -> float:
    expected = target.is_drug and span.expects_a_drug
    weight = 0.0 if span.is_clinical else -0.6
    if expected:
        weight += 1.5 if span.passage.dose_follows(span.following) else 0.9
    if len(span.words) > 1:
        spare = [edge for edge in (0, -1) if span.words[edge] not in target.words]
        weight -= 0.3 * sum(span.standings[edge].zipf > _FUNCTION_WORD_ZIPF for edge in spare)
    elif span.all_real:
        weight -= 0.7
    # A capital suggests a name, though recognisers also give one to a drug that they do not know.
    if not expected and any(token.capitalised and token.key not in target.words for token in span.tokens):
        weight -= 0.5 if span.tokens[0].opens_sentence else 1.2
    return weight


def _differing(span: Span, target: Target) -> tuple[Span, tuple[str, ...], str]:
    first, following = span.first, span.following
    meant, written = target.words, target.text.split()
    while len(written) == len(meant) > 1 and following - first > 1:
        if letters_apart([span.passage.key(first)], meant[:1]) == 0:
            first, meant, written = first + 1, meant[1:], written[1:]
        elif letters_apart([span.passage.key(following - 1)], meant[-1:]) == 0:
            following, meant, written = following - 1, meant[:-1], written[:-1]
        else:
            break
    return span if meant == target.words else Span(span.passage, first, following), meant, " ".join(written)


def _affordable_cost(changed: Span, meant: Sequence[str], target: Target) -> float:
    """The most that text alone can bridge, however unlikely the words that were heard."""
    if target.needs_audio:
        return _NO_COST_AT_ALL
    affordable = _affordable_from_real_words if changed.all_real else _affordable_from_no_word
    sounds = len(sound_of(meant))
    cost = affordable(changed, meant, target, sounds)
    could_be_a_name = changed.tokens[0].capitalised and len(changed.words) == 1 and meant == target.words
    if could_be_a_name and not (target.is_drug and changed.expects_a_drug):
        return min(cost, (max(sounds, len(meant[0]) - 1) - 6.5) * 0.3)
    return cost


def _affordable_from_no_word(changed: Span, meant: Sequence[str], target: Target, sounds: int) -> float:
    """It grows with the term's length, since short terms have many neighbours by chance."""
    expected = target.is_drug and changed.expects_a_drug
    if not target.on_ward_list:
        return (sounds - 3) * (0.16 if expected else 0.11)
    if len(meant) < len(target.words):
        return sounds * 0.2
    heard = changed.words[0]
    long_enough = len(meant[0]) >= (8 if target.is_drug and not expected else 6)
    misspelt = len(changed.words) == 1 and not zipf(heard) and letters_apart([heard], meant) == 1
    least = 1.0 if long_enough and misspelt and heard[0] == meant[0][0] else 0.0
    if expected:
        return max(least, (sounds - 3.2) * (0.27 if target.is_local else 0.19))
    if target.is_drug and not changed.is_clinical:
        return max(least, (sounds - 6) * 0.27)
    return max(least, (sounds - (4.5 if target.is_drug else 3.5)) * (0.23 if changed.is_clinical else 0.19))


def _affordable_from_real_words(changed: Span, meant: Sequence[str], target: Target, sounds: int) -> float:
    expected = target.is_drug and changed.expects_a_drug
    if len(meant) < len(target.words):
        commonest = max(standing.zipf for standing in changed.standings)
        if commonest > _COMMON_ZIPF and letters_apart(changed.words, meant) > 0:
            return _NO_COST_AT_ALL
        return 0.2 if commonest > _FAMILIAR_ZIPF else 0.45
    if len(changed.words) == 1:
        if target.is_drug and not expected:
            return _NO_COST_AT_ALL
        return min(0.45 if expected else _HOMOPHONE_COST, (sounds - 4) * 0.2)
    if target.is_drug:
        return (sounds - 4) * (0.24 if expected else 0.18 if changed.is_clinical else 0.15)
    return min((sounds - 5) * (0.16 if changed.is_clinical else 0.13), 1.0 if len(meant) == 1 else 0.6)


def _is_right_already(changed: Span, meant: Sequence[str], cost: float, target: Target) -> bool:
    heard = changed.words
    if len(heard) == len(meant) and min(map(zipf, heard)) > _COMMON_ZIPF:
        return True  # "he" for "she" is not for a word list to settle
    if same_stem(" ".join(heard), " ".join(meant)):
        unheard_of = not zipf(heard[-1]) and cost <= _HOMOPHONE_COST
        return not target.on_ward_list or (changed.all_real and not unheard_of)
    return not target.on_ward_list and "-" in changed.heard and letters_apart(heard, meant) == 0


def _loses_a_word(changed: Span, meant: Sequence[str], cost: float, target: Target) -> bool:
    """Whether the term would swallow a neighbour, or take the place of another medical word."""
    heard, vocabulary = changed.words, changed.vocabulary
    if letters_apart(heard, meant) == 0:
        return False
    medical = [word for word in heard if word not in meant and vocabulary.is_medical(word)]
    if len(heard) <= len(meant):
        return bool(medical)
    if not (target.on_ward_list or target.is_drug) and zipf(heard[-1]) > _FUNCTION_WORD_ZIPF:
        return True
    for rest in (heard[1:], heard[:-1]):
        complete = same_stem(" ".join(rest), " ".join(meant)) and vocabulary.is_a_word(rest[-1])
        if complete or sound_distance(sound_of(rest), sound_of(meant)) <= cost + 0.1:
            return True
    # "tacky cardia" keeps its cardia, and a short word such as "pam" may be only a syllable.
    kept = heard[-1] if meant[-1].endswith(heard[-1]) and zipf(heard[0]) < _FUNCTION_WORD_ZIPF else None
    return not target.is_drug and any(len(word) > _SYLLABLE_LETTERS and word != kept for word in medical)
