"""Finds the terms that a passage's words may have been, and whether one of them stands clear of the rest."""

from collections.abc import Iterator, Set
from dataclasses import replace

from bedside.language.morphemes import opposite_of, same_stem
from bedside.language.never import Verdict, substance_of
from bedside.language.passage import Passage
from bedside.language.phonetics import outline_of, sound_of
from bedside.language.phrases import term_key
from bedside.language.proposals import RIVAL_COST, SURE, WORTH_JUDGING, Proposal
from bedside.language.spans import Span, spans_of
from bedside.language.targets import Target, begins_a_drug, broad_targets, ward_targets
from bedside.language.weighing import Match, letters_apart, weigh

_MOST_TO_JUDGE = 2
_MOST_CHOICES = 4
_WEAKEST_RIVAL = -1.5
_LIKELIEST_TERM_ZIPF = 5.4


def propose_terms(passage: Passage, names: frozenset[str], doubted: Set[int]) -> Iterator[Proposal]:
    """Proposals, which may overlap. Weak ones are made only for the words whose indexes are in `doubted`."""
    for span in spans_of(passage, names):
        yield from _proposals(span, doubted=not doubted.isdisjoint(range(span.first, span.following)))


def ends_in_half_a_drug(passage: Passage, cut: int) -> bool:
    """Whether the last words, from before the offset `cut`, sound like a drug's name still being said."""
    count = len(passage.tokens)
    for first, token in enumerate(passage.tokens):
        if token.start < cut and passage.expects_a_drug(first, count):
            outline = outline_of(sound_of(word.key for word in passage.tokens[first:]))
            if len(outline) > 5 and begins_a_drug(passage.vocabulary, outline):
                return True
    return False


def _proposals(span: Span, *, doubted: bool) -> Iterator[Proposal]:
    """The one that text alone supports, if any, and the best of those that need the audio."""
    least = WORTH_JUDGING if doubted else SURE
    if span.zipf + least > _LIKELIEST_TERM_ZIPF or span.vocabulary.is_medical(" ".join(span.words)):
        return
    weighed = (weigh(span, target, min(least, _WEAKEST_RIVAL)) for target in _nearby(span, doubted=doubted))
    matches = sorted(filter(None, weighed), key=lambda match: -match.evidence)
    sure = next((match for match in matches if match.evidence >= SURE and not match.needs_audio), None)
    if sure:
        yield _proposal(sure, matches)
    for match in matches[: _MOST_TO_JUDGE if doubted else 1]:
        if match.evidence >= least and match is not sure:
            yield _proposal(replace(match, needs_audio=True), matches)


def _nearby(span: Span, *, doubted: bool) -> Iterator[Target]:
    """The search is widest where it is likeliest to find something. Most spans are real words, heard well."""
    outline = outline_of(span.sound)
    length = len(outline)
    if length < 3:
        return
    if span.all_real and doubted:
        yield from ward_targets(span.vocabulary, outline, min(length // 2, 2))
    elif span.all_real:
        yield from ward_targets(span.vocabulary, outline, min((length - 2) // 3, 2), same_start=True)
    else:
        is_long = len(span.words) > 2
        changes = min(length // (3 if len(span.words) == 1 else 4), 3)
        yield from ward_targets(span.vocabulary, outline, changes, same_start=is_long)
        if len(span.words) <= 3 and length > 5:
            yield from broad_targets(span.vocabulary, outline, 1 if length < 9 or is_long else 2)


def _proposal(best: Match, matches: list[Match]) -> Proposal:
    rivals = [match for match in matches if _is_a_rival(match, best)]
    if best.needs_audio:
        # The audio may choose between two terms, but not where the wrong one would do harm.
        rivals = [match for match in rivals if _is_risky(match) and _is_risky(best)]
    rivals.sort(key=lambda match: not match.target.on_ward_list)
    choices = []
    if rivals or best.verdict is Verdict.OFFER_ONLY:
        choices = [each.written for each in (best, *rivals) if each.changed.tokens == best.changed.tokens]
    opposite = opposite_of(best.written)
    if best.verdict is Verdict.OFFER_ONLY and best.changed.vocabulary.is_medical(term_key(opposite)):
        choices.append(opposite)
    return Proposal(
        best.changed.tokens[0].start,
        best.changed.tokens[-1].end,
        best.written,
        "drug" if best.target.is_drug else "term",
        best.evidence,
        tuple(dict.fromkeys(choices))[:_MOST_CHOICES],
        best.cost,
        best.needs_audio,
    )


def _is_risky(match: Match) -> bool:
    return match.target.is_drug or opposite_of(match.written) != match.written


def _is_a_rival(match: Match, best: Match) -> bool:
    if _mean_the_same(match, best):
        return False
    both_drugs = match.target.is_drug and best.target.is_drug
    if best.target.on_ward_list and not match.target.on_ward_list:
        return match.cost < best.cost + (0.1 if both_drugs else -0.1)
    if match.target.on_ward_list and not best.target.on_ward_list and match.evidence > best.evidence - 1:
        return True
    # "hypocalemia" sounds just like hypokalaemia, but is one letter from hypocalcaemia too.
    if letters_apart(best.changed.words, term_key(match.written).split()) <= 1:
        return letters_apart(best.changed.words, term_key(best.written).split()) >= 1
    # The further a drug is from what was heard, the clearer its lead must be.
    return match.cost - best.cost < (0.35 + 0.3 * best.cost if both_drugs else RIVAL_COST)


def _mean_the_same(one: Match, other: Match) -> bool:
    names = [" ".join(match.target.words) for match in (one, other)]
    substance, other_substance = (substance_of(name, one.changed.vocabulary) for name in names)
    if substance is not None and other_substance is not None:
        return substance == other_substance
    respelt = one.target.sound == other.target.sound and not one.target.on_ward_list
    return respelt or one.written == other.written or same_stem(*names)
