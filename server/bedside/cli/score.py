"""`bedside score`"""

from pathlib import Path
from typing import Annotated

import typer

from bedside.cli import _scoring as shared
from bedside.cli._options import DataOption, LocaleOption, load_settings
from bedside.scoring.options import Options


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    reference: shared.Reference,
    hypothesis: Annotated[
        Path, typer.Argument(metavar="HYPOTHESIS", help="What was recognised, in any of the same formats.")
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
    hypothesis_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column or JSON key that holds the hypothesis.")
    ] = None,
    count_missing: Annotated[
        bool, typer.Option("--count-missing", help="Score a reference with no hypothesis as all deleted.")
    ] = False,
    by: shared.ByOption = None,
    subsets: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of ids with columns to break the results down by."),
    ] = None,
    training: shared.TrainingOption = None,
    top: shared.TopOption = 10,
    data: DataOption = None,
    locale: LocaleOption = None,
) -> None:
    """Score transcripts against their references."""
    from bedside.scoring.corpus import pair_documents, with_columns
    from bedside.scoring.report import build_report

    options = Options(normalise, variants, medical, number, unit, language, optional_words)
    references = shared.read_references(reference, reference_column, file_format)
    hypotheses = shared.read_hypotheses(hypothesis, hypothesis_column, file_format, reference)
    if subsets:
        references = with_columns(references, subsets)
    pairing = pair_documents(references, hypotheses, count_missing=count_missing)
    lexicon = None
    if normalise == "clinical" and options.may_be_in("en"):
        from bedside.language.lexicon import Lexicon

        lexicon = Lexicon.load(load_settings(data=data, locale=locale))
    trained = shared.read_references(training, reference_column, file_format) if training else []
    report = build_report(pairing, options, by=by or [], training=trained, lexicon=lexicon, top=top)
    shared.show_report(report, as_json=as_json, html=html)
    shared.warn_of_missing(report.results["missing"], hypothesis, counted=count_missing)
