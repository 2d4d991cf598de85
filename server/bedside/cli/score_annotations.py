"""`bedside score-form` and `bedside score-concepts`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from bedside.cli import _scoring as shared

Reference = Annotated[
    Path, typer.Argument(metavar="REFERENCE", help="JSON lines with the right annotations.")
]
Systems = Annotated[
    list[Path], typer.Argument(metavar="SYSTEM...", help="JSON lines from each system or second labeller.")
]


def register(app: typer.Typer) -> None:
    app.command()(score_form)
    app.command()(score_concepts)


def score_form(reference: Reference, systems: Systems, as_json: shared.JsonOption = False) -> None:
    """Score form headings: F1 for each heading, macro and micro."""
    from bedside.scoring import annotation_report

    _show(annotation_report.score_forms(reference, shared.system_names(systems)), as_json)


def score_concepts(reference: Reference, systems: Systems, as_json: shared.JsonOption = False) -> None:
    """Score the concept ids given to abbreviations: strict and relaxed accuracy."""
    from bedside.scoring import annotation_report

    _show(annotation_report.score_concepts(reference, shared.system_names(systems)), as_json)


def _show(results: dict[str, Any], as_json: bool) -> None:
    from bedside.scoring.annotation_report import annotation_tables

    if as_json:
        print(json.dumps(results))
    else:
        shared.print_tables(annotation_tables(results))
    for name, missing in results["missing_by_system"].items():
        shared.warn_of_missing(missing, name, counted=True)
