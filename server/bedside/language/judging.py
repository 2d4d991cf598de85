"""Settles which proposals are written, asking the recogniser where the audio is at hand."""

import math
from collections.abc import Sequence
from typing import Protocol

from bedside.language.mending import SURE, WORTH_JUDGING, Proposal
from bedside.transcript import Word

MOST_JUDGED = 3  # each costs a pass of the decoder, and the speaker is waiting

# The recogniser's own idea of English is what made the mistake, so its opinion is discounted.
_WEIGHT_OF_SOUND = 0.35 / math.log(10)
_DISCOUNT_NATS = 5.0
# No evidence from the text outweighs audio that is this much less likely.
_VETO_NATS = 16.0
# A word heard this confidently is not worth a second opinion on weak evidence.
_CONFIDENT = 0.9


class Judge(Protocol):
    def log_likelihoods(self, texts: Sequence[str]) -> list[float]:
        """The summed log-probability of each whole text, given the segment's audio."""
        ...


def decide(
    raw: str, proposals: Sequence[Proposal], words: Sequence[Word], judge: Judge | None
) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals to write, and those to offer as choices. None of them overlap."""
    least = WORTH_JUDGING if judge else SURE
    best = _best_of_overlapping([proposal for proposal in proposals if proposal.evidence >= least])
    offered = [proposal for proposal in best if proposal.choices and proposal.evidence >= SURE]
    single = [proposal for proposal in best if not proposal.choices]
    if judge is None:
        return single, offered

    single = [each for each in single if each.evidence >= SURE or _confidence(each, words) < _CONFIDENT]
    # What is past the limit goes by the text alone, so the surest are judged last.
    single.sort(key=lambda proposal: (proposal.kind != "drug", abs(proposal.evidence - SURE)))
    judged, rest = single[:MOST_JUDGED], single[MOST_JUDGED:]
    accepted = [proposal for proposal in rest if proposal.evidence >= SURE]
    if judged:
        texts = [raw[: each.start] + each.written + raw[each.end :] for each in judged]
        as_heard, *others = judge.log_likelihoods([raw, *texts])
        for proposal, likelihood in zip(judged, others, strict=True):
            if _supported(proposal, loss_nats=as_heard - likelihood):
                accepted.append(proposal)
            elif proposal.evidence >= SURE and proposal.kind == "drug":
                offered.append(proposal)
    return accepted, offered


def _supported(proposal: Proposal, loss_nats: float) -> bool:
    return (
        loss_nats < _VETO_NATS and proposal.evidence + _WEIGHT_OF_SOUND * (_DISCOUNT_NATS - loss_nats) >= SURE
    )


def _confidence(proposal: Proposal, words: Sequence[Word]) -> float:
    within = (
        word for word in words if word.offset < proposal.end and word.offset + len(word.text) > proposal.start
    )
    return min((word.confidence for word in within), default=0.0)


def _best_of_overlapping(proposals: list[Proposal]) -> list[Proposal]:
    taken: set[int] = set()
    chosen = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.evidence):
        covered = range(proposal.start, proposal.end)
        if taken.isdisjoint(covered):
            taken.update(covered)
            chosen.append(proposal)
    return chosen
