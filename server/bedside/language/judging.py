"""Settles which proposals are written, asking the recogniser where the audio is at hand."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from bedside.language.proposals import FAR_COST, SURE, Proposal

MOST_JUDGED = 6  # they share one pass of the decoder, and the speaker is waiting

# The recogniser's own idea of English is what made the mistake, so it nearly always prefers what it
# wrote. A proposal may be less likely than that by an allowance, which grows with its evidence.
_ALLOWANCE_NATS = 4.0
_NATS_PER_EVIDENCE = 2.0
_SURE_ALLOWANCE_NATS = 12.0


class Judge(Protocol):
    def log_likelihoods(self, texts: Sequence[str]) -> list[float]:
        """The summed log-probability of each whole text, given the segment's audio."""
        ...


def decide(
    raw: str, proposals: Sequence[Proposal], judge: Judge | None
) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals to write, and those to offer as choices. None of them overlap."""
    sure = _without_overlaps([(each.evidence, each) for each in proposals if each.is_sure])
    offered = [each for each in sure if each.choices]
    written = [each for each in sure if not each.choices]
    if judge is None:
        hinted = [each for each in proposals if each.kind == "drug" and _is_worth_offering(each)]
        # Whatever is sure comes first, so that a hint takes only the words that are left.
        ranked = _without_overlaps(
            [*((math.inf, each) for each in sure), *((each.evidence, each) for each in hinted)]
        )
        return written, [*offered, *(each for each in ranked if each.needs_audio)]

    hopeful = sorted((each for each in proposals if not each.is_sure), key=lambda each: -each.evidence)
    hopeful = [each for each in hopeful if not any(_overlap(each, other) for other in offered)]
    distinct: dict[tuple[int, int, str], Proposal] = {}
    for each in [*written, *hopeful]:
        distinct.setdefault((each.start, each.end, each.written), each)
    queue = list(distinct.values())
    judged = queue[:MOST_JUDGED]
    # Sure ones past the limit go by the text alone.
    supported = [(each.evidence, each) for each in queue[MOST_JUDGED:] if each.is_sure]
    doubted = []
    if judged:
        texts = [raw[: each.start] + each.written + raw[each.end :] for each in judged]
        as_heard, *others = judge.log_likelihoods([raw, *texts])
        for proposal, likelihood in zip(judged, others, strict=True):
            loss_nats = as_heard - likelihood
            merit = _NATS_PER_EVIDENCE * proposal.evidence - loss_nats
            if _margin(proposal, loss_nats) >= 0:
                supported.append((merit, proposal))
            elif proposal.is_sure and proposal.kind == "drug":
                doubted.append((merit, replace(proposal, choices=(proposal.written,))))
    chosen = _without_overlaps([*supported, *doubted])
    return [each for each in chosen if not each.choices], [
        *offered,
        *(each for each in chosen if each.choices),
    ]


def _is_worth_offering(proposal: Proposal) -> bool:
    return proposal.evidence >= SURE + 0.5 and proposal.cost < FAR_COST


def _margin(proposal: Proposal, loss_nats: float) -> float:
    """By how much the audio supports it. Below zero, it does not."""
    allowance = _ALLOWANCE_NATS + _NATS_PER_EVIDENCE * (proposal.evidence - SURE)
    return (_SURE_ALLOWANCE_NATS if proposal.is_sure else min(allowance, _SURE_ALLOWANCE_NATS)) - loss_nats


def _overlap(one: Proposal, other: Proposal) -> bool:
    return one.start < other.end and other.start < one.end


def _without_overlaps(scored: list[tuple[float, Proposal]]) -> list[Proposal]:
    taken: set[int] = set()
    chosen = []
    for _, proposal in sorted(scored, key=lambda pair: -pair[0]):
        covered = range(proposal.start, proposal.end)
        if taken.isdisjoint(covered):
            taken.update(covered)
            chosen.append(proposal)
    return chosen
