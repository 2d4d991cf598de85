"""Settles which proposals are written, asking the recogniser where the audio is at hand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from bedside.language.proposals import FAR_COST, SURE, Proposal
from bedside.language.rewriting import without_overlaps

MOST_JUDGED = 6  # they share one pass of the decoder, and the speaker is waiting

# The recogniser's own idea of English is what made the mistake, so it nearly always prefers what it
# wrote. A proposal may be less likely than that by an allowance, which grows with its evidence.
_ALLOWANCE_NATS = 5.0
_NATS_PER_EVIDENCE = 2.0
_MOST_ALLOWANCE_NATS = 12.0
_WORTH_OFFERING = SURE + 0.5


class Judge(Protocol):
    def log_likelihoods(self, texts: Sequence[str]) -> list[float]:
        """The summed log-probability of each whole text, given the segment's audio."""
        ...


def decide(
    raw: str, proposals: Sequence[Proposal], judge: Judge | None
) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals to write, and those to offer as choices. None of them overlap."""
    ranked = sorted(proposals, key=lambda proposal: -proposal.evidence)
    sure = without_overlaps(proposal for proposal in ranked if proposal.is_sure)
    hopeful = [proposal for proposal in ranked if not proposal.is_sure]
    if judge is None:
        chosen = without_overlaps(
            [*sure, *(_as_a_choice(each) for each in hopeful if _is_worth_offering(each))]
        )
    else:
        # A choice between close candidates stays the nurse's, whatever the audio favours.
        offered = [each for each in sure if each.choices]
        written = [each for each in sure if not each.choices]
        chosen = without_overlaps([*offered, *_supported(raw, [*written, *hopeful], judge)])
    return [each for each in chosen if not each.choices], [each for each in chosen if each.choices]


def _supported(raw: str, proposals: list[Proposal], judge: Judge) -> list[Proposal]:
    """Those that the audio bears out, best first. A sure drug that it does not becomes a choice."""
    by_text: dict[str, Proposal] = {}
    unjudged = []
    for proposal in proposals:
        if len(by_text) < MOST_JUDGED:
            by_text.setdefault(raw[: proposal.start] + proposal.written + raw[proposal.end :], proposal)
        elif proposal.is_sure:
            unjudged.append(proposal)
    if not by_text:
        return []
    as_heard, *likelihoods = judge.log_likelihoods([raw, *by_text])
    losses = {
        each: as_heard - likelihood for each, likelihood in zip(by_text.values(), likelihoods, strict=True)
    }
    ranked = sorted(losses, key=lambda each: losses[each] - _NATS_PER_EVIDENCE * each.evidence)
    passed = [each for each in ranked if _margin(each, losses[each]) >= 0]
    doubted = [_as_a_choice(each) for each in ranked if each.is_sure and each.kind == "drug"]
    return [*passed, *doubted, *unjudged]


def _margin(proposal: Proposal, loss_nats: float) -> float:
    """By how much the audio supports it. Below zero, it does not."""
    allowance = _ALLOWANCE_NATS + _NATS_PER_EVIDENCE * (proposal.evidence - SURE)
    return (_MOST_ALLOWANCE_NATS if proposal.is_sure else min(allowance, _MOST_ALLOWANCE_NATS)) - loss_nats


def _is_worth_offering(proposal: Proposal) -> bool:
    return proposal.kind == "drug" and proposal.evidence >= _WORTH_OFFERING and proposal.cost < FAR_COST


def _as_a_choice(proposal: Proposal) -> Proposal:
    return replace(proposal, choices=proposal.choices or (proposal.written,))
