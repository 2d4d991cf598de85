"""`bedside compare`"""

from pathlib import Path
from typing import Annotated

import typer

from bedside.cli import _scoring as shared
from bedside.errors import BedsideError
from bedside.scoring.options import Options

MAJORITY = "majority baseline"


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    reference: shared.Reference,
    hypotheses: Annotated[
        list[Path], typer.Argument(metavar="HYPOTHESIS...", help="One file or folder for each system.")
    ],
    as_json: shared.JsonOption = False,
    html: shared.HtmlOption = None,
    normalise: shared.NormaliseOption = "basic",
    variants: shared.VariantsOption = "best",
    medical: shared.MedicalOption = "both",
    number: shared.NumberOption = "both",
    unit: shared.UnitOption = "both",
    language: shared.LanguageOption = None,
    optional_words: shared.OptionalWordsOption = None,
    file_format: shared.FormatOption = None,
    reference_column: shared.ReferenceColumnOption = None,
    majority: Annotated[bool, typer.Option("--majority", help="Rank the majority baseline too.")] = False,
    training: shared.TrainingOption = None,
) -> None:
    """Rank systems by word error rate, and test each against the next."""
    from bedside.scoring.analysis import commonest_word
    from bedside.scoring.comparison import compare_systems
    from bedside.scoring.corpus import pair_documents
    from bedside.scoring.report import Report, corpus_frequencies, missing_documents
    from bedside.scoring.scores import score_documents, score_pairs

    if len(set(hypotheses)) < len(hypotheses) or len(hypotheses) + majority < 2:
        raise BedsideError("Name two or more different systems, or one and --majority.")
    options = Options(normalise, variants, medical, number, unit, language, optional_words)
    references = shared.read_references(reference, reference_column, file_format)
    stems = [path.stem for path in hypotheses]
    names = stems if len(set(stems)) == len(stems) else list(map(str, hypotheses))
    systems, missing = {}, {}
    for name, path in zip(names, hypotheses, strict=True):
        documents = shared.read_hypotheses(path, None, file_format, reference)
        # A system must not rise in the ranking by leaving out what it found hard.
        pairing = pair_documents(references, documents, count_missing=True)
        shared.warn_of_missing(pairing, path, counted=True)
        systems[name] = score_documents(pairing.references, pairing.hypotheses, options)
        missing |= {f"{name}: {side}": ids for side, ids in missing_documents(pairing).items() if ids}
    if majority:
        trained = shared.read_references(training, reference_column, file_format) if training else references
        word = commonest_word(corpus_frequencies(trained, options))
        pairs = [(text, f"{word} " * len(text.split())) for text in systems[names[0]].references]
        systems[MAJORITY] = score_pairs(pairs, Options(normalise="none"))
    shared.show_report(Report({**compare_systems(systems), "missing": missing}), as_json=as_json, html=html)
