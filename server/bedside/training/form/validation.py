"""Scores a tagger the way it is used, on handovers that it was not trained on."""

from collections.abc import Iterator, Sequence

from bedside.form.headings import Tagger
from bedside.form.headings.crf import Weights
from bedside.form.headings.features import Featurizer
from bedside.form.headings.tokens import sentences, tokenize
from bedside.scoring.annotations import HeadingScores, Span, score_headings, token_labels
from bedside.training.form.examples import Example
from bedside.training.form.fitting import fit, prepare

FOLDS = 4


def cross_validation_taggers(
    examples: Sequence[Example],
    featurizer: Featurizer,
    *,
    also: Sequence[Example] = (),
    start: Weights | None = None,
    folds: int = FOLDS,
) -> list[Tagger]:
    """For each example, a tagger trained on `also` and on the other folds. Folds take turns."""
    prepared = prepare([*examples, *also], featurizer)
    taggers = []
    for fold in range(folds):
        held_out = range(fold, len(examples), folds)
        training = [one for index, one in enumerate(prepared) if index not in held_out]
        taggers.append(Tagger(featurizer, fit(training, start)))
    return [taggers[index % folds] for index in range(len(examples))]


def tag_live(tagger: Tagger, text: str) -> Iterator[Span]:
    """Tags a sentence at a time, with the earlier ones as context."""
    tokens = tokenize(text)
    for sentence in sentences([token.text for token in tokens]):
        start, end = tokens[sentence.start].start, tokens[sentence.stop - 1].end
        for heading in tagger.tag(text[start:end], before=text[:start]):
            yield Span(start + heading.start, start + heading.end, heading.label)


def score_spans(examples: Sequence[Example], found: Sequence[Sequence[Span]]) -> HeadingScores:
    """By the examples' own tokens, over every heading that either side uses."""
    pairs = zip(examples, found, strict=True)
    return score_headings(
        [label for example in examples for label in example.labels],
        [label for example, spans in pairs for label in token_labels(example.tokens, spans)],
    )


def score_taggers(examples: Sequence[Example], taggers: Sequence[Tagger]) -> HeadingScores:
    """Each example is tagged by the tagger in the same place."""
    pairs = zip(examples, taggers, strict=True)
    return score_spans(examples, [list(tag_live(tagger, example.text)) for example, tagger in pairs])
