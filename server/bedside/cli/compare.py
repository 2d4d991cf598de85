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

    if len(hypotheses) + majority < 2:
        raise BedsideError("Name two or more systems, or one and --majority.")
    options = Options(normalise, variants, medical, number, unit, language, optional_words)
    references = shared.read_references(reference, reference_column, file_format)
    systems, missing = {}, {}
    for name, path in shared.system_names(hypotheses).items():
        documents = shared.read_hypotheses(path, None, file_format, reference)
        # A system must not rise in the ranking by leaving out what it found hard.
        pairing = pair_documents(references, documents, count_missing=True)
        systems[name] = score_documents(pairing.references, pairing.hypotheses, options)
        missing[name] = missing_documents(pairing)
        shared.warn_of_missing(missing[name], path, counted=True)
    if majority:
        trained = shared.read_references(training, reference_column, file_format) if training else references
        word = commonest_word(corpus_frequencies(trained, options))
        pairs = [(text, f"{word} " * len(text.split())) for text in next(iter(systems.values())).references]
        systems[MAJORITY] = score_pairs(pairs, Options(normalise="none"))
    shared.show_report(
        Report({**compare_systems(systems), "missing_by_system": missing}), as_json=as_json, html=html
    )
