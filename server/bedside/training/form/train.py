"""Trains the tagger, and says whether the result is fit to use."""

from collections.abc import Sequence
from dataclasses import dataclass

from bedside.errors import BedsideError
from bedside.form.headings import Tagger
from bedside.form.headings.crf import Weights
from bedside.form.headings.features import Featurizer
from bedside.form.headings.tagger import PACKAGED_WEIGHTS
from bedside.scoring.annotations import HeadingScores
from bedside.training.form.examples import Example, packaged_examples
from bedside.training.form.fitting import fit, prepare
from bedside.training.form.validation import FOLDS, cross_validation_taggers, score_taggers

# Micro F1 may fall by this much from chance alone.
TOLERATED_FALL = 0.02
# A hospital's own conventions cost a little on the packaged handovers. Half-labelled ones cost far more.
LEAST_GENERAL_F1 = 0.6


@dataclass(frozen=True, slots=True)
class Training:
    weights: Weights
    cross_validated: HeadingScores | None  # None if no handovers were given
    packaged: HeadingScores | None  # of the packaged weights on the same handovers; None if not built on
    objection: str | None


def train_afresh(examples: Sequence[Example], featurizer: Featurizer) -> Training:
    """From nothing, on the packaged handovers and any others."""
    also = packaged_examples()
    scores = None
    if examples:
        _require_enough(examples)
        scores = score_taggers(examples, cross_validation_taggers(examples, featurizer, also=also))
    return Training(fit(prepare([*examples, *also], featurizer)), scores, None, None)


def adapt(examples: Sequence[Example], featurizer: Featurizer) -> Training:
    """Goes on from the packaged weights, and so keeps what they learnt from data that is not at hand."""
    _require_enough(examples)
    start = Weights.read(PACKAGED_WEIGHTS)
    before = score_taggers(examples, [Tagger(featurizer, start)] * len(examples))
    after = score_taggers(examples, cross_validation_taggers(examples, featurizer, start=start))
    weights = fit(prepare(examples, featurizer), start)
    general = packaged_examples()
    objection = None
    if score_taggers(general, [Tagger(featurizer, weights)] * len(general)).micro.f1 < LEAST_GENERAL_F1:
        objection = "The new weights have lost many headings. Mark every heading in each handover."
    elif after.micro.f1 < before.micro.f1 - TOLERATED_FALL:
        objection = "The new weights do worse than the packaged ones. Check the labels, or add handovers."
    return Training(weights, after, before, objection)


def _require_enough(examples: Sequence[Example]) -> None:
    labelled = sum(bool(example.spans) for example in examples)
    if labelled < FOLDS:
        raise BedsideError(
            f"Training needs at least {FOLDS} labelled handovers, one a line, and was given {labelled}."
        )
