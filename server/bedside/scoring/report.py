"""Everything that is known about one system's errors, ready to be written as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bedside.errors import BedsideError
from bedside.scoring import analysis
from bedside.scoring.corpus import Document, Pairing
from bedside.scoring.corrections import judge_corrections
from bedside.scoring.options import Options
from bedside.scoring.scores import Scores, score_documents
from bedside.tables import column_name

if TYPE_CHECKING:
    from bedside.language.lexicon import Lexicon

USUAL_SUBSETS = ("split", "subset", "set", "speaker", "ward")
RAW_COLUMN = "raw"


@dataclass(frozen=True, slots=True)
class Report:
    """`results` is the JSON. The rest is for the plots and alignments of the HTML page."""

    results: dict[str, Any]
    scores: Scores | None = None
    corpora: dict[str, Counter[str]] = field(default_factory=dict)


def build_report(
    pairing: Pairing,
    options: Options,
    *,
    by: Sequence[str] = (),
    training: Sequence[Document] = (),
    lexicon: "Lexicon | None" = None,
    top: int = 10,
) -> Report:
    """Clinical errors are counted if there is a `lexicon`, and corrections if hypotheses have `raw`."""
    subsets = _subsets(pairing, by)
    scores = score_documents(pairing.references, pairing.hypotheses, options)
    alignments, total = scores.alignments, scores.total
    said = analysis.word_frequencies(alignments, alignments.reference_ids)
    trained = corpus_frequencies(training, options) if training else said
    corpora = {"training": trained, "reference": said}
    if not training:
        corpora = {
            "reference": said,
            "hypothesis": analysis.word_frequencies(alignments, alignments.hypothesis_ids),
        }
    substituted = analysis.substitutions(alignments)
    results = {
        **total.as_dict(),
        "options": asdict(options),
        "missing": missing_documents(pairing),
        "percentages": analysis.percentages(total),
        "per_document": analysis.spread(analysis.document_rates(scores)),
        "commonest": analysis.commonest_errors(alignments, substituted, top),
        "sound_alike": analysis.sound_alike(substituted),
        "vocabulary": analysis.vocabulary_overlap(corpora, top),
        "majority_baseline": analysis.majority_baseline(trained, said),
        "subsets": {column: analysis.by_subset(scores, names) for column, names in subsets.items()},
    }
    if lexicon is not None:
        from bedside.scoring.clinical_errors import clinical_errors

        results["clinical"] = {
            kind: found.as_dict(top) for kind, found in clinical_errors(scores, lexicon).items()
        }
    if any(document.columns.get(RAW_COLUMN) for document in pairing.hypotheses):
        before = score_documents(pairing.references, before_correction(pairing.hypotheses), options)
        results["corrections"] = judge_corrections(before, scores, top)
    results["documents"] = [
        {"id": name, **tally.as_dict(), "reference": reference}
        for name, tally, reference in zip(scores.ids, scores.tallies(), scores.references, strict=True)
    ]
    return Report(results, scores, corpora)


def missing_documents(pairing: Pairing) -> dict[str, list[str]]:
    return {"without_hypothesis": pairing.without_hypothesis, "without_reference": pairing.without_reference}


def before_correction(hypotheses: Sequence[Document]) -> list[Document]:
    return [
        replace(document, text=str(document.columns.get(RAW_COLUMN) or document.text))
        for document in hypotheses
    ]


def corpus_frequencies(documents: Sequence[Document], options: Options) -> Counter[str]:
    """The words of references as they would be scored, with the original variant in each tag."""
    originals = replace(options, medical="original", number="original", unit="original")
    alignments = score_documents(documents, [Document("", "")] * len(documents), originals).alignments
    return analysis.word_frequencies(alignments, alignments.reference_ids)


def _subsets(pairing: Pairing, by: Sequence[str]) -> dict[str, list[str]]:
    """The subset of each document, for each column asked for or else each usual one that is there."""
    present = {column for document in pairing.references for column in document.columns}
    subsets = {}
    for column in [column_name(name) for name in by] or [name for name in USUAL_SUBSETS if name in present]:
        for side in (pairing.references, pairing.hypotheses):
            names = [analysis.subset_of(document, column) for document in side]
            if set(names) != {analysis.NOT_GIVEN}:
                subsets[column] = names
                break
        if by and column not in subsets:
            raise BedsideError(
                f"No document has a {column} to group by. Give one in a column or in --subsets."
            )
    return subsets
